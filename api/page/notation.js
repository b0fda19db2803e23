// Reads and writes the server's notation for hands.

const BRACKETS = { exposed: "[]", concealed_kong: "()" };

export const isDeclared = ({ kind }) => kind in BRACKETS;

export const codesIn = (text) =>
  [...text.matchAll(/x|(\d+)(\w)/g)].flatMap(([whole, ranks, suit]) => (ranks ? [...ranks].map((rank) => rank + suit) : whole));

export const declaredIn = (text) =>
  [...text.matchAll(/[[(].*?[\])]/g)].map(([meld]) => ({ kind: meld[0] === "[" ? "exposed" : "concealed_kong", tiles: codesIn(meld) }));

export function notation(groups) {
  const written = ({ kind, tiles }) => {
    const codes = tiles.map(({ code }) => code).join("");
    return codes && BRACKETS[kind] ? BRACKETS[kind][0] + codes + BRACKETS[kind][1] : codes;
  };
  return groups.map(written).join(" ");
}
