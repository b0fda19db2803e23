// Reads and writes the server's notation for hands.

/** @import { CodeGroup, Group } from "./types.js" */

/** @type {Record<string, string>} */
const BRACKETS = { exposed: "[]", concealed_kong: "()" };

/** @param {{ kind: string }} group */
export const isDeclared = ({ kind }) => kind in BRACKETS;

/** @param {string} text */
export const codesIn = (text) =>
  [...text.matchAll(/x|(\d+)(\w)/g)].flatMap(([whole, ranks, suit]) => (ranks ? [...ranks].map((rank) => rank + suit) : whole));

/** @type {(text: string) => CodeGroup[]} */
export const declaredIn = (text) =>
  [...text.matchAll(/[[(].*?[\])]/g)].map(([meld]) => ({ kind: meld[0] === "[" ? "exposed" : "concealed_kong", tiles: codesIn(meld) }));

/** @param {Group[]} groups */
export function notation(groups) {
  /** @param {Group} group */
  const written = ({ kind, tiles }) => {
    const codes = tiles.map(({ code }) => code).join("");
    return codes && BRACKETS[kind] ? BRACKETS[kind][0] + codes + BRACKETS[kind][1] : codes;
  };
  return groups.map(written).join(" ");
}
