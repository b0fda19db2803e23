// The sheets on which tiles are entered, changed or picked.

import { edit } from "../actions.js";
import { crop } from "../blobs.js";
import { button, h, row } from "../dom.js";
import { choices, message } from "../fields.js";
import { icon } from "../icons.js";
import { closeSheet, leaveSheet, openDetour, openSheet } from "../sheet.js";
import { openTab, redraw, state } from "../state.js";
import { strip, tileButton } from "../tiles.js";
import { t, tileName, tileNames } from "../words.js";
import { askWhoseTiles, isCorrecting } from "./correction.js";
import { codesOf, describedTile, handRow, runsOf, tileWith } from "./hand.js";
import { pastHandLine } from "./people.js";

/** @import { Actions, Declarable, HandView, Properties } from "../types.js" */

/** @type {Actions["add_tile"]["shape"][]} */
const SHAPES = ["chow", "pung", "kong", "concealed_kong"];
const NEIGHBOURS = 2; // on each side of the tile that is being changed

/** A row for each suit, and one for flowers or red fives. @type {(faces: string[], onpick: (code: string) => unknown, properties?: Properties) => HTMLElement} */
const keypad = (faces, onpick, properties = {}) =>
  h("div", { class: "keypad", "data-part": "keypad" }, [..."mpszf"].map((suit) => faces.filter((code) => (code[0] === "0" ? "f" : code[1]) === suit)).map((codes) =>
    codes.length > 0 && h("div", {}, codes.map((code) => tileButton(`pick-${code}`, code, () => onpick(code), properties)))));

/** @param {string | null} [event] the past hand that they are for, if not the next */
export async function enterTiles(event) {
  if (!event && isCorrecting()) return askWhoseTiles(enterTiles);
  state.photo = null;
  openTab("score");
  addTiles();
  // Tiles may be tapped at once. But if the old hand stays, they must not join it.
  if (!(await edit("new_hand", { event }))) closeSheet();
}

export function addTiles() {
  /** @type {Actions["add_tile"]["shape"] | null} */
  let shape = null;
  /** @param {string} code */
  const add = (code) => {
    edit("add_tile", { code, shape: shape ?? "tile" }, { follows: true });
    shape = null;
  };
  /** @param {string[]} codes */
  const completion = (codes) =>
    button(`complete-${codes.join("")}`, () => ((shape = null), codes.forEach(add)), { "aria-label": `${t("add")}: ${tileNames(codes)}` }, icon("add"), strip(codes));
  openSheet(({ hand, form }) => ({
    title: t("addTiles", hand.size, hand.winning_size),
    body: [
      form.event && h("p", { class: "verdict" }, "✎ ", pastHandLine(form)),
      message("keypad"),
      h("div", { class: "felt tray entered", "data-testid": "entered" }, handRow(hand)),
      h("div", { class: "completions", "data-part": "completions" }, hand.completions.map(completion),
        button("take-back", () => edit("take_back", {}, { follows: true }), { "aria-label": t("takeBack"), "data-repeats": true }, icon("erase"))),
      keypad(form.faces, add, { "data-repeats": !shape }),
      choices("shape", t(`tapFor.${shape ?? "tile"}`), SHAPES.filter((one) => one !== "chow" || form.claims_chows).map((value) => ({ value, label: t(`shape.${value}`) })),
        shape, (value) => ((shape = value), redraw()), { look: "tight shapes" }),
    ],
  }));
}

/**
 * The hand's tiles are small, so a tap that lands on a neighbour is put right here.
 * @type {(hand: HandView, id: number, choose: (id: number) => unknown) => HTMLElement}
 */
function magnified(hand, id, choose) {
  const ids = runsOf(hand).flatMap(({ tiles }) => tiles);
  const first = Math.max(Math.min(ids.indexOf(id) - NEIGHBOURS, ids.length - 2 * NEIGHBOURS - 1), 0);
  return h("div", { class: "felt tray magnified", "data-part": "magnified" }, ids.slice(first, first + 2 * NEIGHBOURS + 1).map((near) => tileWith(hand, near)).map((one) =>
    tileButton(`near-${one.id}`, one.code, () => choose(one.id), { "aria-current": one.id === id, "aria-label": describedTile(one) })));
}

/** @param {number} id */
export function changeTile(id) {
  /** @type {typeof edit} */
  const choose = (name, fields) => (closeSheet(), edit(name, fields));
  const set = (/** @type {string} */ code) => choose("set_tile", { tile: id, code });
  openSheet(({ hand, form }) => {
    const one = hand.tiles.find((other) => other.id === id);
    if (!one) return null;
    /** @param {Declarable} found */
    const declare = ({ tiles: ids, kind }) =>
      button(`declare-${codesOf(hand, ids).join("")}-${kind}`, () => choose("declare", { ids, kind }), { class: "set" },
        strip(codesOf(hand, ids)), h("small", {}, t(`make.${kind}`)));
    const own = hand.groups.filter(({ kind, tiles }) => kind !== "held" && tiles.includes(id)).flatMap(({ tiles, kinds }) => kinds.map((kind) => ({ tiles, kind })));
    return {
      title: t(one.readable && one.code !== "x" ? "changeTile" : "whichTile"),
      isForm: true,
      body: [
        magnified(hand, id, (near) => ((id = near), redraw())),
        h("div", { class: "spread small-crops" },
          row(crop(one.crop, t("cropOf")), one.rivals.map((code) => tileButton(`likely-${code}`, code, () => set(code))),
            [...own, ...one.sets].map(declare)),
          button("remove", () => choose("remove_tile", { tile: id }), {}, t("remove"))),
        keypad(form.faces, set),
      ],
    };
  });
}

/**
 * A place for one tile that is not in the hand, such as an indicator.
 * @type {(key: string, title: string, code: string | undefined, onpick: (code: string | null) => unknown) => HTMLElement}
 */
export function tileSlot(key, title, code, onpick) {
  const open = () => {
    const pick = (/** @type {string | null} */ value) => (leaveSheet(), onpick(value));
    openDetour(({ form }) => ({
      title,
      isForm: true,
      body: [code && row(button("remove", () => pick(null), {}, t("remove"))), keypad(form.faces.filter((face) => face[0] !== "0" && face[1] !== "f"), pick)],
    }));
  };
  const label = { "aria-label": code ? `${title}: ${tileName(code)}` : title };
  return code ? tileButton(key, code, open, label) : button(key, open, { class: "add", ...label }, "+");
}
