// Shrinks photos.

/** @type {WeakMap<Blob, Promise<HTMLImageElement | null>>} */
const decodings = new WeakMap(); // a photo is shrunk twice: to be read, and to be shown

/** @param {Blob} photo */
async function decoded(photo) {
  const image = new Image();
  image.src = URL.createObjectURL(photo);
  const found = await image.decode().then(() => image, () => null);
  URL.revokeObjectURL(image.src);
  return found;
}

/**
 * @param {Blob} photo
 * @param {number} side
 * @returns {Promise<HTMLCanvasElement | null>} null if the browser cannot decode it
 */
async function drawn(photo, side) {
  if (!decodings.has(photo)) decodings.set(photo, decoded(photo));
  const image = await decodings.get(photo);
  if (!image) return null;
  const scale = Math.min(side / Math.max(image.naturalWidth, image.naturalHeight), 1);
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.naturalWidth * scale, image.naturalHeight * scale].map((length) => Math.round(length) || 1);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(context, { fillStyle: "#fff", imageSmoothingQuality: "high" });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/**
 * @param {Blob} photo
 * @param {number} side
 * @returns {Promise<Blob | null>} the photo itself, if it is small enough
 */
export async function shrunk(photo, side) {
  const canvas = await drawn(photo, side);
  if (!canvas || Math.max(canvas.width, canvas.height) < side) return canvas && photo;
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85));
}

/** @type {(photo: Blob, side: number) => Promise<string | undefined>} */
export const asBase64Jpeg = async (photo, side) => (await drawn(photo, side))?.toDataURL("image/jpeg", 0.7).split(",")[1];
