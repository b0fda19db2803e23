// The history of a game, and the sheets that add to it or change it.

import { step } from "../actions.js";
import { button, h, hint, row } from "../dom.js";
import { NUMBER, choices, field, form, input, message, select, submit, typed } from "../fields.js";
import { closeIfDone, openSheet } from "../sheet.js";
import { openTab, redraw, state } from "../state.js";
import { strip } from "../tiles.js";
import { codesIn, t, worth } from "../words.js";
import { changesLine } from "./people.js";

/** @import { Entry, Game, Who } from "../types.js" */

const WINDS = ["east", "south", "west", "north"];
const NEWCOMER = -1;

/** @param {Entry} entry */
const isHand = ({ kind }) => kind !== "adjustment" && kind !== "seats";

/** @type {(game: Game, entry: Entry) => string} */
export function described({ players }, { kind, who, source, liable, seated }) {
  const name = (/** @type {number | null} */ person) => players[person ?? 0].name;
  if (kind === "seats") return `${t("kind.seats")}: ${seated.map(name).join(t("comma"))}`;
  if (kind !== "win") return t(`kind.${kind}`) + (who === null ? "" : `: ${name(who)}`);
  const won = typeof source === "number" ? t("wonFrom", name(who), name(source)) : t(source ? "wonDrawn" : "won", name(who));
  return typeof liable === "number" ? `${won} · ${t("isLiable", name(liable))}` : won;
}

/** @param {Entry} entry */
const numbered = (entry) => isHand(entry) && `${entry.number}. ${t("roundOf", t(entry.round))} · `;

/** @type {(game: Game, isOpenable: boolean) => HTMLElement} */
export function historyList(game, isOpenable) {
  /** @type {(entry: Entry, place: number) => HTMLElement} */
  const listed = (entry, place) => {
    const content = [
      h("span", { class: "spread" }, h("span", {}, numbered(entry), described(game, entry)), entry.total != null && h("b", {}, worth(entry.total, entry.unit))),
      changesLine(game, entry.changes),
    ];
    return h("li", { "data-part": place }, isOpenable ? button(`entry-${place}`, () => entrySheet(place), {}, content) : content);
  };
  return h("ol", { class: "history", "data-testid": "history" }, game.entries.map(listed).reverse());
}

/** @param {number} place */
function entrySheet(place) {
  openSheet(({ game }) => {
    const entry = game?.entries[place];
    if (!game || !entry) return null;
    const correct = async () => (await step("correct", { entry: place })) && openTab("score");
    const isFalse = entry.kind === "false_win";
    return {
      title: [numbered(entry), described(game, entry)],
      body: [
        entry.total != null && h("p", {}, h("b", {}, worth(entry.total, entry.unit)), ` · ${t("dealerWas", game.players[entry.seated[0]].name)}`),
        entry.hand && h("div", { class: "sheet-hand" }, entry.hand.split(" ").map((part) => strip(codesIn(part)))),
        changesLine(game, entry.changes),
        row(isHand(entry) && button("correct", isFalse ? () => falseWinSheet(place) : correct, {}, t("correct")),
          isFalse && button("not-false", correct, {}, t("wasNotFalse")),
          entry.kind !== "seats" && button("amounts", () => adjustSheet(place), {}, t("changeAmounts")),
          button("delete", () => closeIfDone(step("delete", { entry: place })), {}, t("delete"))),
        message("entry"),
      ],
    };
  });
}

