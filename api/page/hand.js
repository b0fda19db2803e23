// The hand as tiles that can be corrected, and the doubts about it.

import { button, card, h } from "./dom.js";
import { fillGaps, isWhole, tilesOf } from "./layouts.js";
import { lastingFacts } from "./retake.js";
import { edited } from "./scoring.js";
import { closeSheet, openSheet } from "./sheet.js";
import { state } from "./state.js";
import { tile, tileButton } from "./tiles.js";
import { t, tileName } from "./words.js";

/** @import { Doubt, Group, Tile } from "./types.js" */

const UNREADABLE = 0.2; // below this confidence, as under glare or a finger, a face is only a guess

/** @param {Group} group */
const isHeld = ({ kind }) => kind === "set" || kind === "loose";

/** @param {number} place */
const tileSeenAt = (place) => tilesOf(state.hand).find(({ seen }) => seen === place);

/** @type {(tile: Tile, places: number[]) => boolean} */
const isAmong = ({ seen }, places) => seen !== undefined && places.includes(seen);

/** @param {number} place */
const isUnchecked = (place) => !state.hand.checkedPlaces.has(place);

export function openDoubts() {
  const { reading, checked, layouts } = state.hand;
  /** @param {Doubt} doubt */
  const isOpen = ({ kind, tiles }) => {
    if (kind === "melds") return layouts.length > 0;
    return !checked && (kind !== "face" || !tiles.length || tiles.some(isUnchecked));
  };
  return reading?.doubts.filter(isOpen) ?? [];
}

/** @param {Doubt[]} doubts */
const placesOf = (doubts) => [...new Set(doubts.flatMap(({ tiles }) => tiles))].filter(isUnchecked).sort((a, b) => a - b);

/** The places in the reading of the tiles that the player should look at. */
export const doubtedPlaces = () => placesOf(openDoubts().filter(({ kind }) => kind !== "melds"));

/** @param {number} place */
const isUnreadable = (place) => (state.hand.reading?.tiles[place].confidence ?? 1) < UNREADABLE;

const unreadablePlaces = () => placesOf(openDoubts().filter(({ kind }) => kind === "face")).filter(isUnreadable);

/** @param {Tile[]} tiles */
function markChecked(tiles) {
  for (const { seen } of tiles) if (seen !== undefined) state.hand.checkedPlaces.add(seen);
}

/** @param {Tile} added */
function add(added) {
  if (!state.catalogue || tilesOf(state.hand).length >= state.catalogue.most_tiles) return;
  state.hand.groups.push({ kind: "loose", tiles: [added] });
  markChecked([added]);
  fillGaps(state.hand, added);
  edited();
}

/** @param {Tile} removed */
function remove(removed) {
  const { hand } = state;
  for (const group of hand.groups.filter(({ tiles }) => tiles.includes(removed))) {
    group.tiles = removed.code === "x" ? [] : group.tiles.filter((one) => one !== removed);
    if (!isWhole(group)) group.kind = "loose";
  }
  markChecked([removed]);
  if (!tilesOf(hand).length) Object.assign(hand, { facts: lastingFacts(hand.facts, Boolean(state.winnersHand)), losers: {}, layouts: [] });
  edited();
}

/** @param {string[]} codes */
function declare(codes) {
  /** @param {string} code */
  const take = (code) => {
    const tiles = state.hand.groups.find((group) => isHeld(group) && group.tiles.some((one) => one.code === code))?.tiles ?? [];
    return tiles.splice(tiles.findIndex((one) => one.code === code), 1);
  };
  state.hand.groups.push({ kind: "exposed", tiles: codes.flatMap(take) });
  state.hand.layouts = [];
  edited();
}

export function addTiles() {
  openSheet(() => {
    const tiles = tilesOf(state.hand);
    const undo = () => remove(tiles.reduce((last, one) => ((one.order ?? 0) >= (last.order ?? 0) ? one : last)));
    return {
      title: t("addTiles", tiles.length),
      above: h(
        "div",
        { class: "spread" },
        h("div", { class: "strip" }, tiles.map(({ code }) => tile(code))),
        button("take-back", undo, { disabled: !tiles.length, "aria-label": t("takeBack") }, "⌫"),
      ),
      onpick: (code) => add({ code, order: performance.now() }),
    };
  });
}

/** @param {Tile} changed */
function changeTile(changed) {
  const group = state.hand.groups.find(({ tiles }) => tiles.includes(changed));
  if (!group) return;
  /** @param {string} code */
  const onpick = (code) => {
    closeSheet();
    const all = group.kind === "concealed_kong" ? group.tiles : [changed];
    for (const one of all) one.code = code;
    markChecked(all);
    edited();
  };
  const seen = changed.seen === undefined ? undefined : state.hand.reading?.tiles[changed.seen];
  const likely = new Set([changed.code, ...(seen ? [seen, ...seen.alternatives] : []).map((one) => one.tile)]);
  const sets = isHeld(group) && !state.scoring ? state.hand.declarable.filter((codes) => codes.includes(changed.code)) : [];
  openSheet(() => ({
    title: isAmong(changed, unreadablePlaces()) ? t("whichTile") : t("changeTile", tileName(changed.code)),
    onpick,
    above: [
      h(
        "div",
        { class: "spread" },
        h("div", { class: "row", role: "group", "aria-label": t("likely") },
          [...likely].filter((code) => code !== "x").map((code) => tileButton(`likely-${code}`, code, () => onpick(code)))),
        button("remove", () => (closeSheet(), remove(changed)), {}, t("remove")),
      ),
      sets.length > 0 &&
        h("div", { class: "row" }, t("exposeAs"), sets.map((codes) =>
          button(`declare-${codes.join("")}`, () => (closeSheet(), declare(codes)), { class: "strip" }, codes.map(tile)))),
    ],
  }));
}

