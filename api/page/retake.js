// Which facts pass from one hand to the next.

import { tilesOf } from "./layouts.js";

/** @import { Facts, Hand } from "./types.js" */

const MOST_MISREAD = 2; // two deals all but never agree more closely than this

// These can be given before any tiles. The rest are about one winning hand.
const TABLE_FACTS = ["joker_indicator", "horses", "kongs"];
const LOSER_FACTS = ["seat", "round", "winner"];

/**
 * What still holds once a hand has no tiles.
 * @param {Facts} facts
 * @param {boolean} isLosers
 * @returns {Facts}
 */
export function lastingFacts(facts, isLosers) {
  const lasting = isLosers ? LOSER_FACTS : TABLE_FACTS;
  return Object.fromEntries(Object.entries(facts).filter(([name]) => lasting.includes(name)));
}

/**
 * Whether two hands have the same tiles or, if a photo of either left doubts, nearly the same.
 * @param {Hand} hand
 * @param {Hand} earlier
 */
export function isRetake(hand, earlier) {
  const unmatched = tilesOf(earlier).map(({ code }) => code);
  let added = 0;
  for (const { code } of tilesOf(hand)) {
    if (unmatched.includes(code)) unmatched.splice(unmatched.indexOf(code), 1);
    else added++;
  }
  const doubted = [hand, earlier].some(({ reading }) => reading?.doubts.some(({ kind }) => kind !== "melds"));
  return Math.max(added, unmatched.length) <= (doubted ? MOST_MISREAD : 0);
}
