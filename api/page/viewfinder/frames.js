// Sends the camera's frames to Python, which decides everything about them.
// Finding is quick and reading is slow, so they have separate loops, and the boxes never wait for a reading.

import { look } from "../backend.js";
import { lookAt } from "../photos.js";
import { grabber } from "./camera.js";

const AIM_SIDE = 512;
const READ_SIDE = 1280;
const LEAST_GAP_MS = 160; // for each loop; more frames would only cost battery
const EAGER_READINGS = 4;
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

  let [sent, shown] = [0, 0];
  async function find() {
    const frame = ++sent;
    /** @type {Aim} */
    const aim = await look(await small(), { viewfinder: "aim" }, null);
    if (signal.aborted || frame < shown) return;
    [shown, isWorthReading] = [frame, aim.read];
    on.aim(aim);
  }

  // Two take turns, so that one frame is prepared while the other is in the finder.
  repeat(find);
  pause(LEAST_GAP_MS / 2).then(() => repeat(find));

  let unsure = 0; // readings in a row
  repeat(async () => {
    if (!isWorthReading) {
      [earlier, unsure] = [[], 0];
      return on.agreed(0);
    }
    const [started, picture] = [performance.now(), await large()];
    const read = /** @type {Read} */ (/** @type {unknown} */ (await lookAt(picture, { viewfinder: "read", earlier })));
    if (signal.aborted) return;
    earlier = read.earlier;
    on.agreed(read.agreed);
    if (read.seen) on.sure(picture, read.seen);
    // A doubt that lasts needs the player to move, and for that the boxes matter more than the readings.
    unsure = read.agreed ? 0 : unsure + 1;
    if (unsure > EAGER_READINGS) await pause(performance.now() - started);
  });
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
