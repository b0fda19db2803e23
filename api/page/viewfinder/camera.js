// The rear camera: its stream, its torch, and its frames as JPEG files.

// A photo is read at about 1,000 pixels, so more would only slow every frame.
const WANTED = { facingMode: { ideal: "environment" }, width: { ideal: 1280 }, height: { ideal: 720 } };

/** False where asking would be pointless: on a plain LAN address, with no camera, or after a standing refusal. */
export async function mayHaveCamera() {
  if (!navigator.mediaDevices?.getUserMedia) return false;
  const devices = await navigator.mediaDevices.enumerateDevices();
  const permission = await navigator.permissions?.query({ name: "camera" }).catch(() => null);
  return devices.some((device) => device.kind === "videoinput") && permission?.state !== "denied";
}

/**
 * Shows the camera in `video` until `signal` aborts.
 * @param {HTMLVideoElement} video
 * @param {AbortSignal} signal
 */
export async function startCamera(video, signal) {
  const stream = await navigator.mediaDevices.getUserMedia({ video: WANTED, audio: false });
  const [track] = stream.getVideoTracks();
  if (signal.aborted) track.stop(); // the player left while the browser was asking
  signal.throwIfAborted();
  signal.addEventListener("abort", () => {
    track.stop();
    video.srcObject = null;
  });
  video.srcObject = stream;
  await video.play();
  return track;
}

/** @param {MediaStreamTrack} track */
export function hasTorch(track) {
  const { torch } = /** @type {{torch?: boolean | boolean[]}} */ (track.getCapabilities?.() ?? {});
  return [torch].flat().includes(true);
}

/** @param {MediaStreamTrack} track @param {boolean} torch */
export function setTorch(track, torch) {
  return track.applyConstraints({ ...WANTED, advanced: [/** @type {MediaTrackConstraintSet} */ ({ torch })] });
}

/**
 * Gives a function that takes the frame now showing, no longer than `longSide`.
 * @param {HTMLVideoElement} video
 * @param {number} longSide
 */
export function grabber(video, longSide) {
  const canvas = new OffscreenCanvas(1, 1);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  return () => {
    const scale = Math.min(longSide / Math.max(video.videoWidth, video.videoHeight), 1);
    const [width, height] = [Math.round(video.videoWidth * scale), Math.round(video.videoHeight * scale)];
    if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
    context.imageSmoothingQuality = "medium";
    context.drawImage(video, 0, 0, width, height);
    return canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
  };
}
