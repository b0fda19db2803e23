// The Game tab.

import { showPastGame, step } from "../actions.js";
import { button, card, h, hint, row } from "../dom.js";
import { field, form, input, submit, typed } from "../fields.js";
import { exportCsv } from "../files.js";
import { closeIfDone, openSheet } from "../sheet.js";
import { openTab } from "../state.js";
import { date, local, number, signed, t, worth } from "../words.js";
import { adjustSheet, falseWinSheet, historyList, renameSheet, seatsSheet } from "./entries.js";
import { quickCard } from "./facts.js";
import { hostNotice } from "./host.js";
import { pastHandLine, tableLine } from "./people.js";
import { line, resultBar } from "./result.js";

/** @import { Game, PastGame, View } from "../types.js" */

const WINDS = ["east", "south", "west", "north"];

/** @param {View} view */
function newGameForm({ game, rules }) {
  const usual = WINDS.map((_, wind) => game?.players[game.seated[wind]].name);
  const start = async () => {
    const names = usual.map((name, wind) => typed(`name-${wind}`, name));
    if (await step("start", { names, now: new Date().toISOString() })) openTab("game");
  };
  const system = rules.systems.find(({ id }) => id === rules.system);
  return form("new-game", start, hint(t("gameHint", system && local(system.name))),
    WINDS.map((wind, place) => field(t(wind), input(`name-${place}`, usual[place]))), submit("start", t("start")));
}

/** @param {Game} game */
function balances({ players, seated, is_over }) {
  /** @type {(player: Game["players"][0], person: number) => HTMLElement} */
  const listed = ({ name, wind, balance }, person) =>
    h("li", { class: person === seated[0] && !is_over ? "dealer" : null }, h("bdi", {}, name),
      h("b", { class: `balance ${balance < 0 ? "loss" : "gain"}` }, signed(balance)),
      !is_over && h("small", {}, wind ? t(wind) : t("away"), person === seated[0] && ` · ${t("dealer")}`));
  return h("ul", { class: "balances", "data-testid": "balances" }, players.map(listed));
}

/** @type {(game: Game, transfer: Game["transfers"][0]) => string} */
const pays = ({ players }, { payer, payee }) => t("pays", players[payer].name, players[payee].name);

/** @param {Game} game */
const transfers = (game) =>
  game.transfers.length
    ? h("ul", { class: "lines", "data-testid": "transfers" }, game.transfers.map((one) => line(pays(game, one), number(one.amount))))
    : h("p", {}, t("allSquare"));

/** @param {Game} game */
function shareSheet(game) {
  const text = [
    ["食糊 sikwu", game.started && date(game.started), local(game.system), t("handsPlayed", game.hands)].filter(Boolean).join(" · "),
    ...game.players.toSorted((one, other) => other.balance - one.balance).map(({ name, balance }) => `${name} ${signed(balance)}`),
    "",
    ...(game.transfers.length ? game.transfers.map((one) => `${pays(game, one)} ${number(one.amount)}`) : [t("allSquare")]),
  ].join("\n");
  // The clipboard's own interface needs HTTPS, which a laptop on the same Wi-Fi lacks.
  const copy = () => (document.querySelector("textarea")?.select(), document.execCommand("copy"));
  openSheet(() => ({
    title: t("summary"),
    body: [
      h("textarea", { readonly: true, rows: text.split("\n").length + 1, "aria-label": t("summary"), "data-testid": "summary" }, text),
      row("share" in navigator && button("send", () => navigator.share({ text }).catch(() => {}), {}, t("share")), button("copy", copy, {}, t("copy"))),
    ],
  }));
}

/** @param {Game} game */
const exports = (game) => [button("share", () => shareSheet(game), {}, t("share")), button("export", () => exportCsv(game), {}, t("export"))];

/** @param {PastGame} past */
async function pastGameSheet({ blob }) {
  const reply = await showPastGame(blob);
  const game = reply?.shown;
  openSheet(() => ({
    title: game ? `${date(game.started)} · ${local(game.system)}` : t("error.damaged_game"),
    body: [
      game && [balances(game), transfers(game)],
      row(game && [exports(game), button("reopen", () => closeIfDone(step("reopen_game", { blob }, { needs: [blob] })), {}, t("reopen"))],
        button("delete", () => closeIfDone(step("delete_game", { blob })), {}, t("delete"))),
      game && historyList(game, false),
    ],
  }));
}

