// What vision/image/browser.py calls. It works in Python's own memory, and gives the same pixels in any browser.

import { decode, JPEGEncoder } from "../../vendor/jpeg.mjs";

/**
 * Fills `target` by bilinear sampling. The matrix takes each of its pixels to a place in `source`, whose edges
 * repeat outwards.
 * @param {PyArray} source
 * @param {PyArray} target
 * @param {number[]} matrix two rows of three
 */
export function resample(source, target, ...matrix) {
  const [from, to] = [source.getBuffer(), target.getBuffer()];
  sample(from.data, from.shape[1], from.shape[0], to.data, to.shape[1], to.shape[0], matrix);
  from.release();
  to.release();
}

/**
 * @param {Uint8Array} from @param {number} width @param {number} height
 * @param {Uint8Array} to @param {number} columns @param {number} rows
 * @param {number[]} matrix
 */
function sample(from, width, height, to, columns, rows, [xx, xy, x0, yx, yy, y0]) {
  for (let row = 0, out = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      // In 1,024ths of a pixel, so that the rest is arithmetic on small integers.
      const x = Math.min(Math.max(((xx * column + xy * row + x0) * 1024 + 0.5) | 0, 0), (width - 1) << 10);
      const y = Math.min(Math.max(((yx * column + yy * row + y0) * 1024 + 0.5) | 0, 0), (height - 1) << 10);
      const across = x & 1023;
      const down = y & 1023;
      const right = across ? 3 : 0;
      const below = down ? width * 3 : 0;
      for (let at = ((y >> 10) * width + (x >> 10)) * 3, end = at + 3; at < end; at++) {
        const upper = from[at] * (1024 - across) + from[at + right] * across;
        const lower = from[at + below] * (1024 - across) + from[at + below + right] * across;
        to[out++] = (upper * (1024 - down) + lower * down + (1 << 19)) >> 20;
      }
    }
  }
}

// A canvas can do these only asynchronously, and with half the colour.
const encoder = new JPEGEncoder(); // making its tables takes longer than a crop

/** @param {PyArray} rgba @param {number} width @param {number} height @param {number} quality */
export function toJpeg(rgba, width, height, quality) {
  return encoder.encode({ data: copied(rgba), width, height }, quality);
}

/** @param {PyArray} jpeg @param {number} side */
export function fromJpeg(jpeg, side) {
  const limits = { maxResolutionInMP: (side * side + 1) / 1e6, tolerantDecoding: false };
  const image = decode(copied(jpeg), { useTArray: true, formatAsRGBA: false, ...limits });
  if (image.width !== side || image.height !== side) throw new RangeError(`${image.width} by ${image.height}`);
  return image.data;
}

/** @param {PyArray} array */
function copied(array) {
  const buffer = array.getBuffer();
  const bytes = buffer.data.slice();
  buffer.release();
  return bytes;
}
