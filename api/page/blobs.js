// Shows stored pictures.

import { h } from "./dom.js";
import { redraw } from "./state.js";
import { keptBlobs } from "./store.js";

/** @import { Blobs } from "./types.js" */

const MOST_CHARACTERS = 8_000_000;

/** @type {Map<string, string>} */
const loaded = new Map();
const wanted = new Set();

/** @param {Blobs} blobs */
export function haveBlobs(blobs) {
  if ([...loaded.values()].reduce((sum, text) => sum + text.length, 0) > MOST_CHARACTERS) loaded.clear();
  for (const [id, text] of Object.entries(blobs)) loaded.set(id, text);
  redraw();
}

async function load() {
  const ids = [...wanted];
  const found = await keptBlobs(ids).catch(() => ({}));
  for (const id of ids) wanted.delete(id);
  if (Object.keys(found).length) haveBlobs(found);
}

/** @param {string | null} id of a JPEG, which is drawn once it has loaded */
export function pictureUrl(id) {
  const text = id && loaded.get(id);
  if (id && !text && !wanted.has(id)) {
    if (!wanted.size) queueMicrotask(load);
    wanted.add(id);
  }
  return text ? `data:image/jpeg;base64,${text}` : null;
}

/** @type {(id: string | null, alt: string) => HTMLElement | null} */
export function crop(id, alt) {
  const src = pictureUrl(id);
  return src ? h("img", { class: "crop", src, alt }) : id ? h("span", { class: "crop" }) : null;
}
