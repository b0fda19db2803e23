// Sends the camera's frames to Python, which decides everything about them.
// Finding is quick and reading is slow, so each has its own loop, and the boxes never wait for a reading.

import { look } from "../backend.js";
import { lookAt } from "../photos.js";
import { grabber } from "./camera.js";

const AIM_SIDE = 512;
const READ_SIDE = 1280;
const LEAST_GAP_MS = 66; // more frames would only cost battery
const RETRY_MS = 1000;

/** @import { Seen } from "../types.js" */
/** @typedef {{boxes: number[][], hint: string, read: boolean}} Aim */
/** @typedef {{earlier: unknown, agreed: number, seen: Seen | null}} Read */

/**
 * @param {HTMLVideoElement} video
 * @param {AbortSignal} signal
 * @param {object} on
 * @param {(aim: Aim) => void} on.aim
 * @param {(share: number) => void} on.agreed
 * @param {(picture: Blob, seen: Seen) => void} on.sure
 * @param {(failure: any) => void} on.failure
 */
export function watch(video, signal, on) {
  const [small, large] = [grabber(video, AIM_SIDE), grabber(video, READ_SIDE)];
  let isWorthReading = false;
  /** @type {unknown} */
  let earlier = [];

  /** @param {() => Promise<void>} step */
  async function repeat(step) {
    while (!signal.aborted) {
      const gap = pause(LEAST_GAP_MS);
      try {
        await step();
      } catch (failure) {
        if (!signal.aborted) on.failure(failure);
        earlier = [];
        await pause(RETRY_MS);
      }
      await gap;
    }
  }

  repeat(async () => {
    /** @type {Aim} */
    const aim = await look(await small(), { viewfinder: "aim" }, null);
    isWorthReading = aim.read;
    if (!signal.aborted) on.aim(aim);
  });

  repeat(async () => {
    if (!isWorthReading) {
      earlier = [];
      return on.agreed(0);
    }
    const picture = await large();
    const read = /** @type {Read} */ (/** @type {unknown} */ (await lookAt(picture, { viewfinder: "read", earlier })));
    if (signal.aborted) return;
    earlier = read.earlier;
    on.agreed(read.agreed);
    if (read.seen) on.sure(picture, read.seen);
  });
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
