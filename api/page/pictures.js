// Shrinks photos.

/**
 * @param {Blob} photo
 * @param {number} side
 * @returns {Promise<HTMLCanvasElement | null>} null if the browser cannot decode it
 */
async function drawn(photo, side) {
  // A bitmap can be freed at once. An <img> would stay in Chromium's cache, at 48 MB a photo.
  const image = await createImageBitmap(photo).catch(() => null);
  if (!image) return null;
  const scale = Math.min(side / Math.max(image.width, image.height), 1);
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.width * scale, image.height * scale].map((length) => Math.round(length) || 1);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(context, { fillStyle: "#fff", imageSmoothingQuality: "high" });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  image.close();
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
export async function asBase64Jpeg(photo, side) {
  const canvas = await drawn(photo, side);
  const address = canvas?.toDataURL("image/jpeg", 0.7);
  if (canvas) canvas.width = 0; // frees its pixels now
  return address?.split(",")[1];
}
