// The list of documents.

import { titleOf } from "./records.js";
import * as storage from "./storage.js";

const $ = (selector, root = document) => root.querySelector(selector);

export const languageName = (code) => $(`[name=to] [value="${CSS.escape(code)}"]`)?.dataset.name ?? code;

// Each project that has documents, named after them.
export async function listProjects() {
  const [records, projects] = await Promise.all([storage.list("documents"), storage.list("projects")]);
  const named = projects.map((project) => {
    const titles = records.filter((one) => one.project === project.id).map((one) => titleOf(one.input));
    return { ...project, titles };
  });
  return named.filter((one) => one.titles.length);
}

export async function forgetUnusedProject(id) {
  const records = await storage.list("documents");
  if (id && !records.some((one) => one.project === id)) await storage.remove("projects", id);
}

export async function showLibrary() {
  const records = (await storage.list("documents")).sort((one, other) => other.changed - one.changed);
  $("#library").hidden = !records.length;
  $("#library ul").replaceChildren(...records.map((one) => item(one, records)));
}

function item(record, all) {
  const element = $("#listed").content.cloneNode(true);
  const title = titleOf(record.input);
  Object.assign($("a", element), { textContent: title, href: `?document=${encodeURIComponent(record.id)}` });
  $("span", element).textContent = describe(record, all);
  $("button", element).ariaLabel = `Delete ${title}`;
  $("button", element).addEventListener("click", async () => {
    if (!confirm(`Delete “${title}” with your verdicts and what you typed?`)) return;
    await storage.remove("documents", record.id);
    await forgetUnusedProject(record.project);
    await showLibrary();
  });
  return element;
}

function describe({ input, project, verdicts, typed, changed }, all) {
  const others = all.filter((one) => one.project === project).length - 1;
  const facts = project
    ? [`${verdicts.size} decided`, `${typed.size} typed`, others && `shares a project with ${others} more`]
    : ["not yet sent"];
  const time = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return [languageName(input.to), ...facts, time].filter(Boolean).join(" · ");
}
