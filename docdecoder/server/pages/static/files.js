// Downloading what is on the screen, and loading decisions, a glossary or a project.

import { showNews } from "./notices.js";
import { answering } from "./panel.js";
import { call, form } from "./server.js";

export async function download(mirror, what) {
  const response = await mirror.ask(what);
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  const warnings = decodeURIComponent(response.headers.get("X-Warnings") ?? "");
  if (warnings) showNews(`In the download, ${warnings}`);
}

export async function remember(work, mirror) {
  const file = await (await mirror.ask("shared-project")).text();
  work.change([{ table: "loaded", key: "file", value: file }]);
  showNews("The project now holds what this document shows.");
}

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const entries = (table, values) => Object.entries(values).map(([key, value]) => ({ table, key, value }));

const LOADERS = {
  async decisions(work, { verdicts, typed }, mirror) {
    const loaded = [...entries("verdicts", verdicts), ...entries("typed", typed)];
    work.change(loaded);
    await mirror.update();
    const shown = document.querySelectorAll("[data-ids], [data-sentence]");
    const ids = new Set([...shown].flatMap(({ dataset }) => (dataset.ids ?? dataset.sentence).split(" ")));
    const unused = loaded.filter(({ key }) => !ids.has(key)).length;
    const news = `Loaded ${count(Object.keys(verdicts).length, "verdict")} and ${count(Object.keys(typed).length, "typed sentence")}.`;
    return unused ? `${news} This document has no place for ${unused} of them.` : news;
  },

  glossary(work, { terms }) {
    work.change(answering(work, terms.map(([source, target]) => [`term: ${source}`, target])));
    return `Loaded ${count(terms.length, "term")}.`;
  },

  // The file's entries take the place of answers to the same questions.
  project(work, { file, answered }) {
    const replaced = answering(work, answered.map((key) => [key, undefined]));
    work.change([{ table: "loaded", key: "file", value: file }, ...replaced]);
    return "Loaded the project.";
  },
};

export async function load(work, mirror, what, file) {
  const response = await call("POST", `/read/${what}`, form({ file, to: work.record.input.to }));
  showNews(await LOADERS[what](work, await response.json(), mirror));
}
