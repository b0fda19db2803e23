// How the hand's tiles lie in sets, and the other ways in which they may lie.
// Every layout holds the hand's own tile objects, so that a corrected tile changes in all of them.

import { declaredIn, isDeclared, notation } from "./notation.js";

/** @import { CodeGroup, Group, Grouping, Hand, Reading, Tile } from "./types.js" */

/** @param {Hand} hand */
export const tilesOf = (hand) => hand.groups.flatMap((group) => group.tiles);

/** @param {string[]} codes */
const sorted = (codes) => String([...codes].sort());

/**
 * Puts tiles into groups of codes. Tiles that are known to lie `together` stay so, where they fit a group.
 * @param {CodeGroup[]} groups
 * @param {Tile[]} tiles
 * @param {Tile[][]} together
 */
function filled(groups, tiles, together) {
  const spare = new Set(tiles);
  /** @type {(from: Tile[]) => (code: string) => Tile} */
  const take = (from) => (code) => {
    const tile = from.find((one) => spare.has(one) && one.code === code) ?? { code };
    spare.delete(tile);
    return tile;
  };
  /** @type {Map<CodeGroup, Tile[]>} */
  const whole = new Map();
  for (const group of [...groups.filter(isDeclared), ...groups.filter((one) => !isDeclared(one))]) {
    /** @param {Tile[]} set */
    const fits = (set) => set.every((one) => spare.has(one)) && sorted(set.map(({ code }) => code)) === sorted(group.tiles);
    const set = together.find(fits);
    if (set) whole.set(group, group.tiles.map(take(set)));
  }
  return groups.map((group) => ({ kind: group.kind, tiles: whole.get(group) ?? group.tiles.map(take(tiles)) }));
}

/**
 * Lays the hand's own tiles into the server's groups, so that each keeps its place in the photo.
 * @param {Hand} hand
 * @param {Grouping} grouping
 */
export function regroup(hand, { groups, declarable }) {
  const together = [...hand.layouts.flat(), ...hand.groups].map(({ tiles }) => tiles);
  hand.groups = filled(groups, tilesOf(hand), together);
  hand.declarable = declarable;
}

/**
 * Gives the hand a photo's tiles and, if the photo leaves the melds open, each layout that it allows.
 * @param {Hand} hand
 * @param {Reading} reading
 * @param {Grouping} grouping
 */
export function layOut(hand, reading, { groups, declarable }) {
  const unclear = reading.doubts.find(({ kind }) => kind === "melds");
  const seen = reading.tiles.flatMap(({ tile, role }, place) => (role === "ignored" ? [] : { code: tile, seen: place }));
  // A reading lists tiles in the order in which they lie, so a meld's tiles are neighbours in it.
  const apart = seen.filter((one) => reading.tiles[one.seen].role === "meld" || unclear?.tiles.includes(one.seen));
  const neighbours = apart.flatMap((_, start) => [3, 4].map((size) => apart.slice(start, start + size)));
  hand.groups = filled(groups, seen, neighbours);
  hand.declarable = declarable;
  const together = [...hand.groups.filter(isDeclared).map(({ tiles }) => tiles), ...neighbours];
  const layouts = unclear ? [reading.hand, ...unclear.alternatives] : [];
  hand.layouts = layouts.map((layout) => filled(declaredIn(layout), tilesOf(hand), together));
}

/** @param {Group} set */
export const isWhole = ({ kind, tiles }) => tiles.length >= (kind === "concealed_kong" ? 4 : 3);

/** @param {Tile} tile */
const isBonus = ({ code }) => code.endsWith("f");

/**
 * Drops what can no longer be in a set from the layouts.
 * @param {Hand} hand
 */
export function pruneLayouts(hand) {
  const tiles = tilesOf(hand).filter((one) => !isBonus(one));
  for (const set of hand.layouts.flat()) set.tiles = set.tiles.filter((one) => tiles.includes(one));
}

/**
 * To remove a tile and add another is to change it, so the new one takes the old one's place in each layout.
 * @param {Hand} hand
 * @param {Tile} added
 */
export function fillGaps(hand, added) {
  if (isBonus(added)) return;
  for (const sets of hand.layouts) sets.find((set) => !isWhole(set) && isWhole({ ...set, tiles: [...set.tiles, added] }))?.tiles.push(added);
}

/**
 * The hand in notation, once for each way in which it may lie.
 * @param {Hand} hand
 */
export function writtenLayouts(hand) {
  /** @param {Group[]} layout */
  const written = (layout) => {
    const sets = layout.filter(isWhole);
    const rest = tilesOf(hand).filter((one) => !sets.some(({ tiles }) => tiles.includes(one)));
    return notation([{ kind: "loose", tiles: rest }, ...sets]);
  };
  return hand.layouts.length ? hand.layouts.map(written) : [notation(hand.groups)];
}
