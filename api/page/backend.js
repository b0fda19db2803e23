// Every call to the server. A failure is thrown as `{code, message}`. The static site replaces this one file.

import { shrunk } from "./pictures.js";

const TIMEOUT_MS = 15_000;
const UPLOAD_TIMEOUT_MS = 120_000;
const UPLOAD_SIDE = 1600;

/** Whether nothing leaves the phone. */
export const isLocal = false;

/**
 * @param {string} path
 * @param {string | FormData} body
 * @param {(share: number) => void} [onprogress]
 * @returns {Promise<string>}
 */
function post(path, body, onprogress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `page/${path}`);
    request.timeout = body instanceof FormData ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS;
    if (typeof body === "string") request.setRequestHeader("Content-Type", "application/json");
    if (onprogress) request.upload.onprogress = (event) => onprogress(event.loaded / event.total);
    request.onloadend = () => {
      const isOurs = request.getResponseHeader("Content-Type") === "application/json";
      if (isOurs && request.status === 200) resolve(request.responseText);
      else reject(isOurs && request.responseText.startsWith('{"code"') ? JSON.parse(request.responseText) : { code: "offline" });
    };
    request.send(body);
  });
}

/** @param {string} request */
export const answer = (request) => post("answer", request);

/**
 * @param {Blob} photo
 * @param {object} setup
 * @param {string | null} memory
 * @param {(share: number) => void} [onprogress]
 * @returns {Promise<any>}
 */
export async function look(photo, setup, memory, onprogress) {
  const form = new FormData();
  // The server reads more formats than a browser does.
  form.set("photo", (await shrunk(photo, UPLOAD_SIDE)) ?? photo, "photo");
  form.set("setup", JSON.stringify(setup));
  if (memory) form.set("memory", new Blob([memory]), "memory");
  return JSON.parse(await post("look", form, onprogress));
}
