// One control for each kind of fact. The view says which facts there are, and what may be answered.

import { edit, step } from "../actions.js";
import { button, h, row } from "../dom.js";
import { WHOLE, choices, field, input, message } from "../fields.js";
import { leaveSheet, openDetour } from "../sheet.js";
import { openTab, redraw } from "../state.js";
import { strip, tile } from "../tiles.js";
import { codesIn, local, number, t, tileName, tileNames, worth } from "../words.js";
import { tileSlot } from "./keypad.js";
import { WINDS, nameOf } from "./people.js";

/** @import { Child, Choice, Control, Feed, Form, Offer, View } from "../types.js" */
/** @typedef {(control: Control, view: View) => Child} Draw */

/** @type {(form: Form, but?: string | null) => Choice<string>[]} */
export const people = (form, but) =>
  form.players.filter(({ person }) => person !== but).map(({ person, place }) => ({ value: person, key: place, label: nameOf(form, person) }));

/** @type {(control: Control, value: unknown) => unknown} */
const set = ({ fact }, value) => edit("set_fact", { fact, value });

/** @param {Control} control */
const title = ({ name, question, is_asked }) => local(is_asked && question ? question : name);

/** @type {(control: Control, view: View) => Choice<any>[]} */
function options({ kind, offers }, { form, result }) {
  /** @type {(offer: Offer) => Choice<any>} */
  const labelled = ({ value, name }) => {
    if (name) return { value, label: local(name) };
    if (kind === "tile") return { value, label: tile(value) };
    if (kind === "count") return { value, label: number(value) };
    if (kind === "wind") return { value, label: t(value) };
    return people(form).find((one) => one.value === value) ?? { value, label: t(value ? "yes" : "no") };
  };
  return offers.map((offer) => ({ ...labelled(offer), note: offer.total === null || kind === "tile" ? undefined : worth(offer.total, result.unit) }));
}

/** @type {Draw} */
function oneOf(control, view) {
  const { fact, kind, value, part, is_asked: asked } = control;
  return choices(fact, title(control), options(control, view), value, (chosen) => set(control, chosen),
    { asked, required: part === "table", look: { tile: "faces", player: "names" }[String(kind)] ?? "even" });
}

/** @type {Draw} */
function someOf(control, view) {
  const { fact, value, may_be_none, is_asked: asked } = control;
  const isNone = value?.length === 0;
  const none = may_be_none ? [{ value: "", key: "nobody", label: t("nobody") }] : [];
  /** @param {string | null} item */
  const flip = (item) => (item ? edit("tick", { fact, item, on: !value?.includes(item) }) : set(control, isNone ? null : []));
  return choices(fact, title(control), [...options(control, view), ...none], isNone ? [""] : (value ?? []), flip, { asked, look: control.kind === "players" ? "names" : "even" });
}

/** @type {(control: Control, note: Child, ...inputs: Child[]) => Child} */
function beside(control, note, ...inputs) {
  const { fact, is_asked } = control;
  return [
    h("div", { class: `spread ${is_asked ? "asked" : ""}`, "data-part": fact, "data-testid": is_asked && `question-${fact}` },
      h("span", {}, title(control), note && h("small", {}, note)), row(inputs)),
    message(fact),
  ];
}

/** @type {Draw} */
function stepper(control) {
  const { fact, name, value } = control;
  /** @type {(way: string, by: 1 | -1, label: string) => HTMLElement} */
  const add = (way, by, label) => button(`${fact}-${way}`, () => edit("count", { fact, by }), { "data-repeats": true, "aria-label": `${local(name)} ${label}` }, label);
  return beside(control, null, add("less", -1, "−1"), h("b", {}, number(value ?? 0)), add("more", 1, "+1"));
}

/** @type {Draw} */
const oneTile = (control, { form }) =>
  beside(control, control.value && control.part === "deal" && form.joker && t("jokerIs", tileName(form.joker)),
    tileSlot(control.fact, local(control.name), control.value ?? undefined, (code) => set(control, code)));

/** @type {Draw} */
function someTiles(control) {
  const { fact, name, most, seen, may_be_none, is_asked } = control;
  /** @type {string[]} */
  const codes = control.value ?? [];
  const isNone = control.value?.length === 0;
  const slots = Array.from({ length: Math.min(codes.length + 1, most) }, (_, place) =>
    tileSlot(`${fact}-${place}`, local(name), codes[place], (code) => edit("place_tile", { fact, place, code })));
  return beside(control, null,
    seen.length > 0 && button(`${fact}-seen`, () => set(control, seen.join("")), { "aria-label": `${t("asSeen")}: ${tileNames(seen)}` }, strip(seen), h("small", {}, t("asSeen"))),
    may_be_none && !codes.length && button(`${fact}-none`, () => set(control, isNone ? null : "none"), { "aria-pressed": isNone }, t("none")), slots,
    is_asked && codes.length > 0 && button(`${fact}-no-more`, () => edit("no_more_tiles", { fact }), {}, t("noMore")));
}

