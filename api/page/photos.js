// The one way in for a photo, whether it is to be scored or to teach the tile memory.

import { edit, step, withNewTiles } from "./actions.js";
import { look } from "./backend.js";
import { haveBlobs } from "./blobs.js";
import { asBase64Jpeg } from "./pictures.js";
import { onRedraw, openTab, redraw, state } from "./state.js";
import { addBlob, keptBlobs } from "./store.js";

/** @import { Lesson, Problem, Seen, View } from "./types.js" */

const SHOWN_SIDE = 1100;

/** @type {Promise<View>} */
const firstView = new Promise((resolve) => onRedraw(() => state.view && resolve(state.view)));

/** @type {() => boolean} */
let openCamera = () => false;

/** @param {() => boolean} open returns whether it has taken the tap on "Take photo" */
export const chooseCamera = (open) => void (openCamera = open);

export const tryCamera = () => openCamera();

/** The tile memory as a format 1 file, or null if it is empty. */
export async function memoryText() {
  const { memory } = state.view ?? (await firstView);
  const crops = memory.length ? await keptBlobs(memory.map(({ crop }) => crop)) : {};
  const examples = memory.filter(({ crop }) => crop in crops).map(({ tile, crop }) => ({ tile, crop: crops[crop] }));
  return examples.length ? JSON.stringify({ format: 1, examples }) : null;
}

/**
 * Reads a photo under today's rules, and changes nothing.
 * @type {(photo: Blob, more?: object, onprogress?: (share: number) => void) => Promise<Seen>}
 */
export async function lookAt(photo, more = {}, onprogress = undefined) {
  const memory = await memoryText();
  return look(photo, { ...state.view?.setup, ...more }, memory, onprogress);
}

const newBlobId = () => `blob-${[...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;

/** Whose tiles the open hand is for. */
const purpose = () => `${state.view?.form.loser ?? null} ${state.view?.form.entry ?? null} ${state.view?.form.joins ?? false}`;

/**
 * @param {Blob} file
 * @param {Seen} [seen] its reading, if that is known already
 * @param {number | null} [entry] the past hand that it shows, if it is not the next
 */
export async function scorePhoto(file, seen, entry) {
  /** @type {typeof state.photo} */
  const photo = (state.photo = { share: 0, problem: null, retry: () => scorePhoto(file, seen, entry) });
  const meant = purpose();
  openTab("score");
  try {
    const { reading, crops, blobs } = seen ?? (await lookAt(file, {}, (share) => ((photo.share = share), redraw())));
    if (state.photo !== photo) return;
    const blob = newBlobId();
    haveBlobs(blobs);
    const isTaken = meant === purpose() && (await withNewTiles(() => step("photo", { reading, crops, blob, entry }, { blobs, anyRevision: true })));
    if (state.photo === photo) state.photo = null;
    redraw();
    // The total is shown first. The picture only helps to check it, so it may be left out if storage is full.
    await new Promise((later) => setTimeout(later, 30));
    const shown = isTaken && (await asBase64Jpeg(file, SHOWN_SIDE));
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
  /** @type {Lesson} */
  const { examples, blobs } = await look(file, { teach: codes.join("") }, null);
  const learnt = await edit("learn", { examples: examples.map(({ tile, crop }) => ({ tile, crop })) }, { blobs, anyRevision: true });
  return learnt && examples;
}
