// All that the translator has entered, kept in the browser so that neither a reload nor a
// restart of the server loses it.

const STORE = "sessions";
const VERSION = 1;

const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("docdecoder", VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

async function transact(mode, act) {
  const transaction = (await database).transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export function emptySession() {
  return {
    name: String(Date.now()),
    job: null, // the server's id, while the review is shown
    fields: {},
    files: {},
    steering: { genders: {}, glossary: {}, decisions: {}, formality: null, track_changes: false },
  };
}

// A tab goes on with its own document, and a new tab with the latest.
export async function loadSession() {
  const all = await transact("readonly", (store) => store.getAll()).catch(() => []);
  const own = all.find((one) => one.name === sessionStorage.getItem("session"));
  return own ?? all.at(-1) ?? emptySession();
}

export function saveSession(session) {
  sessionStorage.setItem("session", session.name);
  return transact("readwrite", (store) => store.put(session, session.name));
}

export function forgetSession(session) {
  return transact("readwrite", (store) => store.delete(session.name));
}
