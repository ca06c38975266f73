// The screen of one open document.

import { decide, paintVerdicts, tally, toggle } from "./cards.js";
import { clickedOffset, edit, paintUnsent, type } from "./editor.js";
import { follow } from "./evidence.js";
import { download, load, remember } from "./files.js";
import { goTo, listenToKeys } from "./keys.js";
import { Mirror } from "./mirror.js";
import { morph, morphChildren, parse } from "./morph.js";
import { clearNotice, showError } from "./notices.js";
import { addEntry, addUnsent, answer } from "./panel.js";
import { titleOf } from "./records.js";

const RETRY_MILLISECONDS = 3000;
const PASSING = [0, 429, 502, 503, 504]; // statuses of failures that may end by themselves

const $ = (selector) => document.querySelector(selector);
const [screen, rows] = [$("#review"), $("#rows")];

// Lasts until `signal` is aborted. `onRefusal` hears of a document that cannot be opened.
export function review(work, signal, onRefusal) {
  const mirror = new Mirror(work, { show, progress: (share) => ($("progress").value = Math.max(share, 0.05)) });
  const on = (target, name, listener) => target.addEventListener(name, listener, { signal });
  let retry = null;
  let last = null; // what had the focus last in the rows, with its row
  const lastPlace = () => [last?.element, last?.row.querySelector(".target")].find((one) => one?.isConnected);

  function show(view) {
    const changed = parse(view.rows);
    if (view.is_whole) morphChildren(rows, changed);
    else for (const row of [...changed.children]) morph(document.getElementById(row.id), row);
    for (const [id, html] of Object.entries(view.parts)) morphChildren($(`#${id}`), parse(html));
    paint();
    // A finding goes when its sentence is typed, and the keys must go on working.
    if (document.activeElement === document.body && last?.element.isConnected === false) {
      lastPlace()?.focus({ preventScroll: true });
    }
    showStrays();
  }

  // What was typed for English that has since been changed.
  function showStrays() {
    const ids = new Set([...rows.children].map((row) => row.dataset.sentence));
    const texts = [...work.table("typed")].filter(([id]) => !ids.has(id)).map(([, text]) => `“${text}”`);
    $("#strays").hidden = !texts.length;
    $("#strays").textContent = `You typed this for English that is not in the document: ${texts.join(", ")}`;
  }

  function paint() {
    paintVerdicts(work, rows);
    paintUnsent(work, rows, mirror.shown?.decisions.typed ?? {});
    $("#tally").textContent = mirror.shown ? tally(rows) : "Reading the document…";
    $("#undo").disabled = !work.canUndo;
    $("#redo").disabled = !work.canRedo;
    $("#track").checked = work.table("options").has("track_changes");
    screen.ariaBusy = !mirror.isCurrent;
    if (mirror.isCurrent) $("progress").value = 0.05;
  }

  async function update() {
    paint();
    try {
      await mirror.update();
      if (retry) clearNotice();
      retry = clearTimeout(retry);
    } catch (error) {
      fail(error);
    }
  }

  function fail(error) {
    if (signal.aborted) return;
    if (PASSING.includes(error.status)) {
      clearTimeout(retry);
      retry = setTimeout(update, RETRY_MILLISECONDS);
    } else if (!mirror.shown || error.status === 403) {
      return onRefusal(error);
    }
    const isCause = !mirror.isCurrent && work.canUndo && !retry;
    showError(error.message, isCause ? [{ label: "Undo", run: undo }] : []);
  }

  const back = (place) => void goTo(document.getElementById(place));
  const undo = () => back(work.undo());
  const redo = () => back(work.redo());

  async function save(what) {
    addUnsent(work, screen);
    await work.refresh();
    await download(mirror, what);
  }

  on(rows, "focusin", ({ target }) => (last = { element: target, row: target.closest(".row") }));
  on(screen, "click", (event) => {
    const within = (selector) => event.target.closest(selector);
    const [row, link, button] = [within(".row"), within("a[href^='#d']"), within("button")];
    if (link) {
      event.preventDefault();
      follow(link);
    } else if (button?.dataset.verdict) {
      toggle(work, button);
    } else if (button?.matches(".untype")) {
      type(work, row, undefined);
    } else if (button?.dataset.download) {
      save(button.dataset.download).catch(fail);
    } else if (button?.id === "remember") {
      remember(work, mirror).catch(fail);
    } else if (button?.dataset.load) {
      $(`input[data-load=${button.dataset.load}]`).click();
    } else if (within(".target[role=button]") && getSelection().isCollapsed) {
      edit(work, row, clickedOffset(within(".target")));
    }
    if (button?.closest("#files")) $("#files").hidePopover();
  });
  on(screen, "change", ({ target }) => {
    if (target.dataset.question) {
      answer(work, target);
    } else if (target.id === "track") {
      work.change([{ table: "options", key: "track_changes", value: target.checked || undefined }]);
    } else if (target.dataset.load && target.files.length) {
      load(work, mirror, target.dataset.load, target.files[0]).catch(fail).finally(() => (target.value = ""));
    }
  });
  on(screen, "submit", (event) => {
    event.preventDefault();
    addEntry(work, event.target);
  });
  on($("#undo"), "click", undo);
  on($("#redo"), "click", redo);
  on(work, "change", update);
  on(window, "online", update);
  on(window, "pagehide", () => mirror.release());
  listenToKeys({ decide: (one) => decide(work, one), edit: (row) => edit(work, row), undo, redo, lastPlace }, signal);
  signal.addEventListener("abort", () => {
    clearTimeout(retry);
    mirror.close();
    for (const part of screen.querySelectorAll("[data-part]")) part.replaceChildren();
    for (const form of screen.querySelectorAll("form")) form.reset();
  });

  const { input } = work.record;
  $("#title").textContent = titleOf(input);
  $("#word").hidden = !/\.docx$/i.test(input.draft.name ?? "");
  update();
}
