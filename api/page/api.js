// Talks to the server. A failure is thrown as the API's own `{code, message}`.

/** @import { Replies } from "./types.js" */

const TIMEOUT_MS = 15_000;
const UPLOAD_TIMEOUT_MS = 120_000;

/**
 * @template {keyof Replies} Path
 * @param {Path} path
 * @param {object} [body]
 * @param {(share: number) => void} [onprogress]
 * @returns {Promise<Replies[Path]>}
 */
export function call(path, body, onprogress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const isForm = body instanceof FormData;
    request.open(body ? "POST" : "GET", `v1/${path}`);
    request.responseType = "json";
    request.timeout = isForm ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS;
    if (onprogress) request.upload.onprogress = (event) => onprogress(event.loaded / event.total);
    request.onloadend = () => {
      if (request.status === 200 && request.response) resolve(request.response);
      else reject(request.response?.code ? request.response : { code: "offline" });
    };
    if (body && !isForm) request.setRequestHeader("Content-Type", "application/json");
    request.send(isForm ? body : JSON.stringify(body));
  });
}
