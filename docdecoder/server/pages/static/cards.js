// Verdicts on findings, and the tally. A button names the findings that it decides in `data-ids`.

const idsOf = (element) => element.dataset.ids.split(" ");

export function decide(work, button) {
  const { verdict } = button.dataset;
  const entries = idsOf(button).map((key) => ({ table: "verdicts", key, value: verdict }));
  work.change(entries, button.closest(".stop").id);
}

// A second click takes the verdict back.
export function toggle(work, button) {
  if (button.ariaPressed !== "true") return decide(work, button);
  const entries = idsOf(button).map((key) => ({ table: "verdicts", key, value: undefined }));
  work.change(entries, button.closest(".stop").id);
}

export function paintVerdicts(work, root) {
  const verdicts = work.table("verdicts");
  for (const button of root.querySelectorAll("[data-verdict]")) {
    const isPressed = String(idsOf(button).every((id) => verdicts.get(id) === button.dataset.verdict));
    if (button.ariaPressed !== isPressed) button.ariaPressed = isPressed;
  }
  for (const stop of root.querySelectorAll(".stop")) {
    stop.classList.toggle("decided", idsOf(stop).every((id) => verdicts.has(id)));
  }
}

export function tally(root) {
  const all = root.querySelectorAll(".card").length;
  const left = root.querySelectorAll(".card:not(.decided)").length;
  if (!all) return "Nothing to look at";
  return left ? `${left} of ${all} left to look at` : "Nothing left to look at";
}
