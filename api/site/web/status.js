// Shows how the download stands, and lets an update in only while it can interrupt nothing.

import { button, h } from "../../page/dom.js";
import { mount } from "../../page/slots.js";
import { isHandOpen, onRedraw, redraw, state } from "../../page/state.js";
import { t } from "../../page/words.js";
import { applyUpdate, release } from "./release.js";
import "./words.js";

// Once the player has touched the page they may be typing, or away in the camera app, and a reload must be asked for.
let mayReload = true;
for (const name of ["pointerdown", "keydown", "change"]) addEventListener(name, () => (mayReload = false), true);

function isIdle() {
  return state.view !== null && !isHandOpen() && !document.querySelector("dialog[open]");
}

function updateIfIdle() {
  if (!mayReload || !isIdle()) return;
  if (release.isStale) {
    mayReload = false; // once is enough
    location.reload();
  } else if (release.hasUpdate && !release.isStarting) {
    applyUpdate(); // Chromium can stall a takeover while the old service worker has requests to answer
  }
}

function updateNow() {
  mayReload = true;
  updateIfIdle();
}

/** @param {number} bytes */
function megabytes(bytes) {
  return (bytes / 1e6).toFixed(1);
}

function download() {
  const { state, done = 0, total = 0 } = release.stored;
  if (state === "ready") return h("p", { class: "hint", "data-testid": "offline-ready" }, `✓ ${t("site.ready")}`);
  if (state === "checking") return null;
  if (state !== "loading") return h("p", { class: "hint", role: "status", "data-testid": `offline-${state}` }, t(`site.${state}`));
  return h(
    "p",
    { class: "hint", "data-testid": "offline-progress" },
    h("label", {}, `${t("site.loading")} `, h("progress", total ? { max: total, value: done } : {})),
    total ? ` ${t("site.progress", megabytes(done), megabytes(total))}` : null,
  );
}

mount("status", () => {
  const isOffered = (release.hasUpdate || release.isStale) && isIdle();
  return h("div", { class: "row" }, download(), isOffered ? button("update", updateNow, {}, t("site.update")) : null);
});
mount("settings", () => h("p", { class: "hint" }, h("a", { href: "licences.txt", target: "_blank" }, t("site.licences"))));

release.onchange = redraw;
onRedraw(updateIfIdle);
redraw();
