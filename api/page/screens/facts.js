// Asks what the view says is still needed, and offers each system's own inputs.

import { edit, step } from "../actions.js";
import { button, card, h, hint, row } from "../dom.js";
import { WHOLE, choices, field, input, message } from "../fields.js";
import { closeSheet, openSheet } from "../sheet.js";
import { redraw } from "../state.js";
import { strip, tile } from "../tiles.js";
import { local, t, tileName, worth } from "../words.js";
import { changeTile, tileSlot } from "./keypad.js";
import { nameOf } from "./people.js";

/** @import { Choice, Form, Kong, View, Who } from "../types.js" */

const WINDS = ["east", "south", "west", "north"];

/** @type {(form: Form, but?: Who) => Choice<Who>[]} */
const people = (form, but) => form.players.filter(({ person }) => person !== but).map(({ person }) => ({ value: person, label: nameOf(form, person) }));

/**
 * The lowest total that an answer gives, where that is in question.
 * @type {(view: View, question: string, answer: unknown) => string | undefined}
 */
function noted({ form, result }, question, answer) {
  const total = form.answers[question]?.[String(answer)];
  return total === undefined ? undefined : worth(total, result.unit);
}

/** @type {(view: View, fact: keyof Form["facts"], title: string, options: Choice<unknown>[], look?: string) => HTMLElement} */
const factRow = ({ form, result }, fact, title, options, look) =>
  choices(fact, title, options, form.facts[fact], (value) => edit("set_fact", { fact, value }), { asked: result.needs.includes(fact), look });

/** @param {View} view */
function winnerRow(view) {
  const { players, in_game, joins, entry, facts, fellow_winners } = view.form;
  const barred = [...fellow_winners, joins && entry === null && facts.source];
  const options = players.filter(({ person }) => !barred.includes(person)).map(({ person, wind, name }) =>
    ({ value: person, label: name ?? t(wind), note: in_game ? undefined : noted(view, "seat", wind) }));
  return factRow(view, "winner", t(in_game ? "ask.winner" : "ask.seat"), options, "even");
}

/** @param {View} view */
function sourceRow(view) {
  const { form } = view;
  if (form.joins && form.entry === null) return hint(t("sameDiscard", nameOf(form, form.facts.source ?? "discarder")));
  if (form.fellow_winners.length) {
    const others = people(form, form.facts.winner).filter(({ value }) => !form.fellow_winners.includes(Number(value)));
    return [factRow(view, "source", t("ask.discarder"), others, "even"), hint(t("sharedDiscard", form.fellow_winners.map((who) => nameOf(form, who)).join(t("comma"))))];
  }
  const drawn = { value: "wall", label: t("selfDraw"), note: noted(view, "self_draw", true) };
  if (!form.in_game) return factRow(view, "source", t("ask.self_draw"), [drawn, { value: "discard", label: t("onDiscard"), note: noted(view, "self_draw", false) }], "even");
  // The winner's own place becomes the self-draw, so that each name stays under the same name above.
  const options = people(form).map((one) => (one.value === form.facts.winner ? drawn : one));
  const isOrphan = form.facts.source === "wall" && !options.includes(drawn);
  return factRow(view, "source", t("ask.from"), isOrphan ? [...options, drawn] : options, "even");
}

/** @param {View} view */
const roundRow = (view) => factRow(view, "round", t("ask.round"), WINDS.map((value) => ({ value, label: t(value), note: noted(view, "round", value) })), "even");

/** @param {View} view */
function winningTileRow(view) {
  const options = view.form.held.map((value) => ({ value, label: tile(value), note: noted(view, "winning_tile", value) }));
  return factRow(view, "winning_tile", `★ ${t("ask.winning_tile")}`, options);
}

/** @param {View} view */
function liableRow(view) {
  const { form } = view;
  const options = form.in_game ? people(form, form.facts.winner) : [{ value: "someone", label: t("someoneLiable") }];
  return form.allows_liable && factRow(view, "liable", t("ask.liable"), options, "even");
}

/** @param {View} view */
export function flowersRow(view) {
  const { form, result } = view;
  const options = [true, false].map((value) => ({ value, label: t(value ? "yes" : "no"), note: noted(view, "flowers", value) }));
  return choices("flowers", t("ask.flowers"), options, form.flowers, (value) => edit("set_option", { system: form.system, option: "flowers", value }),
    { asked: result.needs.includes("flowers"), look: "even" });
}

/** @param {View} view */
function feedRows({ form }) {
  const options = [...people(form, form.facts.winner), { value: "added", label: t("addedToPung") }];
  return form.facts.winner !== undefined && form.unfed_kongs.map((code) =>
    choices(`feed-${code}`, [strip([code, code, code, code]), " ", t("ask.feed")], options, form.facts.feeds?.[code],
      (feed) => edit("set_feed", { code, feed }), { asked: form.facts.feeds?.[code] === undefined, look: "even" }));
}

/** @param {View} view */
function eventsRow({ form }) {
  /** @param {Form["events"][0]} event */
  const event = ({ id, name }) => {
    const isOn = form.facts.events?.includes(id) ?? false;
    return button(id, () => edit("set_event", { event: id, on: !isOn }), { "aria-pressed": isOn }, local(name));
  };
  return form.events.length > 0 && h("fieldset", { class: "choices", "data-part": "events" }, h("legend", {}, t("events")), row(form.events.map(event)));
}

