// The sheet on which a tile is picked.

import { button, element, h, redraw } from "./dom.js";
import { takes } from "./state.js";
import { SUITS, tileButton } from "./tiles.js";
import { t } from "./words.js";

/** @import { Sheet } from "./types.js" */

const sheet = /** @type {HTMLDialogElement} */ (element("sheet"));

/** @type {(() => Sheet) | null} */
let content = null;

sheet.addEventListener("click", (event) => event.target === sheet && sheet.close());

export const closeSheet = () => sheet.close();

/**
 * `describe` is called at each redraw.
 * @param {() => Sheet} describe
 */
export function openSheet(describe) {
  content = describe;
  sheet.showModal();
  drawSheet();
  sheet.querySelector("button")?.focus();
}

export function drawSheet() {
  if (!sheet.open || !content) return;
  const { title, above, onpick, playingOnly } = content();
  const suits = playingOnly || !takes("flowers") ? SUITS.slice(0, 4) : SUITS;
  redraw(
    sheet,
    h("div", { class: "spread" }, h("h2", { id: "sheet-title" }, title), button("done", closeSheet, { class: "primary" }, t("done"))),
    above,
    h(
      "div",
      { class: "keypads" },
      suits.map((codes) => h("div", { class: "keypad" }, codes.map((code) => tileButton(`pick-${code}`, code, () => onpick(code))))),
    ),
  );
}
