// Typing a sentence's translation in its place.

const slotOf = (row) => row.querySelector(".editor");
const tidy = (text) => text.replace(/[ \t\r\n]+/g, " ").trim().toWellFormed();

// The text of a translation, or of a part of it, without the words that are struck out.
function textOf(content) {
  const copy = content.cloneNode(true);
  for (const struck of copy.querySelectorAll("del")) struck.remove();
  return copy.textContent;
}

export function clickedOffset(target) {
  const { anchorNode, anchorOffset } = getSelection();
  if (!target.contains(anchorNode)) return undefined;
  const before = new Range();
  before.setStart(target, 0);
  before.setEnd(anchorNode, anchorOffset);
  return textOf(before.cloneContents()).length;
}

export function type(work, row, value) {
  work.change([{ table: "typed", key: row.dataset.sentence, value }], row.querySelector(".target").id);
}

export function edit(work, row, caret) {
  const target = row.querySelector(".target");
  let shown = work.table("typed").get(row.dataset.sentence) ?? textOf(target);
  const editor = document.querySelector("#editor").content.cloneNode(true);
  const field = editor.querySelector("textarea");
  Object.assign(field, { value: shown, lang: target.lang });
  slotOf(row).replaceChildren(editor);

  const fit = () => {
    field.style.height = "0";
    field.style.height = `${field.scrollHeight + 2}px`;
  };
  const save = (evenIfUnchanged) => {
    const text = tidy(field.value);
    if (text && (text !== shown || evenIfUnchanged)) type(work, row, (shown = text));
  };
  const close = () => {
    field.onblur = null;
    slotOf(row).replaceChildren();
    work.announce(); // the row may have to show what is not yet sent
  };

  field.oninput = fit;
  field.onblur = () => {
    save(false);
    if (!document.hasFocus()) return; // the user has gone to another window, and will be back
    field.onblur = null;
    // Closing moves what lies below, so it waits for the end of a click there.
    const closeIfStillOpen = () => field.isConnected && close();
    if (!document.querySelector(":active")) return close();
    addEventListener("pointerup", () => setTimeout(closeIfStillOpen), { once: true });
  };
  field.onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    const confirms = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (event.key === "Enter") save(confirms);
    close();
    const next = confirms && nextEditable(target);
    if (next) edit(work, next.closest(".row"));
    else target.focus();
  };
  fit();
  field.focus();
  field.setSelectionRange(caret ?? shown.length, caret ?? shown.length);
}

function nextEditable(target) {
  const targets = [...document.querySelectorAll(".target[role=button]")];
  return targets.slice(targets.indexOf(target) + 1).find((one) => one.checkVisibility());
}

// What was typed shows at once, until the server has put it into the document.
export function paintUnsent(work, root, sent) {
  for (const one of root.querySelectorAll(".unsent")) one.remove();
  for (const [id, text] of work.table("typed")) {
    const row = sent[id] !== text && root.querySelector(`[data-sentence="${CSS.escape(id)}"]`);
    if (!row || slotOf(row).firstChild) continue;
    slotOf(row).append(Object.assign(document.createElement("p"), { className: "unsent", textContent: text }));
  }
}
