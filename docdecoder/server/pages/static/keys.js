// Reviewing from the keyboard.

import { clearEvidence, follow } from "./evidence.js";

const visible = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());

export function goTo(element) {
  clearEvidence();
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

// The nearest in the page's order. From outside the rows, that is the first.
function neighbour(from, selector, by) {
  const all = visible(selector);
  if (!from.closest(".row")) return all[0];
  const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const isBeyond = (one) => from.compareDocumentPosition(one) & side && !one.contains(from);
  return by > 0 ? all.find(isBeyond) : all.findLast(isBeyond);
}

// `actions` has `decide(button)`, `edit(row)`, `undo()`, `redo()` and `lastPlace()`.
export function listenToKeys(actions, signal) {
  function decide(from, verdict) {
    const button = from.closest(".place, .stop, .row")?.querySelector(`[data-verdict=${verdict}]`);
    if (!button) return false;
    const stop = button.closest(".stop");
    actions.decide(button);
    // The next is chosen once the verdict shows, as it may have decided a whole group.
    queueMicrotask(() => goTo(neighbour(stop, ".stop:not(.decided)", 1) ?? stop));
  }

  function edit(from) {
    const row = from.matches(".target, .stop") && from.closest(".row:not(.locked)");
    return row ? actions.edit(row) : false;
  }

  function showEvidence(from) {
    const link = from.closest(".stop, .row")?.querySelector(".evidence");
    return link ? follow(link) : false;
  }

  // After a visit to the panel, the keys go on from where the user was.
  const resumed = (from) => (from.closest(".row") ? from : (actions.lastPlace() ?? from));
  const step = (selector, by) => (from) => goTo(neighbour(resumed(from), selector, by) ?? resumed(from));
  const stepInRows = (by) => (from) => (from.closest(".row") ? step(".target", by)(from) : false);
  // One that gives false leaves the key to the browser.
  const keys = {
    j: step(".stop", 1),
    k: step(".stop", -1),
    n: (from) => goTo(neighbour(resumed(from), ".stop:not(.decided)", 1) ?? visible(".stop:not(.decided)")[0]),
    arrowdown: stepInRows(1),
    arrowup: stepInRows(-1),
    a: (from) => decide(from, "accept"),
    r: (from) => decide(from, "reject"),
    e: showEvidence,
    enter: edit,
    " ": (from) => from.matches(".target") && edit(from),
    u: actions.undo,
    "shift+u": actions.redo,
    "ctrl+z": actions.undo,
    "ctrl+shift+z": actions.redo,
    "ctrl+y": actions.redo,
  };

  function onKey(event) {
    const { target, key, altKey, ctrlKey, metaKey, shiftKey } = event;
    if (event.defaultPrevented || altKey || target.matches("textarea, select, input:not([type=checkbox])")) return;
    const name = `${ctrlKey || metaKey ? "ctrl+" : ""}${shiftKey ? "shift+" : ""}${key.toLowerCase()}`;
    if (Object.hasOwn(keys, name) && keys[name](target) !== false) event.preventDefault();
  }

  document.addEventListener("keydown", onKey, { signal });
}
