// What is kept of a document and of a project.

// Not randomUUID, which a page served over plain HTTP lacks.
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

// `input` has `to`, `suffix`, and `source` and `draft`, each a File or pasted text.
export function newDocument(input, project = null) {
  return {
    id: newId(),
    input,
    project, // its id; null until the form has been sent
    changed: Date.now(),
    verdicts: new Map(), // "accept" or "reject", by a finding's id
    typed: new Map(), // by a sentence's id
    lines: new Map(), // a project's answers on who speaks, for pasted text, which has no name there
    options: new Map(), // "track_changes"
  };
}

export function newProject(to) {
  return {
    id: newId(),
    to,
    loaded: new Map(), // "file": a project file's text
    answers: new Map(), // by "KIND: SUBJECT", as that file's questions are; they override it
  };
}

export function titleOf({ source }) {
  if (source instanceof File) return source.name;
  const text = source.trim().replace(/\s+/g, " ");
  return text.length > 50 ? `${[...text].slice(0, 48).join("")}…` : text || "Untitled";
}

// Version 1 kept sessions, each with the form's fields and one table of settings.
export function fromSession({ name, fields, files, steering }) {
  const side = (own) => files[own] ?? (fields[`${own}_text`] ?? "").replaceAll("\r\n", "\n");
  const { to = "fr", suffix = ".txt" } = fields;
  const project = newProject(to);
  for (const [kind, table] of [["gender", steering.genders], ["term", steering.glossary]]) {
    for (const [subject, answer] of Object.entries(table)) project.answers.set(`${kind}: ${subject}`, answer);
  }
  if (steering.formality) project.answers.set("address: everybody", steering.formality);
  const record = newDocument({ to, suffix, source: side("source"), draft: side("draft") }, project.id);
  Object.assign(record, { id: name, changed: Number(name) });
  record.verdicts = new Map(Object.entries(steering.decisions));
  if (steering.track_changes) record.options.set("track_changes", true);
  return { record, project };
}
