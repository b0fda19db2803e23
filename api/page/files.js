// Saves and loads everything as one file.

import { step } from "./actions.js";
import { club } from "./club.js";
import { h } from "./dom.js";
import { isHomeScreenApp } from "./safari.js";
import { redraw, refuse } from "./state.js";
import { allBlobsOf, kept } from "./store.js";

/** @import { Problem } from "./types.js" */

const MOST_BYTES = 50_000_000;
const MOST_DOCUMENT = 3_000_000;

/** A file that waits for another tap, as Safari opens its share sheet only just after one. @type {File | null} */
export let unshared = null;

export const dropUnshared = () => void (unshared = null);

/** @param {File} file */
export async function share(file) {
  unshared = null;
  redraw();
  try {
    await navigator.share({ files: [file] });
  } catch (error) {
    const isCancelled = /** @type {Error} */ (error).name === "AbortError";
    if (!isCancelled) unshared = file;
    redraw();
  }
}

/** Such as sikwu-game-2026-03-01. It is today's, unless `time` is known. @type {(what: string, time?: string) => string} */
export const datedName = (what, time = "") => ["sikwu", what, new Date(Date.parse(time) || Date.now()).toLocaleDateString("sv")].filter(Boolean).join("-");

/** @param {File} file */
export function save(file) {
  if (isHomeScreenApp && navigator.canShare?.({ files: [file] })) return void share(file);
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function saveEverything() {
  try {
    const document = { ...JSON.parse((await kept())?.document ?? "{}"), undo: [], redo: [] };
    const blobs = await allBlobsOf(JSON.stringify(document));
    const whole = await club.whole({ sikwu: "everything", document, blobs });
    save(new File([JSON.stringify(whole)], `${datedName("")}.json`, { type: "application/json" }));
  } catch (error) {
    refuse("save", /** @type {Problem} */ (error));
  }
}

/** @param {File} file */
export async function loadEverything(file) {
  const saved = file.size <= MOST_BYTES && (await file.text().then(JSON.parse).catch(() => null));
  if (saved?.sikwu !== "everything" || !saved.document || JSON.stringify(saved.document).length > MOST_DOCUMENT) return refuse("load", { code: "not_our_file" });
  await step("load", { document: saved.document }, { blobs: saved.blobs, anyRevision: true });
}