/** @param {View} view */
function pastCard({ past }) {
  /** @type {(game: PastGame, place: number) => HTMLElement} */
  const listed = (game, place) =>
    h("li", {}, button(`past-${place}`, () => pastGameSheet(game), {}, date(game.started), h("small", {}, game.names.join(t("comma")))));
  return past.length > 0 && card("past", t("pastGames"), h("ul", { class: "history", "data-testid": "past" }, past.map(listed).reverse()));
}

/**
 * Asks first, if the action would drop a hand that is not recorded.
 * @type {(view: View, action: "draw" | "end") => unknown}
 */
function unlessUnrecorded({ is_unrecorded }, action) {
  const act = async () => (await step(action, { drops_hand: is_unrecorded })) && (is_unrecorded || action === "end") && openTab("game");
  if (!is_unrecorded) return act();
  // Another hand may wait behind a correction, and is asked about in its turn.
  const leavePast = async () => {
    const reply = await step("go_back");
    if (reply) unlessUnrecorded(reply.view, action);
  };
  return openSheet(({ form: facts, result }) => ({
    title: t("error.unrecorded"),
    isForm: true,
    body: [
      h("p", {}, pastHandLine(facts) || (result.total !== null && worth(result.total, result.unit))),
      row(button("to-unrecorded", () => openTab("score"), { class: "primary" }, t("toHand")), button("drop-hand", pastHandLine(facts) ? leavePast : act, {}, t(`dropFor.${action}`))),
    ],
  }));
}

/**
 * Stands in for the next hand while a past one is open.
 * @param {View} view
 */
function pastHandCard({ form: facts }) {
  const past = pastHandLine(facts);
  return past && h("section", { class: "card warning", "data-part": "past-hand", "data-testid": "past-hand" }, h("h2", {}, "✎ ", past), h("p", {}, t("notSaved")),
    row(button("score-hand", () => openTab("score"), { class: "primary" }, t("toHand")), button("back", () => step("go_back"), {}, t("cancel"))));
}

/** @param {View} view */
function nextHand(view) {
  const { hand, form: facts } = view;
  if (pastHandLine(facts)) return null;
  if (hand.tiles.length || facts.loser !== null) {
    return card("open", null, h("p", {}, t("handIsOpen")), row(button("score-hand", () => openTab("score"), { class: "primary" }, t("toHand")),
      facts.loser === null && button("no-tiles", () => step("new_hand"), {}, t("withoutTiles"))));
  }
  return h("div", { class: "quick", "data-part": "quick" }, quickCard(view), "total" in facts.facts && resultBar(view));
}

/** @param {View} view */
export function gameScreen(view) {
  const { game, form: facts } = view;
  if (!game) return [hostNotice(view), card("new", t("newGame"), newGameForm(view)), pastCard(view)];
  const isLive = facts.loser === null && facts.entry === null && !facts.joins;
  const another = game.may_share_discard && isLive &&
    button("another-winner", async () => (await step("another_winner")) && openTab("score"), {}, t("anotherWinner"));
  const newGame = () => openSheet((now) => ({ title: t("newGame"), isForm: true, body: newGameForm(now) }));
  return [
    hostNotice(view),
    card("table", h("span", { "data-testid": "table" }, tableLine(game)), balances(game), another && row(another)),
    pastHandCard(view),
    game.is_over
      ? card("over", t("settleUp"), transfers(game), row(button("new-game", newGame, { class: "primary" }, t("newGame")), button("play-on", () => step("play_on"), {}, t("playOn")), exports(game)))
      : nextHand(view),
    card("events", null, h("div", { class: "row even" },
      !game.is_over && isLive && [button("draw", () => unlessUnrecorded(view, "draw"), {}, t("recordDraw")), button("false-win", () => falseWinSheet(), {}, t("kind.false_win"))],
      button("adjust", () => adjustSheet(null), {}, t("adjust")),
      !game.is_over && button("seats", seatsSheet, {}, t("changeSeats")),
      button("rename", renameSheet, {}, t("rename")),
      !game.is_over && [exports(game), button("end", () => unlessUnrecorded(view, "end"), {}, t("endGame"))])),
    game.entries.length > 0 && card("history", t("history"), hint(t("historyHint")), historyList(game, true)),
    pastCard(view),
  ];
}
