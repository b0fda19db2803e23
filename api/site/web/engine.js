// A worker that starts when it is first needed, and afresh after it has broken down.

import { connect } from "./calls.js";

/** @typedef {(failure: unknown) => void} Fail */
/** @typedef {{call: import("./calls.js").Call, waiting: Set<Fail>, stop: Fail}} Running */

let started = 0;

export class Engine {
  calls = 0; // in progress

  /** @type {Running | null} */
  #running = null;
  #idling = 0;

  /**
   * @param {string} script
   * @param {Parameters<typeof connect>[1]} functions what it may call
   * @param {number} idleMs after which it stops, if given
   */
  constructor(script, functions = {}, idleMs = 0) {
    this.script = script;
    this.functions = functions;
    this.idleMs = idleMs;
  }

  /** @type {import("./calls.js").Call} */
  async call(name, args, transfer) {
    const running = (this.#running ??= this.#start());
    this.calls++;
    clearTimeout(this.#idling);
    try {
      return await new Promise((resolve, reject) => {
        running.waiting.add(reject);
        running.call(name, args, transfer).then(resolve, reject).finally(() => running.waiting.delete(reject));
      });
    } catch (failure) {
      // Workers keep no data, so a new one loses nothing.
      if (/** @type {{code: string}} */ (failure).code === "engine") running.stop(failure);
      throw failure;
    } finally {
      if (!--this.calls && this.idleMs) this.#idling = setTimeout(() => running.stop(null), this.idleMs);
    }
  }

  /** @returns {Running} */
  #start() {
    // Offline, WebKit fails a worker whose address another has just used: its imports miss the service worker.
    const worker = new Worker(new URL(`${this.script}?${++started}`, import.meta.url), { type: "module" });
    /** @type {Set<Fail>} */
    const waiting = new Set();
    const stop = (/** @type {unknown} */ failure) => {
      if (this.#running?.stop !== stop) return;
      if (failure) console.error(`${this.script}: ${JSON.stringify(failure)}`);
      worker.terminate();
      this.#running = null;
      for (const reject of waiting) reject(failure);
    };
    worker.onerror = (event) => stop({ code: "engine", message: event.message });
    return { call: connect(worker, this.functions), waiting, stop };
  }
}
