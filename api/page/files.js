// Saves and loads everything as one file, and exports a game.

import { step } from "./actions.js";
import { h } from "./dom.js";
import { redraw, state } from "./state.js";
import { blobsNamedIn, kept, keptBlobs } from "./store.js";
import { t, worth } from "./words.js";

/** @import { Entry, Game, Problem } from "./types.js" */

const MOST_BYTES = 50_000_000;
const MOST_DOCUMENT = 3_000_000;

/** @type {(name: string, type: string, text: string) => void} */
function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Problem} problem */
function refuse(problem) {
  state.problems.set("load", problem);
  redraw();
}

export async function saveEverything() {
  try {
    const document = { ...JSON.parse((await kept())?.document ?? "{}"), undo: [], redo: [] };
    const blobs = await keptBlobs(blobsNamedIn(JSON.stringify(document)));
    download(`sikwu-${new Date().toLocaleDateString("sv")}.json`, "application/json", JSON.stringify({ sikwu: "everything", document, blobs }));
  } catch (error) {
    refuse(/** @type {Problem} */ (error));
  }
}

/** @param {File} file */
export async function loadEverything(file) {
  const saved = file.size <= MOST_BYTES && (await file.text().then(JSON.parse).catch(() => null));
  if (saved?.sikwu !== "everything" || !saved.document || JSON.stringify(saved.document).length > MOST_DOCUMENT) return refuse({ code: "not_our_file" });
  if (await step("load", { document: saved.document }, { blobs: saved.blobs, anyRevision: true })) state.notice = { key: "loaded" };
  redraw();
}

/** @param {Game} game */
export function exportCsv({ players, entries }) {
  // A spreadsheet takes these openings for a formula, a number or a date, unless an apostrophe leads.
  const text = (/** @type {string} */ value) => `"${/^[\s=+\-@\d.'＝＋－＠]|^(true|false)$/i.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
  // Only a game from format 1 can have changed system. Its totals carry their units, so they cannot be summed.
  const isMixed = new Set(entries.flatMap(({ unit }) => unit ?? [])).size > 1;
  /** @param {Entry} entry */
  const line = ({ kind, number, round, seated, who, hand, total, unit, changes }) => [
    kind === "adjustment" || kind === "seats" ? "" : number,
    t(round),
    text(players[seated[0]].name),
    kind === "win" && who !== null ? text(players[who].name) : "",
    kind === "win" ? (hand ?? "") : t(`kind.${kind}`),
    total == null ? "" : isMixed ? `"${worth(total, unit)}"` : total,
    ...players.map((_, person) => changes[person] ?? 0),
  ];
  const headings = ["#", ...["round", "dealer", "winner", "hand", "total"].map((key) => t(`csv.${key}`)), ...players.map(({ name }) => name)];
  const sums = ["", "", "", "", "", t("balance"), ...players.map(({ balance }) => balance)];
  download("sikwu-game.csv", "text/csv", `\ufeff${[headings.map(text), ...entries.map(line), sums].map((row) => `${row.join(",")}\r\n`).join("")}`);
}
