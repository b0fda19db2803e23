// The sheets that add to a game, or change it.

import { step } from "../actions.js";
import { button, h, hint } from "../dom.js";
import { NUMBER, choices, field, form, input, message, select, submit, typed } from "../fields.js";
import { icon } from "../icons.js";
import { closeIfDone, closeSheet, openSheet } from "../sheet.js";
import { openTab, redraw, refuse, state } from "../state.js";
import { number, t, worth } from "../words.js";
import { controlsIn, drawControl } from "./controls.js";
import { MOST_RULES, described, endWarning, handStrip, isHand, paidFor, patternName, staleWarning, totalOf } from "./history.js";
import { changedRules } from "./host.js";
import { WINDS, change, changesLine, dealName, nameIn, nameOf, pastEntry } from "./people.js";
import { rosterRow } from "./players.js";

/** @import { Child, Entry, GameView, Move, Player, View } from "../types.js" */

const NEWCOMER = "-1";
const SAME_DRAW_MS = 60_000; // no hand is played out this quickly

/**
 * Changes the game. If that would move later hands, it first shows how, and asks.
 * @type {(act: (confirmed: boolean) => Promise<unknown>, done?: () => unknown) => Promise<unknown>}
 */
export async function confirmingMoves(act, done = () => openTab("game")) {
  if (await act(false)) return done();
  const moves = state.problems.get("moves")?.moves;
  /** @type {(game: GameView, move: Move) => HTMLElement} */
  const listed = (game, move) =>
    h("li", {}, h("span", { class: "spread" }, h("b", {}, t("handNumber", move.number)),
      move.totals.map((both) => h("b", { class: "tag" }, both.map((total) => worth(total, game.entries[game.entries.length - 1].unit)).join(" → ")))),
    move.cause && hint(t(`moved.${move.cause}`, nameIn(game, move.dealer))),
    h("div", {}, h("small", {}, t("was")), changesLine(game, move.before)),
    staleWarning(move) || h("div", {}, h("small", {}, t("becomes")), changesLine(game, move.after)), endWarning(move));
  return moves && openSheet(({ game }) => game && {
    title: t("error.moves"),
    isForm: true,
    body: [
      h("ol", { class: "history", "data-testid": "moves" }, moves.map((move) => listed(game, move))),
      button("confirm", async () => (await act(true)) && done(), { class: "primary" }, t("applyAll")),
    ],
  });
}

/** @param {Entry} entry */
export function entrySheet(entry) {
  const { event, win, kind } = entry;
  const correct = async () => (await step("correct", { event, win })) && openTab("score");
  const remove = () => confirmingMoves((confirmed) => step("delete", { event, win, confirmed }), closeSheet);
  openSheet(({ game }) => game && {
    title: [described(game, entry), isHand(entry) && h("small", {}, [t("handNumber", entry.number), dealName(entry), t("dealerWas", nameIn(game, entry.seated[0]))].join(" · "))],
    body: [
      entry.total !== null && h("div", { class: "card felt past-win" }, h("b", { class: "numeral" }, totalOf(entry)), entry.hand && handStrip(entry.hand)),
      entry.patterns.length > 0 && h("ul", { class: "lines" }, entry.patterns.map((one) => h("li", {}, h("span", {}, patternName(one)), h("b", {}, worth(one.value, one.unit))))),
      paidFor(game, entry),
      changesLine(game, entry.changes),
      staleWarning(entry),
      entry.differences.length > MOST_RULES && changedRules(entry.differences),
      entry.is_set_by_hand && hint(t("byHand")),
      h("div", { class: "tools" },
        isHand(entry) && button("correct", kind === "false_win" ? () => falseWinSheet(entry) : correct, {}, icon("pencil"), t("correct")),
        kind === "false_win" && button("not-false", correct, {}, icon("swap"), t("wasNotFalse")),
        (isHand(entry) || kind === "adjustment") && button("amounts", () => adjustSheet(entry), {}, icon("adjust"), t("changeAmounts")),
        button("delete", remove, {}, icon("bin"), t("delete"))),
    ],
  });
}

/** @param {Entry} [entry] whose amounts to change, or none for a new adjustment */
export function adjustSheet(entry) {
  openSheet(({ game }) => {
    if (!game) return null;
    const usual = game.players.map(({ id }) => entry?.changes[id] ?? "");
    const texts = () => usual.map((amount, place) => typed(`amount-${place}`, amount));
    const save = (amounts = texts()) => confirmingMoves((confirmed) => step("adjust", { amounts, event: entry?.event, win: entry?.win, confirmed }), closeSheet);
    /** @type {(player: Player, place: number) => HTMLElement} */
    const amount = ({ name }, place) => {
      const key = `amount-${place}`;
      // A phone's keypad for numbers may have no minus sign.
      const flip = () => (state.drafts.set(key, texts()[place].replace(/^\s*([-−]?)\+?/, (_, minus) => (minus ? "" : "-"))), redraw());
      return field(h("bdi", {}, name), input(key, usual[place], {}, { ...NUMBER, placeholder: 0 }), key,
        button(`sign-${place}`, flip, { "aria-label": t("flipSign", name) }, "±"));
    };
    return {
      title: t(entry ? "changeAmounts" : "adjust"),
      isForm: true,
      body: form("amounts", save, hint(t("adjustHint", number(entry?.from_pot ?? 0))), game.players.map(amount), message("amounts"), submit("save", t(entry ? "saveChange" : "record"))),
    };
  });
}

