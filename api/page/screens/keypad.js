// The sheets on which tiles are entered, changed or picked.

import { edit, withNewTiles } from "../actions.js";
import { crop } from "../blobs.js";
import { button, h, row } from "../dom.js";
import { choices, message } from "../fields.js";
import { closeSheet, openSheet } from "../sheet.js";
import { openTab, redraw, state } from "../state.js";
import { SUITS, strip, tileButton } from "../tiles.js";
import { t, tileName, tileNames } from "../words.js";

/** @import { Properties, View } from "../types.js" */

const SHAPES = ["chow", "pung", "kong", "concealed_kong"];

/** @type {(hasFlowers: boolean, onpick: (code: string) => unknown, properties?: Properties) => HTMLElement} */
const keypad = (hasFlowers, onpick, properties = {}) =>
  h("div", { class: "keypads", "data-part": "keypad" }, SUITS.slice(0, hasFlowers ? 5 : 4).map((codes) =>
    h("div", { class: "keypad" }, codes.map((code) => tileButton(`pick-${code}`, code, () => onpick(code), properties)))));

/** @param {View} view */
const hasFlowers = ({ form }) => form.takes.includes("flowers");

/** @param {number | null} [entry] the past hand that they are for, if not the next */
export function enterTiles(entry) {
  state.photo = null;
  openTab("score");
  withNewTiles(() => edit("new_hand", { entry }));
  addTiles();
}

export function addTiles() {
  /** @type {string | null} */
  let shape = null;
  /** @param {string} code */
  const add = (code) => {
    edit("add_tile", { code, shape: shape ?? "tile" });
    shape = null;
  };
  openSheet((view) => {
    const { tiles, groups, size } = view.hand;
    const sets = groups.filter(({ kind }) => kind === "exposed" || kind === "concealed_kong");
    const inSets = new Set(sets.flatMap((set) => set.tiles));
    /** @param {typeof sets[0]} set */
    const faces = ({ kind, tiles: ids }) =>
      ids.map((id, place) => (kind === "concealed_kong" && place % 3 === 0 ? "x" : (tiles.find((one) => one.id === id)?.code ?? "x")));
    return {
      title: t("addTiles", size),
      body: [
        h("div", { class: "spread entered", "data-part": "entered" },
          h("div", { "data-testid": "entered" }, strip(tiles.filter(({ id }) => !inSets.has(id)).map(({ code }) => code)), sets.map((set) => strip(faces(set)))),
          button("take-back", () => edit("take_back"), { "aria-label": t("takeBack"), "data-repeats": true }, "⌫")),
        choices("shape", t(shape ? `tapFor.${shape}` : "tapFor.tile"), SHAPES.map((value) => ({ value, label: t(`shape.${value}`) })), shape,
          (value) => ((shape = value), redraw()), { look: "tight" }),
        view.form.entry !== null && h("p", { class: "verdict" }, "✎ ", t("correcting", view.form.number)),
        message("keypad"),
        keypad(hasFlowers(view), add, { "data-repeats": !shape }),
      ],
    };
  });
}

/** @param {number} id */
export function changeTile(id) {
  /** @type {(name: string, fields: object) => void} */
  const choose = (name, fields) => (closeSheet(), edit(name, fields));
  const set = (/** @type {string} */ code) => choose("set_tile", { tile: id, code });
  openSheet((view) => {
    const { tiles } = view.hand;
    const one = tiles.find((other) => other.id === id);
    if (!one) return null;
    /** @param {typeof one.sets[0]} found */
    const declare = ({ tiles: ids, kind }) => {
      const codes = ids.map((other) => tiles.find((held) => held.id === other)?.code ?? "x");
      return button(`declare-${codes.join("")}-${kind}`, () => choose("declare", { ids, kind }),
        { "aria-label": `${tileNames(codes)}: ${t(`make.${kind}`)}` }, strip(codes), h("small", {}, t(`make.${kind}`)));
    };
    return {
      title: one.readable && one.code !== "x" ? t("changeTile", tileName(one.code)) : t("whichTile"),
      isForm: true,
      body: [
        h("div", { class: "spread" },
          row(crop(one.crop, t("cropOf")), one.rivals.map((code) => tileButton(`likely-${code}`, code, () => set(code)))),
          button("remove", () => choose("remove_tile", { tile: id }), {}, t("remove"))),
        one.sets.length > 0 && row(one.sets.map(declare)),
        keypad(hasFlowers(view), set),
      ],
    };
  });
}

/**
 * A place for one tile that is not in the hand, such as a horse.
 * @type {(key: string, title: string, code: string | undefined, onpick: (code: string | null) => unknown) => HTMLElement}
 */
export function tileSlot(key, title, code, onpick) {
  const pick = (/** @type {string | null} */ value) => (closeSheet(), onpick(value));
  const open = () => openSheet(() => ({ title, isForm: true, body: [code && row(button("remove", () => pick(null), {}, t("remove"))), keypad(false, pick)] }));
  const label = { "aria-label": code ? `${title}: ${tileName(code)}` : title };
  return code ? tileButton(key, code, open, label) : button(key, open, { class: "add", ...label }, "+");
}
