// The one way in for a photo, whether it is to be scored or to teach the tile memory.

import { currentView, edit, step } from "./actions.js";
import { look } from "./backend.js";
import { haveBlobs } from "./blobs.js";
import { asBase64 } from "./pictures.js";
import { askWhoseTiles, isCorrecting } from "./screens/correction.js";
import { openTab, redraw, state } from "./state.js";
import { addBlob, keptBlobs } from "./store.js";

/** @import { Lesson, Problem, RefusedLesson, Seen } from "./types.js" */

/** @typedef {Seen & {picture?: Blob}} Pictured */

/** @type {() => boolean} */
let openCamera = () => false;

/** @param {() => boolean} open returns whether it has taken the tap on "Take photo" */
export const chooseCamera = (open) => void (openCamera = open);

export const tryCamera = () => openCamera();

/** The tile memory as a format 1 file, or null if it is empty. */
export async function memoryText() {
  const { memory } = await currentView();
  const crops = memory.length ? await keptBlobs(memory.map(({ crop }) => crop)) : {};
  const examples = memory.filter(({ crop }) => crop in crops).map((one) => ({ ...one, crop: crops[one.crop] }));
  return examples.length ? JSON.stringify({ format: 1, examples }) : null;
}

/**
 * Reads a photo under today's rules, and changes nothing.
 * @type {(photo: Blob, more?: object, options?: Parameters<typeof look>[3]) => Promise<Pictured>}
 */
export async function lookAt(photo, more = {}, options = {}) {
  const memory = await memoryText();
  return look(photo, { ...state.view?.setup, ...more }, memory, options);
}

const newBlobId = () => `blob-${[...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;

/** Whose tiles the open hand is for. */
const purpose = () => `${state.view?.form.loser ?? null} ${state.view?.form.event ?? null} ${state.view?.form.win ?? 0}`;

/**
 * @param {Blob} file
 * @param {Pictured} [seen] its reading, if that is known already
 * @param {string | null} [event] the past hand that it shows, if it is not the next
 * @returns {Promise<void>}
 */
export async function scorePhoto(file, seen, event) {
  if (!event && isCorrecting()) return askWhoseTiles((past) => scorePhoto(file, seen, past));
  /** @type {typeof state.photo} */
  const photo = (state.photo = { share: 0, problem: null, retry: () => scorePhoto(file, seen, event) });
  const meant = purpose();
  openTab("score");
  try {
    const onprogress = (/** @type {number} */ share) => ((photo.share = share), redraw());
    const { reading, crops, blobs, picture } = seen ?? (await lookAt(file, {}, { onprogress, isShown: true }));
    if (state.photo !== photo) return;
    const blob = newBlobId();
    haveBlobs(blobs);
    const isTaken = meant === purpose() && (await step("photo", { reading, crops, blob, event }, { blobs, anyRevision: true, field: "photo" }));
    const refusal = state.problems.get("photo");
    if (state.problems.delete("photo")) throw refusal;
    if (state.photo === photo) state.photo = null;
    redraw();
    // The total is shown first. The picture only helps to check it, so it may be left out if storage is full.
    const shown = isTaken && picture && (await asBase64(picture));
    if (shown) await addBlob(blob, shown).finally(() => haveBlobs({ [blob]: shown })).catch(() => {});
  } catch (error) {
    photo.problem = /** @type {Problem} */ (error);
    redraw();
  }
}

/**
 * @param {Blob} file
 * @param {string[]} codes of its tiles, row by row
 * @returns {Promise<Lesson["examples"] | null>}
 */
export async function teach(file, codes) {
  /** @type {Lesson | RefusedLesson} */
  const reply = await look(file, { teach: codes.join("") }, null);
  if ("code" in reply) throw reply;
  const { examples, blobs } = reply;
  const learnt = await edit("learn", { examples: examples.map(({ tile, crop, lesson }) => ({ tile, crop, lesson })) }, { blobs, anyRevision: true });
  return learnt && examples;
}