/** @param {string} fact */
function kongSheet(fact) {
  /** @type {string | null} */
  let player = null;
  openDetour(({ form }) => {
    const feeds = [{ value: "concealed", label: t("concealed_kong") }, { value: "added", label: t("addedToPung") }, ...people(form, player)];
    const note = (/** @type {string | null} */ feed) => player && feed && (leaveSheet(), edit("note_kong", { fact, player, feed }));
    return {
      title: t("noteKong"),
      isForm: true,
      body: [
        choices("kong-player", t("ask.kongPlayer"), people(form), player, (value) => ((player = value), redraw()), { look: "names" }),
        player !== null && choices("kong-feed", t("ask.kongKind"), feeds, null, note),
      ],
    };
  });
}

/** A concealed kong may have been turned face up for the photo. @type {(kong: Feed, view: View) => HTMLElement} */
function feeder({ code, feed, is_known }, { form, hand }) {
  const ids = hand.tiles.filter((one) => one.code === code).map(({ id }) => id);
  const feeders = [...people(form, form.winner), { value: "added", label: t("addedToPung") }, ...(is_known && ids.length === 4 ? [{ value: "concealed", label: t("held") }] : [])];
  return choices(`feed-${code}`, is_known ? [strip([code, code, code, code]), " ", t("ask.feed")] : t("ask.otherFeed"), feeders, feed,
    (chosen) => (chosen === "concealed" ? edit("declare", { ids, kind: "concealed_kong" }) : edit("set_feed", { code, feed: chosen })), { asked: feed === null, look: "names" });
}

/** @type {Draw} */
function kongs(control, view) {
  const { form, hand } = view;
  const { fact, value, feeds } = control;
  /** @type {(kong: { player: string, kind: string, discarder?: string }, place: number) => HTMLElement} */
  const noted = ({ player, kind, discarder }, place) =>
    h("div", { class: "spread" }, t(`kong.${kind}`, nameOf(form, player), discarder && nameOf(form, discarder)),
      button(`kong-${place}`, () => step("drop_kong", { fact, place }), {}, t("remove")));
  return [
    feeds.map((one) => feeder(one, view)),
    beside({ ...control, is_asked: false }, hand.tiles.length > 0 && t("kongsHint"), button("note-kong", () => kongSheet(fact), {}, t("add"))),
    value?.map(noted),
  ];
}

/** @type {Draw} */
function scores({ fact, name, value, offers, is_asked }, { form }) {
  /** A loser who was scored from tiles has their `total`. @param {Offer} loser */
  const points = ({ value: person, total }) => {
    const seat = WINDS.indexOf(form.players.find((one) => one.person === person)?.wind ?? "");
    const [held, save] = [value?.[person] ?? "", (/** @type {string} */ text) => edit("type_loser", { person, text })];
    return field(h("bdi", { class: "one-line" }, nameOf(form, person)), input(`loser-${seat}`, total ?? held, { live: true, save }, WHOLE), undefined,
      button(`loser-tiles-${seat}`, async () => (await step("score_loser", { person })) && openTab("score"), { class: "link" }, t("scoreTiles")),
      total !== null && h("div", { class: "sheet-hand" }, strip(codesIn(held))));
  };
  return offers.length > 0 &&
    h("fieldset", { class: `choices ${is_asked ? "asked" : ""} plain`, "data-part": fact }, h("legend", {}, local(name)),
      h("div", { class: "losers" }, offers.map(points)), message(fact));
}

/** @type {Partial<Record<Control["kind"], Draw>>} */
const ALWAYS = { players: someOf, patterns: someOf, tiles: someTiles, kongs, scores };

/** @type {Partial<Record<Control["kind"], Draw>>} */
const WITHOUT_OFFERS = { count: stepper, tile: oneTile };

/** @type {Draw} */
export const drawControl = (control, view) => (ALWAYS[control.kind] ?? (control.offers.length ? oneOf : WITHOUT_OFFERS[control.kind]))?.(control, view);

/** Only as much of it as needs an answer now. @type {Draw} */
export function askedControl(control, view) {
  const unfed = control.feeds.find(({ feed }) => feed === null);
  return unfed ? feeder(unfed, view) : drawControl(control, view);
}

/** @param {Control} control */
const isEvent = ({ kind, offers }) => kind === "switch" && !offers.length;

/** @param {Control} control */
const flipper = (control) => button(control.fact, () => set(control, !control.value), { "aria-pressed": Boolean(control.value) }, local(control.name));

/** @param {View} view */
export const likelyEvents = ({ form }) => form.controls.filter((one) => one.part === "questions" && isEvent(one)).map(flipper);

/**
 * The controls of one part of the page. Switches that are never asked share a row.
 * @type {(view: View, part: Control["part"]) => Child[]}
 */
export function controlsIn(view, part) {
  const controls = view.form.controls.filter((one) => one.part === part);
  const switches = controls.filter(isEvent);
  const drawn = controls.map((control) => drawControl(control, view));
  const events = switches.length > 0 &&
    h("fieldset", { class: "choices", "data-part": "events" }, h("legend", {}, t("events")), row(switches.map(flipper)), switches.map(({ fact }) => message(fact)));
  return [...drawn, events].filter(Boolean);
}