/** @param {Group} group */
function toggle(group) {
  const kong = group.tiles.length === 4;
  const next = group.kind !== "exposed" ? "exposed" : kong ? "concealed_kong" : "set";
  const flip = () => {
    group.kind = next;
    state.hand.layouts = [];
    edited();
  };
  const codes = group.tiles.map(({ code }) => code);
  const properties = { class: "toggle", disabled: codes[0] === "x", "aria-label": `${codes.map(tileName).join(", ")}: ${t(group.kind)}` };
  return button(`set-${codes.join("")}`, flip, properties, t(group.kind), " ⇄");
}

export function handCard() {
  const { groups, facts, score } = state.hand;
  const winning = groups.filter(isHeld).flatMap(({ tiles }) => tiles).findLast(({ code }) => code === facts.winning_tile);
  const [doubted, unreadable] = [doubtedPlaces(), unreadablePlaces()];
  /** @param {Tile} one */
  const drawn = (one) => {
    const isDoubted = isAmong(one, doubted);
    const marks = [isDoubted && ["?", "doubted"], one === winning && ["★", "winning"], one.code === score?.joker && ["✱", "joker"]]
      .filter((mark) => mark !== false);
    const label = [tileName(one.code), ...marks.map(([, name]) => t(name))].join(", ");
    const look = isAmong(one, unreadable) ? "doubted unreadable" : isDoubted ? "doubted" : "";
    const properties = { "aria-label": label, "data-tile": one.code, class: look };
    const badge = marks.length > 0 && h("b", { class: "badge" }, marks.map(([sign]) => sign));
    return tileButton(`tile-${tilesOf(state.hand).indexOf(one)}`, one.code, () => changeTile(one), properties, badge);
  };
  const loose = { kind: "loose", tiles: groups.filter(({ kind }) => kind === "loose").flatMap(({ tiles }) => tiles) };
  const ordered = [...groups.filter(({ kind }) => kind !== "loose" && kind !== "bonus"), loose, ...groups.filter(({ kind }) => kind === "bonus")];
  /** @param {Group} group */
  const shown = (group) =>
    h("div", { class: `group ${group.kind}` }, h("div", { class: "tiles" }, group.tiles.map(drawn)),
      group.kind !== "loose" && group.kind !== "bonus" && toggle(group));
  return card(
    null,
    h("div", { class: "groups", "data-testid": "hand", role: "group", "aria-label": t("hand") },
      ordered.filter(({ tiles }) => tiles.length).map(shown),
      button("add", addTiles, { class: "add", "aria-label": t("add") }, "+")),
    h("p", { class: "hint" }, t("tapToFix")),
  );
}

export function doubtsCard() {
  const doubts = openDoubts();
  const { reading } = state.hand;
  if (!reading || !doubts.length) return null;
  const unreadable = unreadablePlaces();
  /** @param {number} place */
  const about = (place) => {
    const [own, code] = [tileSeenAt(place), reading.tiles[place].tile];
    if (own) return tileButton(`doubt-${place}`, own.code, () => changeTile(own), { class: unreadable.includes(place) ? "unreadable" : "" });
    const label = { "aria-label": `${t("add")}: ${tileName(code)}` };
    return code !== "x" && tileButton(`doubt-${place}`, code, () => add({ code, seen: place }), label, h("b", { class: "badge" }, "+"));
  };
  /** @type {(kind: string, places?: number[]) => HTMLElement} */
  const line = (kind, places = []) => h("li", {}, t(`doubt.${kind}`), places.length > 0 && h("div", { class: "row" }, places.map(about)));
  /** @param {string} kind */
  const lines = (kind) => {
    if (kind !== "face" && kind !== "membership") return line(kind);
    const places = placesOf(doubts.filter((doubt) => doubt.kind === kind));
    if (kind === "membership" || !unreadable.length) return line(kind, places);
    const misread = places.filter((place) => !unreadable.includes(place));
    return [line("unreadable", unreadable), misread.length > 0 && line(kind, misread)];
  };
  const accept = () => ((state.hand.checked = true), state.changed());
  const acceptable = doubts.some(({ kind }) => kind !== "melds");
  const found = tilesOf(state.hand).length > 0;
  return h(
    "section",
    { class: "card warning", "data-testid": "doubts" },
    h("div", { class: "spread" }, h("h2", {}, "⚠ ", t(found ? "notSure" : "noHand")), found && acceptable && button("accept", accept, {}, t("looksRight"))),
    h("ul", {}, [...new Set(doubts.map(({ kind }) => kind))].map(lines)),
  );
}
