// The documents and projects that the browser keeps. The database's version is their format's.

import { fromSession } from "./records.js";

const VERSION = 2;
const STORES = ["documents", "projects"];

const otherTabs = new BroadcastChannel("docdecoder");
let database;

export function openStorage(onBlocked) {
  database = new Promise((resolve, reject) => {
    const opening = indexedDB.open("docdecoder", VERSION);
    opening.onupgradeneeded = () => upgrade(opening.result, opening.transaction);
    opening.onblocked = onBlocked;
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      opening.result.onversionchange = () => opening.result.close();
      resolve(opening.result);
    };
  });
  return database;
}

function upgrade(opened, transaction) {
  const [documents, projects] = STORES.map((name) => opened.createObjectStore(name, { keyPath: "id" }));
  if (!opened.objectStoreNames.contains("sessions")) return;
  transaction.objectStore("sessions").getAll().onsuccess = ({ target }) => {
    for (const { record, project } of target.result.map(fromSession)) {
      documents.add(record);
      projects.add(project);
    }
    opened.deleteObjectStore("sessions");
  };
}

async function transact(name, mode, act) {
  const transaction = (await database).transaction(name, mode);
  const request = act(transaction.objectStore(name));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  if (mode === "readwrite") otherTabs.postMessage(null);
  return request.result;
}

export const list = (name) => transact(name, "readonly", (store) => store.getAll());
export const read = (name, id) => transact(name, "readonly", (store) => store.get(id));
export const add = (name, record) => transact(name, "readwrite", (store) => store.put(record));
export const remove = (name, id) => transact(name, "readwrite", (store) => store.delete(id));

// A record is read and written in one transaction, so what another tab has changed in it stays.
export function update(name, id, change) {
  return transact(name, "readwrite", (store) => {
    const reading = store.get(id);
    reading.onsuccess = () => {
      if (!reading.result) return;
      change(reading.result);
      store.put(reading.result);
    };
    return reading;
  });
}

export function onChangeElsewhere(listener) {
  otherTabs.addEventListener("message", listener);
}