/** @param {View} view */
export function questionsCard(view) {
  const { form, result, hand } = view;
  const isWanted = (/** @type {string} */ fact) => result.needs.includes(fact) || fact in form.facts;
  const back = hand.tiles.find(({ code }) => code === "x");
  const rows = [
    form.asks_hidden_kong && back && h("div", { class: "asked", "data-part": "hidden" }, button("hidden-kong", () => changeTile(back.id), {}, t("ask.hidden"))),
    form.loser === null && [
      (form.in_game || isWanted("winner")) && winnerRow(view),
      (form.in_game || isWanted("source")) && sourceRow(view),
      !form.in_game && (isWanted("round") || (form.takes.includes("losers") && result.wins)) && roundRow(view),
      feedRows(view),
      result.needs.includes("liable") && liableRow(view),
      result.needs.includes("winning_tile") && winningTileRow(view),
    ],
    result.needs.includes("flowers") && flowersRow(view),
  ];
  return rows.flat(2).some(Boolean) && card("questions", null, rows);
}

/** @param {View} view */
export function moreCard(view) {
  const { needs } = view.result;
  return card("more", null, !needs.includes("winning_tile") && winningTileRow(view), eventsRow(view), !needs.includes("liable") && liableRow(view));
}

/** @type {(form: Form, kong: Kong) => string} */
const kongText = (form, { player, feed }) =>
  typeof feed === "number" ? t("kong.claimed", nameOf(form, player), nameOf(form, feed)) : t(`kong.${feed}`, nameOf(form, player));

function kongSheet() {
  /** @type {Who | null} */
  let player = null;
  openSheet(({ form }) => {
    const feeds = [{ value: "concealed", label: t("concealed_kong") }, { value: "added", label: t("addedToPung") }, ...people(form, player ?? undefined)];
    return {
      title: t("noteKong"),
      isForm: true,
      body: [
        choices("kong-player", t("ask.kongPlayer"), people(form), player, (value) => ((player = value), redraw()), { look: "even" }),
        player !== null && choices("kong-feed", t("ask.kongKind"), feeds, null, (feed) => (closeSheet(), edit("note_kong", { kong: { player, feed } }))),
      ],
    };
  });
}

/** @param {View} view */
function guangdongRows({ form, hand }) {
  const { horses = [], kongs = [], joker_indicator: indicator } = form.facts;
  /** @param {number} place */
  const horse = (place) => tileSlot(`horse-${place}`, t("horses"), horses[place], (code) => edit("set_horse", { place, code }));
  return [
    !("total" in form.facts) && h("div", { class: "spread", "data-part": "joker" }, h("span", {}, t("indicator"), form.joker && h("small", {}, t("jokerIs", tileName(form.joker)))),
      tileSlot("indicator", t("indicator"), indicator, (value) => edit("set_fact", { fact: "joker_indicator", value }))),
    h("div", { class: "spread", "data-part": "horses" }, t("horses"), row(horse(0), horse(1))),
    h("div", { class: "spread", "data-part": "kongs" }, h("span", {}, t("kongs"), hand.tiles.length > 0 && h("small", {}, t("kongsHint"))), button("note-kong", kongSheet, {}, t("add"))),
    kongs.map((kong, place) => h("div", { class: "spread" }, kongText(form, kong), button(`kong-${place}`, () => step("drop_kong", { place }), {}, t("remove")))),
    message("kongs"),
  ];
}

/** @param {View} view */
export const guangdongCard = (view) => card("guangdong", null, guangdongRows(view));

/** @param {View} view */
function loserRows({ form, result }) {
  /** @param {Choice<Who>} loser */
  const points = ({ value: person, label }) =>
    field(label, input(`loser-${person}`, form.facts.losers?.[person], { live: true, save: (text) => edit("type_loser", { person, text }) }, WHOLE), undefined,
      button(`loser-tiles-${person}`, async () => (await step("score_loser", { person })) && scrollTo(0, 0), {}, t("scoreTiles")));
  return form.takes.includes("losers") && form.facts.winner !== undefined && !result.is_waiting &&
    h("fieldset", { class: `choices ${result.needs.includes("losers") ? "asked" : ""} plain`, "data-part": "losers" },
      h("legend", {}, t("losers")), people(form, form.facts.winner).map(points));
}

/** @param {View} view */
export function losersCard(view) {
  const rows = loserRows(view);
  return rows && card("losers", null, rows);
}

/**
 * A hand with no tiles: who won, from whom, and how much.
 * @param {View} view
 * @param {string | false} [heading]
 */
export function quickCard(view, heading) {
  const { form, result } = view;
  const title = t(`ask.total.${result.unit}`);
  const totals = form.totals.map((total) => ({ value: String(total), label: String(total) }));
  const typedTotal = input("total", form.facts.total, { live: true, save: (text) => edit("type_total", { text }) }, WHOLE);
  const isSet = "liable" in form.facts || "events" in form.facts;
  const rare = [eventsRow(view), liableRow(view)];
  return card("quick", heading,
    winnerRow(view),
    !form.takes.includes("losers") && sourceRow(view),
    totals.length > 0 && choices("fan", title, totals, form.facts.total, (value) => edit("set_fact", { fact: "total", value }), { asked: result.needs.includes("total"), look: "numbers" }),
    form.types_total ? field(totals.length ? t("otherTotal") : title, typedTotal) : message("total"),
    loserRows(view),
    form.takes.includes("horses") && guangdongRows(view),
    rare.some(Boolean) && (isSet ? rare : h("details", { "data-part": "rare" }, h("summary", { "data-key": "rare" }, t("rare")), rare)));
}