/**
 * Asks first for a draw's own facts, if the system has any, or if the last entry may be this same draw.
 * @param {View} view
 */
export function recordDraw(view) {
  const record = () => confirmingMoves((confirmed) => step("draw", { drops_hand: view.is_unrecorded, confirmed }));
  const last = view.game?.entries.at(-1);
  const isRepeat = !view.form.event && last?.kind === "draw" && Math.abs(Date.now() - Date.parse(last.time)) < SAME_DRAW_MS;
  if (!isRepeat && !controlsIn(view, "draw").length) return record();
  return openSheet((now) => ({
    title: t("kind.draw"),
    isForm: true,
    body: [
      now.form.controls.map((one) => one.part === "deal" && one.kind === "players" && drawControl(one, now)),
      controlsIn(now, "draw"),
      h("p", { class: "changes", "data-testid": "if-drawn" }, now.result.if_drawn.map(({ who, amount }) => change(nameOf(now.form, who), amount))),
      isRepeat && h("p", { class: "verdict" }, t("justDrawn", last.number)),
      button("save", record, { class: "primary" }, t(isRepeat ? "drawAgain" : "record")),
    ],
  }));
}

/** @param {Entry} [entry] to correct, if it is not open */
export function falseWinSheet(entry) {
  /** @type {string | null | undefined} */
  let chosen;
  openSheet((view) => {
    const { game, form: facts, is_unrecorded } = view;
    if (!game) return null;
    const past = entry ?? pastEntry(view);
    const person = chosen === undefined ? (past?.kind === "false_win" ? past.who : null) : chosen;
    const options = game.players.map(({ id, name }, key) => ({ value: id, key, label: name })).filter(({ value }) => (past ?? game).seated.includes(value));
    const record = (amount = typed("penalty", past?.penalty)) => {
      if (person === null) return refuse("offender", { code: "no_offender" });
      return confirmingMoves((confirmed) => step("false_win", { person, amount, event: entry?.event, confirmed }));
    };
    const usual = { ...NUMBER, placeholder: entry ? null : facts.penalties?.join(" / ") };
    return {
      title: [t("kind.false_win"), past && ` · ${t("correcting", past.number)}`],
      isForm: true,
      body: form("false-win", record,
        choices("offender", t("ask.offender"), options, person, (value) => ((chosen = value), state.problems.delete("offender"), redraw()), { look: "even" }),
        field([t("penalty"), facts.penalties && h("small", {}, t("byTheRules"))], input("penalty", past?.penalty, {}, usual)), !past && is_unrecorded && h("p", { class: "verdict" }, t("dropsHand")),
        submit("save", past ? t("saveCorrection", past.number) : t("record"))),
    };
  });
}

export function seatsSheet() {
  const seated = [...(state.view?.game?.seated ?? [])];
  /** @type {(wind: number, person: string) => void} */
  const seat = (wind, person) => {
    if (person !== NEWCOMER && seated.includes(person)) seated[seated.indexOf(person)] = seated[wind];
    seated[wind] = person;
    redraw();
  };
  openSheet(({ game }) => {
    if (!game) return null;
    const options = [...game.players.map(({ id, name }, key) => ({ value: id, key, label: name })), { value: NEWCOMER, label: t("newcomer") }];
    const save = () => closeIfDone(step("change_seats", { seated: seated.map((person, wind) => (person === NEWCOMER ? typed(`newcomer-${wind}`) : person)) }));
    /** @type {(person: string, wind: number) => Child} */
    const place = (person, wind) => [
      field(wind ? t(WINDS[wind]) : `${t("east")} · ${t("dealer")}`, select(`seat-${wind}`, options, person, (other) => seat(wind, other))),
      person === NEWCOMER && [
        field(t("newcomersName"), input(`newcomer-${wind}`, "")),
        rosterRow([typed(`newcomer-${wind}`)], (name) => (state.drafts.set(`newcomer-${wind}`, name), redraw()), game.players.map(({ name }) => name)),
      ],
    ];
    return { title: t("changeSeats"), isForm: true, body: form("seats", save, hint(t("seatsHint")), seated.map(place), message("seats"), submit("save", t("saveChange"))) };
  });
}

export function renameSheet() {
  openSheet(({ game }) => {
    if (!game) return null;
    const save = () => closeIfDone(step("rename", { names: game.players.map(({ name }, place) => typed(`name-${place}`, name)) }));
    return {
      title: t("rename"),
      isForm: true,
      body: form("names", save, hint(t("renameHint")),
        game.players.map(({ name, wind }, place) => field(t(wind ?? "away"), input(`name-${place}`, name))), submit("save", t("saveChange"))),
    };
  });
}
