// Which screen is shown. The address names a tab's document, so a reload comes back to it.

import { listProjects, showLibrary } from "./library.js";
import { clearNotice, showError } from "./notices.js";
import { review } from "./review.js";
import { start } from "./start.js";
import * as storage from "./storage.js";
import { Work } from "./work.js";

const $ = (selector) => document.querySelector(selector);
const addressOf = (name, id) => `?${new URLSearchParams({ [name]: id })}`;

let leaving = new AbortController();
let work = null; // while a document is open

function switchTo(screen) {
  leaving.abort();
  leaving = new AbortController();
  work = null;
  clearNotice();
  for (const id of ["home", "review"]) $(`#${id}`).hidden = id !== screen;
  return leaving.signal;
}

function showReview(opened) {
  const signal = switchTo("review");
  work = opened;
  for (const link of document.querySelectorAll(".edit-source")) link.href = addressOf("edit", work.record.id);
  document.title = `docdecoder: ${work.record.input.source.name ?? "pasted text"}`;
  review(work, signal, (error) => refuse(opened.record, error));
}

async function showHome(record, isRefused = false) {
  const [projects] = await Promise.all([listProjects(), showLibrary()]).catch(() => [[]]);
  const signal = switchTo("home");
  const onStored = (id) => history.replaceState(null, "", addressOf("edit", id));
  const onSent = (sent) => {
    history.pushState(null, "", addressOf("document", sent.record.id));
    showReview(sent);
  };
  return start(record, signal, { projects, isRefused, onStored, onSent });
}

async function refuse(record, error) {
  history.replaceState(null, "", addressOf("edit", record.id));
  const remedy = await showHome(record, true);
  showError(error.message, (error.remedies ?? []).map(({ label, change }) => ({ label, run: () => remedy(change) })));
}

async function route() {
  const query = new URLSearchParams(location.search);
  const id = query.get("document") ?? query.get("edit");
  const record = id && (await storage.read("documents", id).catch(() => null));
  if (!record?.project || query.has("edit")) return showHome(record);
  showReview(new Work(record, await storage.read("projects", record.project)));
}

storage.onChangeElsewhere(async () => {
  if (!work) return showLibrary();
  if (await work.refresh()) return;
  await showHome(null);
  showError("This document was deleted in another tab.");
});

addEventListener("popstate", route);
// A tab of the earlier page knew its document by this name.
const earlier = sessionStorage.getItem("session");
if (earlier) history.replaceState(null, "", addressOf("document", earlier));
sessionStorage.removeItem("session");
await storage.openStorage(() => showError("Close the other docdecoder tabs, so that your work can be opened.")).catch(() => {});
route();
