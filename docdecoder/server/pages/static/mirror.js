// Keeps the screen in step with the work. Every request carries the whole state, so the server's
// review is only a cache: if it has gone, or the settings have changed, another is started.

import { call, form } from "./server.js";

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Mirror {
  shown = null; // the state that the screen was made from
  #work;
  #screen;
  #review = null; // the server's: its id and its settings
  #token = null; // names the rows that the screen has, so that only the others are sent
  #running = null;
  #isClosed = false;

  // `screen` has `show(view)` and `progress(share)`.
  constructor(work, screen) {
    this.#work = work;
    this.#screen = screen;
  }

  get isCurrent() {
    return same(this.#state(), this.shown);
  }

  // Resolves once the screen shows the work as it is.
  update() {
    this.#running ??= this.#catchUp().finally(() => (this.#running = null));
    return this.#running.then(() => this.#isClosed || this.isCurrent || this.update());
  }

  // Asks the server for something that is made from the state on the screen.
  async ask(path) {
    for (let isLastTry = false; ; isLastTry = true) {
      await this.update();
      try {
        return await call("POST", `/${this.#review.id}/${path}`, this.shown.decisions);
      } catch (error) {
        if (error.status !== 404 || isLastTry) throw error;
        this.#review = this.shown = null;
      }
    }
  }

  close() {
    this.#isClosed = true;
    this.release();
  }

  release() {
    if (this.#review) call("DELETE", `/${this.#review.id}`).catch(() => {});
    this.#review = null;
  }

  #state() {
    const table = (name) => Object.fromEntries(this.#work.table(name));
    const { to, suffix, anyway = false, stamp } = this.#work.record.input;
    const project = { ...table("loaded"), answers: { ...table("answers"), ...table("lines") } };
    return {
      stamp, // changes with the source and the draft
      settings: { to, suffix, anyway, project, ...table("options") },
      decisions: { verdicts: table("verdicts"), typed: table("typed") },
    };
  }

  async #catchUp() {
    while (!this.#isClosed && !(this.#review && this.isCurrent)) {
      const state = this.#state();
      const basis = [state.stamp, state.settings];
      if (!same(basis, this.#review?.basis)) await this.#start(basis, state.settings);
      else await this.#view(state);
    }
  }

  async #start(basis, settings) {
    this.release();
    const { source, draft } = this.#work.record.input;
    const response = await call("POST", "", form({ source, draft, settings: JSON.stringify(settings) }));
    this.#review = { id: (await response.json()).id, basis };
    if (this.#isClosed) this.release();
  }

  async #view(state) {
    let view;
    try {
      const path = `/${this.#review.id}/view?known=${this.#token}`;
      view = await (await call("POST", path, state.decisions)).json();
    } catch (error) {
      if (![0, 429].includes(error.status)) this.release(); // one that has failed would only fail again
      if (error.status === 404) return;
      throw error;
    }
    if (this.#isClosed) return;
    if (!view.token) return this.#screen.progress(view.progress);
    [this.shown, this.#token] = [state, view.token];
    this.#screen.show(view);
  }
}
