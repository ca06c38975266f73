// The review page. The server renders the document; this sends it the translator's wishes.

import { listenToKeys } from "./keys.js";
import { emptySession, forgetSession, loadSession, saveSession } from "./session.js";

const POLL_MILLISECONDS = 250;
const $ = (selector) => document.querySelector(selector);
const form = $("#start");
const review = $("#review");

let session = await loadSession();
let latest = 0; // numbers the updates, so that only the last is shown
let sending = Promise.resolve(); // keeps the wishes in order

async function call(method, path, body) {
  const headers = { Authorization: `Bearer ${$("#key")?.value ?? "none"}` };
  if (typeof body === "string") headers["Content-Type"] = "application/json";
  const response = await fetch(`api/review${path}`, { method, headers, body }).catch(() => {
    throw new Error("The server does not answer. Start it again and reload; your work is kept.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

function showError(message) {
  $("#error").textContent = message ?? "";
  $("#error").hidden = !message;
}

function showProgress(share) {
  const isWorking = share !== null;
  $("#working").hidden = !isWorking;
  review.setAttribute("aria-busy", isWorking);
  if (share) $("progress").value = share;
  else $("progress").removeAttribute("value");
  for (const button of document.querySelectorAll("[data-download]")) button.disabled = isWorking;
}

function showForm() {
  review.hidden = $("#tools").hidden = true;
  form.hidden = false;
  for (const [name, value] of Object.entries(session.fields)) form.elements[name].value = value;
  for (const [name, file] of Object.entries(session.files)) {
    const chosen = new DataTransfer();
    chosen.items.add(file);
    form.elements[name].files = chosen.files;
  }
}

function showReview(html) {
  const { id, value } = document.activeElement;
  const scrolled = $("aside")?.scrollTop ?? 0;
  review.innerHTML = html;
  review.hidden = $("#tools").hidden = false;
  form.hidden = true;
  $("aside").scrollTop = scrolled;
  const focused = id && document.getElementById(id);
  if (focused) focused.focus({ preventScroll: true });
  if (focused?.type === "text") focused.value = value; // she may be typing
  const count = (selector) => review.querySelectorAll(selector).length;
  $("#tally").textContent =
    `${count("[data-status=made]")} changed, ${count("[data-status=suggested]")} to decide`;
}

function save() {
  return saveSession(session).catch(() => showError("The browser keeps nothing, so do not reload."));
}

async function upload() {
  const body = new FormData();
  for (const entry of Object.entries({ ...session.fields, ...session.files })) body.set(...entry);
  body.set("steering", JSON.stringify(session.steering));
  session.job = (await (await call("POST", "", body)).json()).id;
  await save();
}

async function send() {
  if (!session.job) return upload();
  try {
    await call("PUT", `/${session.job}`, JSON.stringify(session.steering));
  } catch (error) {
    if (error.status !== 404) throw error;
    await upload(); // it has expired, or the server is a new one
  }
}

async function update() {
  const number = ++latest;
  showError(null);
  showProgress(0);
  try {
    await save();
    await (sending = sending.catch(() => {}).then(() => number === latest && send()));
    while (number === latest) {
      const { html, progress } = await (await call("GET", `/${session.job}`)).json();
      if (number !== latest) return;
      showProgress(html ? null : progress);
      if (html) return showReview(html);
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
  } catch (error) {
    if (number !== latest) return;
    showProgress(null);
    showError(error.message);
    if (review.hidden || error.status === 403) leaveReview();
  }
}

function leaveReview() {
  latest++;
  if (session.job) call("DELETE", `/${session.job}`).catch(() => {});
  session.job = null;
  showProgress(null);
  showForm();
  return save();
}

function steer(table, key, value) {
  if (value) session.steering[table][key] = value;
  else delete session.steering[table][key];
  update();
}

function decide(finding, decision) {
  for (const button of finding.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button.dataset.decision === decision);
  }
  steer("decisions", finding.dataset.id, decision);
}

async function download(what) {
  const fetchIt = () => call("GET", `/${session.job}/${what}`);
  const response = await fetchIt().catch((error) => {
    if (error.status !== 404) throw error;
    return update().then(fetchIt);
  });
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  URL.revokeObjectURL(link.href);
}

function readForm() {
  session.fields = {};
  session.files = {};
  for (const [name, value] of new FormData(form)) {
    if (typeof value === "string") session.fields[name] = value;
    else if (value.name) session.files[name] = value;
  }
  sessionStorage.setItem("key", $("#key")?.value ?? "");
}

form.addEventListener("input", async ({ target }) => {
  // Each side is a text or a file, whichever came last.
  if (target.type === "textarea") form.elements[target.name.replace("_text", "")].value = "";
  if (target.files?.length) {
    const [file] = target.files; // copied, as a file that changes on disk can no longer be read
    const copy = new DataTransfer();
    copy.items.add(new File([await file.arrayBuffer()], file.name));
    target.files = copy.files;
    form.elements[`${target.name}_text`].value = "";
  }
  readForm();
  save();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  readForm();
  await leaveReview();
  update();
});

review.addEventListener("click", ({ target }) => {
  if (!target.dataset.decision) return;
  const finding = target.closest(".finding");
  finding.focus();
  decide(finding, target.getAttribute("aria-pressed") === "true" ? null : target.dataset.decision);
});

review.addEventListener("change", ({ target }) => {
  if (target.dataset.person) return steer("genders", target.dataset.person, target.value);
  if (target.dataset.term) return steer("glossary", target.dataset.term, target.value.trim());
  if (target.id === "register") session.steering.formality = target.value;
  else if (target.id === "track") session.steering.track_changes = target.checked;
  else return;
  update();
});

review.addEventListener("submit", (event) => {
  event.preventDefault();
  const { source, target } = Object.fromEntries(new FormData(event.target));
  event.target.reset();
  if (source.trim()) steer("glossary", source.trim(), target.trim());
});

$("#tools").addEventListener("click", async ({ target }) => {
  if (target.dataset.download) {
    download(target.dataset.download).catch((error) => showError(error.message));
  } else if (target.id === "back") {
    leaveReview();
  } else if (target.id === "discard" && confirm("Discard this document and your decisions?")) {
    await leaveReview();
    await forgetSession(session);
    session = emptySession();
    form.reset();
    if ($("#key")) $("#key").value = sessionStorage.getItem("key");
    save();
  }
});

listenToKeys(decide);
if ($("#key")) $("#key").value = sessionStorage.getItem("key") ?? "";
showForm();
if (session.job) update();
