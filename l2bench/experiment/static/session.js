// Who is taking part. An answer stays in the browser's storage until the server has it on disk.

import { request } from "./network.js";

export class Session {
  #key;
  #newToken;
  #tabs;
  #sending = Promise.resolve();

  constructor(experiment) {
    this.#key = `l2bench-${experiment.id}`;
    this.#newToken = experiment.token;
    // A participant is in one tab at a time: the others go back to the first screen.
    this.#tabs = new BroadcastChannel(this.#key);
    this.#tabs.onmessage = () => location.reload();
  }

  get #state() {
    return JSON.parse(localStorage.getItem(this.#key));
  }

  set #state(state) {
    localStorage.setItem(this.#key, JSON.stringify(state));
  }

  get isKnown() {
    return this.#state !== null;
  }

  begin(outbox = []) {
    this.#state ??= { token: this.#newToken, outbox };
  }

  /** The participant's steps, and which is next once all their answers have arrived. */
  async open() {
    this.#tabs.postMessage("opened");
    const enrol = () => this.#call("PUT", "api/participant");
    const progress = await enrol();
    const { token, outbox } = this.#state;
    if (outbox.some(({ step }) => step === progress.next)) return this.#flush().then(enrol);
    // These have arrived already, or lie past the end of a database restored from a backup.
    this.#state = { token, outbox: [] };
    return progress;
  }

  /** Resolves when this answer and all before it are stored. */
  save(answer) {
    const state = this.#state;
    this.#state = { ...state, outbox: [...state.outbox, answer] };
    return (this.#sending = this.#sending.then(() => this.#flush()));
  }

  async forget() {
    await this.open();
    localStorage.removeItem(this.#key);
    location.reload();
  }

  async #flush() {
    while (this.#state.outbox.length) {
      const { saved } = await this.#call("POST", "api/answers", this.#state.outbox[0]);
      const state = this.#state;
      this.#state = { ...state, outbox: state.outbox.filter(({ step }) => step !== saved) };
    }
  }

  #call(method, address, body) {
    const headers = {
      Authorization: `Bearer ${this.#state.token}`,
      "Content-Type": "application/json",
    };
    return request(address, { method, headers, body: JSON.stringify(body) });
  }
}
