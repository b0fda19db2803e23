// The photo, with what was made of each thing in it.

import { card, h, svg } from "./dom.js";
import { doubtedPlaces } from "./hand.js";
import { state } from "./state.js";
import { t } from "./words.js";

/** @import { ReadTile } from "./types.js" */

// Each role has its own sign and line as well as its colour.
const SIGNS = { concealed: "", meld: "▲", bonus: "✿", ignored: "×" };

export function photoCard() {
  const { photo, reading } = state.hand;
  if (!photo && !reading) return null;
  if (!reading) return card(null, h("img", { class: "photo", src: photo, alt: t("photo") }));
  const { width, height, tiles } = reading;
  const doubted = doubtedPlaces();
  const size = Math.max(width, height) / 26;
  /** @type {(tile: ReadTile, place: number) => Element} */
  const mark = ({ box: [x, y, right, bottom], role }, place) =>
    svg("g", { class: `mark ${role}` },
      svg("rect", { x, y, width: right - x, height: bottom - y }),
      svg("text", { x: (x + right) / 2, y: y - size / 6, "font-size": size }, doubted.includes(place) ? "?" : SIGNS[role]));
  /** @param {[string, string]} entry */
  const key = ([role, sign]) =>
    h("span", {},
      svg("svg", { viewBox: "0 0 20 20", class: `mark ${role}`, "aria-hidden": true }, svg("rect", { x: 2, y: 2, width: 16, height: 16 })),
      `${sign} ${t(`role.${role}`)}`);
  return card(
    null,
    svg("svg", { viewBox: `0 0 ${width} ${height}`, class: "photo", role: "img", "aria-label": t("photo"), "data-testid": "photo" },
      photo && svg("image", { href: photo, width, height }), tiles.map(mark)),
    h("p", { class: "legend hint" }, Object.entries(SIGNS).map(key)),
  );
}
