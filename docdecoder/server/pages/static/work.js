// An open document with its project: the one truth from which the screen and the downloads are made.

import { showError } from "./notices.js";
import * as storage from "./storage.js";

const IN_PROJECT = ["answers", "loaded"];

// A change is a list of {table, key, value}. An undefined value deletes its key.
export class Work extends EventTarget {
  #undone = [];
  #done = [];
  #saving = Promise.resolve();
  #isKept = true;

  constructor(record, project) {
    super();
    Object.assign(this, { record, project });
  }

  table(name) {
    return (IN_PROJECT.includes(name) ? this.project : this.record)[name];
  }

  // `place` is the id of the element to go back to when the change is undone.
  change(entries, place) {
    entries = entries.filter(({ table, key, value }) => this.table(table).get(key) !== value);
    if (!entries.length) return;
    this.#undone = [];
    this.#done.push(this.#apply({ entries, place }));
  }

  undo = () => this.#step(this.#done, this.#undone);
  redo = () => this.#step(this.#undone, this.#done);

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  // Takes in what other tabs have stored. False if one of them has deleted the document.
  async refresh() {
    const saving = this.#saving;
    await saving;
    if (!this.#isKept) return true;
    const record = await storage.read("documents", this.record.id);
    const project = record && (await storage.read("projects", record.project));
    if (saving !== this.#saving) return this.refresh(); // these are older than our last change
    if (!project) return false;
    Object.assign(this, { record, project });
    this.announce();
    return true;
  }

  announce() {
    queueMicrotask(() => this.dispatchEvent(new Event("change")));
  }

  save(write) {
    this.#saving = this.#saving.then(write).catch(() => {
      this.#isKept = false;
      showError("This browser keeps nothing. Download your decisions and the project before you leave.");
    });
    return this.#saving;
  }

  #step(from, to) {
    if (!from.length) return undefined;
    to.push(this.#apply(from.pop()));
    return to.at(-1).place;
  }

  // Gives the change that undoes it.
  #apply({ entries, place }) {
    const inverse = entries.map((one) => ({ ...one, value: this.table(one.table).get(one.key) }));
    const write = (record) => {
      for (const { table, key, value } of entries.filter((one) => one.table in record)) {
        record[table].delete(key); // so that the latest answer comes last, and wins
        if (value !== undefined) record[table].set(key, value);
      }
      record.changed = Date.now();
    };
    const [record, project] = [this.record, this.project];
    [record, project].forEach(write);
    const isShared = entries.some((one) => IN_PROJECT.includes(one.table));
    this.save(async () => {
      await storage.update("documents", record.id, write);
      if (isShared) await storage.update("projects", project.id, write);
    });
    this.announce();
    return { entries: inverse, place };
  }
}