/** @param {number | null} entry whose amounts to change, or none for a new adjustment */
export function adjustSheet(entry) {
  openSheet(({ game }) => {
    if (!game) return null;
    const usual = game.players.map((_, person) => (entry === null ? "" : game.entries[entry]?.changes[person] || ""));
    const texts = () => usual.map((amount, person) => typed(`amount-${person}`, amount));
    /** @type {(player: Game["players"][0], person: number) => HTMLElement} */
    const amount = ({ name }, person) => {
      const key = `amount-${person}`;
      // A phone's keypad for numbers may have no minus sign.
      const flip = () => (state.drafts.set(key, texts()[person].replace(/^\s*([-−]?)\+?/, (_, minus) => (minus ? "" : "-"))), redraw());
      return field(h("bdi", {}, name), input(key, usual[person], {}, { ...NUMBER, placeholder: 0 }), key,
        button(`sign-${person}`, flip, { "aria-label": t("flipSign", name) }, "±"));
    };
    return {
      title: t(entry === null ? "adjust" : "changeAmounts"),
      isForm: true,
      body: form("amounts", () => closeIfDone(step("adjust", { amounts: texts(), entry })),
        hint(t("adjustHint")), game.players.map(amount), message("amounts"), submit("save", t(entry === null ? "record" : "saveChange"))),
    };
  });
}

/** @param {number} [place] of the entry to correct, if it is not open */
export function falseWinSheet(place) {
  /** @type {Who | null | undefined} */
  let chosen;
  openSheet(({ game, form: facts, is_unrecorded }) => {
    if (!game) return null;
    const past = game.entries.at(place ?? facts.entry ?? Infinity);
    const [offender, penalty] = past?.kind === "false_win" ? [past.who, past.penalty] : [null, game.penalty];
    const person = chosen === undefined ? offender : chosen;
    const options = game.players.map(({ name }, value) => ({ value, label: name })).filter(({ value }) => (past ?? game).seated.includes(value));
    const record = async () => {
      if (person === null) return (state.problems.set("offender", { code: "no_offender" }), redraw());
      if (await step("false_win", { person, amount: typed("penalty", penalty), entry: place })) openTab("game");
    };
    return {
      title: [t("kind.false_win"), past && ` · ${t("correcting", past.number)}`],
      isForm: true,
      body: form("false-win", record,
        choices("offender", t("ask.offender"), options, person, (value) => ((chosen = value), state.problems.delete("offender"), redraw()), { look: "even" }),
        field(t("penalty"), input("penalty", penalty, {}, NUMBER)), !past && is_unrecorded && h("p", { class: "verdict" }, t("dropsHand")),
        submit("save", past ? t("saveCorrection", past.number) : t("record"))),
    };
  });
}

export function seatsSheet() {
  const seated = [...(state.view?.game?.seated ?? [])];
  /** @type {(wind: number, person: number) => void} */
  const seat = (wind, person) => {
    if (person !== NEWCOMER && seated.includes(person)) seated[seated.indexOf(person)] = seated[wind];
    seated[wind] = person;
    redraw();
  };
  openSheet(({ game }) => {
    if (!game) return null;
    const options = [...game.players.map(({ name }, value) => ({ value, label: name })), { value: NEWCOMER, label: t("newcomer") }];
    const save = () => closeIfDone(step("change_seats", { seated: seated.map((person, wind) => (person === NEWCOMER ? typed(`newcomer-${wind}`) : person)) }));
    /** @type {(name: string, wind: number) => HTMLElement[]} */
    const place = (name, wind) => [
      field(wind ? t(name) : `${t(name)} · ${t("dealer")}`, select(`seat-${wind}`, options, seated[wind], (person) => seat(wind, person))),
      ...(seated[wind] === NEWCOMER ? [field(t("newcomersName"), input(`newcomer-${wind}`, ""))] : []),
    ];
    return { title: t("changeSeats"), isForm: true, body: form("seats", save, hint(t("seatsHint")), WINDS.map(place), message("seats"), submit("save", t("saveChange"))) };
  });
}

export function renameSheet() {
  openSheet(({ game }) => {
    if (!game) return null;
    const save = () => closeIfDone(step("rename", { names: game.players.map(({ name }, person) => typed(`name-${person}`, name)) }));
    return {
      title: t("rename"),
      isForm: true,
      body: form("names", save, hint(t("renameHint")),
        game.players.map(({ name, wind }, person) => field(t(wind ?? "away"), input(`name-${person}`, name))), submit("save", t("saveChange"))),
    };
  });
}
