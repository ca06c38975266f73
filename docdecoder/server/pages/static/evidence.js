// Following a link to a sentence, and marking the word in it that a reason rests on.

export function clearEvidence() {
  CSS.highlights.delete("evidence");
  document.querySelector(".row.visited")?.classList.remove("visited");
}

// The focus stays on a link to evidence, so that the next key still decides its finding.
export function follow(link) {
  clearEvidence();
  const row = document.getElementById(link.hash.slice(1));
  row.classList.add("visited");
  if (!link.classList.contains("evidence")) {
    (row.querySelector(".stop") ?? row.querySelector(".target")).focus({ preventScroll: true });
    return row.scrollIntoView({ block: "center" });
  }
  row.scrollIntoView({ block: "nearest" });
  if (!link.dataset.span) return;
  const text = row.querySelector(".source").firstChild;
  // The server counts code points, and the browser UTF-16 units.
  const [start, end] = link.dataset.span.split(" ").map((at) => [...text.data].slice(0, at).join("").length);
  const word = new Range();
  word.setStart(text, start);
  word.setEnd(text, end);
  CSS.highlights.set("evidence", new Highlight(word));
}
