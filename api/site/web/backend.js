// Takes the place of the page's own backend.js: workers answer, and nothing leaves the phone.

import { Engine } from "./engine.js";
import { mayStart } from "./release.js";

export const isLocal = true;

// Two share a photo's crops between them, and let the viewfinder find tiles while it reads others.
const networks = [new Engine("workers/networks.js"), new Engine("workers/networks.js")];

const python = new Engine("workers/python.js", {
  /** @param {Question} question */
  ask(question) {
    const idlest = networks[networks[1].calls < networks[0].calls ? 1 : 0];
    return idlest.call("ask", [question], [question.images.buffer]);
  },
});

/** @param {string} request @returns {Promise<string>} */
export async function answer(request) {
  await mayStart;
  return python.call("answer", [request]);
}

/** @param {Blob} photo @param {object} setup @param {string | null} memory @returns {Promise<any>} */
export async function look(photo, setup, memory) {
  await ready.catch(() => {}); // a failure to start is met again below, and reported there
  return JSON.parse(await python.call("look", [photo, JSON.stringify(setup), memory ?? ""]));
}

/** @param {string | null} memory */
export async function remember(memory) {
  await ready;
  if (memory) await python.call("remember", [memory]);
}

/** Settles when a photo would be read with no wait. */
const ready = mayStart.then(async () => {
  await Promise.all([python.call("start", []), ...networks.map((network) => network.call("start", []))]);
  performance.mark("ready-to-score");
});
ready.catch(() => {});
