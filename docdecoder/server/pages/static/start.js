// The form in which a document is given, or changed.

import { forgetUnusedProject } from "./library.js";
import { showError } from "./notices.js";
import { newDocument, newProject } from "./records.js";
import { isSameDocument } from "./sources.js";
import * as storage from "./storage.js";
import { Work } from "./work.js";

const SIDES = ["source", "draft"];

const form = document.querySelector("#start");
const { elements } = form;
const isEmpty = (side) => !(side instanceof File || side.trim());

// Lasts until `signal` is aborted. `old` is the document that is being changed, if any.
// `onStored` hears of a new one's id, and `onSent` gets the work to open.
export function start(old, signal, { projects, isRefused, onStored, onSent }) {
  const on = (name, listener) => form.addEventListener(name, listener, { signal });
  const given = { to: elements.to.value, suffix: ".txt", source: "", draft: "", ...old?.input };
  const input = { ...given, anyway: false };
  let unsent = old?.project ? null : old;
  const isBlank = isRefused && !old.verdicts.size && !old.typed.size; // so it is mended in place
  let isAnother = false;
  let hasOwnDraft = false; // the user has given or removed a draft in this form

  function paint() {
    for (const name of ["to", "suffix"]) elements[name].value = input[name];
    for (const name of SIDES) {
      const [side, isFile] = [input[name], input[name] instanceof File];
      if (elements[`${name}_text`].value !== side) elements[`${name}_text`].value = isFile ? "" : side;
      elements[`${name}_side`].classList.toggle("has-file", isFile);
      elements[`${name}_name`].value = isFile ? side.name : "";
      elements[`${name}_remove`].hidden = isEmpty(side);
    }
    form.querySelector("#another").hidden = !isAnother;
  }

  function offerProjects(chosen) {
    const fitting = projects.filter((one) => one.to === input.to);
    const name = ({ titles }) => `Shared with ${titles[0]}${titles.length > 1 ? ` and ${titles.length - 1} more` : ""}`;
    const options = fitting.map((one) => new Option(one.id === old?.project && !isAnother ? "As it is" : name(one), one.id));
    elements.project.replaceChildren(new Option("A new one", ""), ...options);
    elements.project.value = fitting.some((one) => one.id === chosen) ? chosen : "";
    elements.project.closest("label").hidden = !fitting.length;
  }

  async function take(changes) {
    const wasAnother = isAnother;
    Object.assign(input, changes);
    hasOwnDraft ||= "draft" in changes;
    paint();
    if (old?.project) {
      isAnother = !isBlank && !(await isSameDocument(given, input));
      if (!hasOwnDraft) input.draft = isAnother ? "" : given.draft;
      paint();
    } else {
      await keepUnsent().catch(() => {});
    }
    if (isAnother !== wasAnother) offerProjects(isAnother ? "" : old.project);
    else if ("to" in changes) offerProjects(elements.project.value);
  }

  // So that a reload loses nothing that was pasted.
  function keepUnsent() {
    unsent ??= newDocument(input);
    onStored(unsent.id);
    if (SIDES.every((name) => isEmpty(input[name]))) return storage.remove("documents", unsent.id);
    return storage.add("documents", { ...unsent, input });
  }

  async function send() {
    if (elements.key) sessionStorage.setItem("key", elements.key.value);
    if (isEmpty(input.source)) return showError("Paste the English text, or choose a file.");
    const shared = projects.find((one) => one.id === elements.project.value);
    const project = shared ?? newProject(input.to);
    const changes = { input: { ...input, stamp: Date.now() }, project: project.id, changed: Date.now() };
    const isKnown = old?.project && !isAnother;
    const record = { ...(isKnown ? old : (unsent ?? newDocument(input))), ...changes };
    const work = new Work(record, project);
    await work.save(async () => {
      if (!shared) await storage.add("projects", project);
      if (isKnown) await storage.update("documents", record.id, (one) => Object.assign(one, changes));
      else await storage.add("documents", record);
      await forgetUnusedProject(old?.project);
    });
    await work.refresh();
    onSent(work);
  }

  let taking = Promise.resolve(); // keeps the changes in order
  const inTurn = (step) => (taking = taking.then(step));
  on("input", ({ target: { name, value, files } }) => {
    if (["to", "suffix"].includes(name)) taking = take({ [name]: value });
    if (name.endsWith("_text")) taking = take({ [name.replace("_text", "")]: value });
    // A file is copied, as one that changes on the disk can no longer be read.
    const [file] = files ?? [];
    if (!file) return;
    inTurn(async () => {
      await take({ [name]: new File([await file.arrayBuffer()], file.name) });
      elements[name].value = "";
    });
  });
  on("click", ({ target }) => {
    if (target.name?.endsWith("_remove")) inTurn(() => take({ [target.name.replace("_remove", "")]: "" }));
  });
  on("submit", (event) => {
    event.preventDefault();
    inTurn(() => signal.aborted || send());
  });

  if (elements.key) elements.key.value = sessionStorage.getItem("key") ?? "";
  paint();
  offerProjects(old?.project);

  // Carries out a remedy that the server has offered.
  return async ({ swap, ...changes }) => {
    hasOwnDraft = true;
    const { source, draft } = input;
    const suffix = source.name?.match(/\.\w+$/)?.[0] ?? input.suffix; // a pasted draft was read as that
    await take(swap ? { source: draft, draft: source, suffix } : changes);
    await send();
  };
}
