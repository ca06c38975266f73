// The project's answers. A field names its question in `data-question`, as "KIND: SUBJECT".

// "City" and "city" are one term, and "Quill" and "quill" one person.
export function answering(work, answers) {
  const given = new Map(answers.map(([key, value]) => [key.toLowerCase(), { table: "answers", key, value }]));
  const replaced = [...work.table("answers").keys()]
    .filter((key) => given.has(key.toLowerCase()) && given.get(key.toLowerCase()).key !== key)
    .map((key) => ({ table: "answers", key, value: undefined }));
  return [...replaced, ...given.values()];
}

export function answer(work, field) {
  const [key, value] = [field.dataset.question, field.value.trim()];
  work.change("ownLine" in field.dataset ? [{ table: "lines", key, value }] : answering(work, [[key, value]]), field.id);
}

// A form that adds an entry has its kind in `data-kind`, and the parts of its subject in order.
export function addEntry(work, form) {
  const fields = new FormData(form);
  const subject = fields.getAll("subject").map((one) => one.trim());
  const value = fields.get("answer").trim();
  if (!subject.every(Boolean) || !value) return;
  work.change(answering(work, [[`${form.dataset.kind}: ${subject.join(" > ")}`, value]]));
  form.reset();
}

// A term that is filled in counts even if its Add was never pressed.
export function addUnsent(work, root) {
  for (const form of root.querySelectorAll("form[data-kind=term]")) addEntry(work, form);
}
