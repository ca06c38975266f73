// Reviewing from the keyboard.

const STEPS = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 };
const DECISIONS = { a: "accept", r: "reject", u: null };

export function listenToKeys(decide) {
  let last = null; // the id of the finding that a jump to its evidence has left

  function step(from, by) {
    const findings = [...document.querySelectorAll(".finding")];
    const index = findings.indexOf(from);
    const next = findings[index < 0 ? 0 : index + by] ?? from;
    next?.focus();
    next?.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const finding = event.target.closest(".finding");
    if (key in STEPS && (finding || key.length === 1)) {
      const left = !finding && document.getElementById(last);
      step(finding ?? left, left ? 0 : STEPS[key]);
      last = null;
    } else if (finding && key in DECISIONS) {
      if (key === "a" && !finding.querySelector("[data-decision=accept]")) return;
      decide(finding, DECISIONS[key]);
      if (key !== "u") step(finding, 1);
    } else if (finding && key === "e") {
      last = finding.id;
      finding.querySelector("a")?.click();
    } else {
      return;
    }
    event.preventDefault();
  });
}
