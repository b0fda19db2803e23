// A game of four named players. The phone keeps the results, and the server works out the table from them.

import { call } from "./api.js";
import { button, card, field, h, inputOf } from "./dom.js";
import { kongsRows } from "./facts.js";
import { rescore } from "./scoring.js";
import { fail, newHand, option, save, state, system, takes } from "./state.js";
import { number, t } from "./words.js";

/** @import { Game, PlayedHand, Player, Problem, Recorded, Table } from "./types.js" */

const WINDS = ["east", "south", "west", "north"];
const names = ["", "", "", ""];
let waiting = false; // so that a double tap records one hand

/** @param {string} [seat] */
export const playerAt = (seat) => state.table?.players.find((player) => player.seat === seat);

/** @param {Game} game */
const tableOf = ({ players, results }) => call("table", { players, results: results.map(({ result }) => result) });

export async function loadTable() {
  state.table = state.game && (await tableOf(state.game));
}

/**
 * The game is stored only once the server has accepted it.
 * @param {Game | null} game
 */
async function play(game) {
  if (waiting) return;
  waiting = true;
  try {
    const table = game && (await tableOf(game));
    Object.assign(state, { game, table, hand: newHand(), winnersHand: null, tab: "game" });
    save("game");
    rescore();
    scrollTo(0, 0);
  } catch (error) {
    fail(error, /** @type {Problem} */ (error).code === "offline" && (() => play(game)));
  }
  waiting = false;
}

/** @param {Recorded[]} results */
const withResults = (results) => state.game && play({ ...state.game, results });

/** @param {Recorded} recorded */
const append = (recorded) => state.game && withResults([...state.game.results, recorded]);

export function record() {
  const { score, facts } = state.hand;
  const winner = playerAt(facts.seat)?.name;
  if (!score || !winner) return;
  append({ result: { winner, payments: score.payments }, rules: system().id, hand: score.hand, total: score.total, unit: score.unit });
}

function recordDraw() {
  const kongs = takes("kongs") ? (state.hand.facts.kongs ?? []).join(";") : "";
  append({ result: { winner: null, kongs, stake: option("stake") }, rules: system().id });
}

/**
 * @param {Game} game
 * @param {Table} table
 */
function exportCsv(game, table) {
  // A spreadsheet takes these openings for a formula, a number or a date, unless an apostrophe leads.
  const text = (/** @type {string} */ value) => `"${/^[\s=+\-@\d.'＝＋－＠]|^(true|false)$/i.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
  const headings = ["#", ...["round", "dealer", "winner", "hand", "total"].map((key) => t(`csv.${key}`)), ...game.players];
  const rows = table.history.map(({ round, dealer, winner, changes }, place) => {
    const { hand, total } = game.results[place];
    return [place + 1, t(round), text(dealer), winner ? text(winner) : "", hand ?? "", total ?? "", ...changes];
  });
  const sums = ["", "", "", "", "", t("balance"), ...table.players.map(({ balance }) => balance)];
  const csv = [headings.map(text), ...rows, sums].map((row) => `${row.join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob([`\ufeff${csv}`], { type: "text/csv" }));
  h("a", { href, download: "sikwu-game.csv" }).click();
}

function newGameCard() {
  /** @type {(seat: string, place: number) => HTMLElement} */
  const name = (seat, place) =>
    field(t(seat), h("input", { maxlength: 40, required: true, value: names[place], autocomplete: "off", "data-key": `name-${seat}`,
      oninput: (/** @type {Event} */ event) => (names[place] = inputOf(event).value) }));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    play({ players: names.map((one) => one.trim()), results: [] });
  };
  return card(t("newGame"), h("p", { class: "hint" }, t("gameHint")),
    h("form", { class: "stack", onsubmit }, WINDS.map(name), h("button", { class: "primary", "data-key": "start" }, t("start"))));
}

/** @param {Table} table */
export const tableLine = ({ round, dealer }) => t("tableLine", t(round), dealer);

/**
 * @param {Game} game
 * @param {Table} table
 */
function historyCard(game, { history }) {
  /** @type {(played: PlayedHand, place: number) => HTMLElement} */
  const row = ({ round, winner, changes }, place) => {
    const { total, unit } = game.results[place];
    const moves = changes.map((change, player) => change !== 0 && h("span", {}, h("bdi", {}, game.players[player]), ` ${number(change, "always")}`));
    return h("li", {}, h("div", { class: "spread" },
      h("span", {}, `${place + 1}. ${t("roundOf", t(round))} · `, h("bdi", {}, winner ?? t("drawn"))),
      winner && h("b", {}, t(`unit.${unit}`, total))), h("div", { class: "legend hint" }, moves));
  };
  return history.length > 0 && card(t("history"), h("ol", { class: "history", "data-testid": "history" }, history.map(row).reverse()));
}

export function gameView() {
  const { game, table } = state;
  if (!game || !table) return newGameCard();
  const { players, dealer } = table;
  const { results } = game;
  /** @param {Player} player */
  const player = ({ name, seat, balance }) =>
    h("li", {}, h("span", {}, h("bdi", {}, name), h("small", {}, t(seat), name === dealer && ` · ${t("dealer")}`)),
      h("b", { class: "balance" }, number(balance, "exceptZero")));
  return [
    card(tableLine(table), h("ul", { class: "lines", "data-testid": "balances" }, players.map(player)),
      button("score-hand", () => ((state.tab = "score"), state.changed()), { class: "primary wide" }, t("scoreHand"))),
    card(null, takes("kongs") && kongsRows(),
      h("div", { class: "row" },
        button("draw", recordDraw, {}, t("recordDraw")),
        button("undo", () => withResults(results.slice(0, -1)), { disabled: !results.length }, t("undo")),
        button("export", () => exportCsv(game, table), { disabled: !results.length }, t("export")),
        button("end", () => confirm(t("confirmEnd")) && play(null), {}, t("endGame")))),
    historyCard(game, table),
  ];
}
