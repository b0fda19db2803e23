// Asks what the server's questions list, and offers each system's own inputs.

import { button, card, choices, field, h, numberIn, select } from "./dom.js";
import { EVENTS, isOffered } from "./events.js";
import { playerAt } from "./game.js";
import { codesIn } from "./notation.js";
import { amount } from "./result.js";
import { otherSeats, rescore, setFacts } from "./scoring.js";
import { setHouseRule } from "./settings.js";
import { closeSheet, openSheet } from "./sheet.js";
import { isStale, newHand, option, state, system, takes } from "./state.js";
import { tile, tileButton } from "./tiles.js";
import { local, t, tileName } from "./words.js";

/** @import { Choice, Hand, Question, Table } from "./types.js" */

const WINDS = ["east", "south", "west", "north"];

/** @param {string} id */
const question = (id) => state.hand.score?.questions.find((one) => one.id === id);

/** @param {string} seat */
const seatName = (seat) => playerAt(seat)?.name ?? t(seat);

/** @param {string[]} winds */
const seats = (winds) => winds.map((value) => ({ value, label: seatName(value) }));

/**
 * A row of answers, each with its total if the server asked.
 * @template Value
 * @param {string} id
 * @param {string} title
 * @param {Choice<Value>[]} options
 * @param {unknown} chosen
 * @param {(value: Value | undefined) => void} onpick
 */
function answers(id, title, options, chosen, onpick = (value) => setFacts({ [id]: value })) {
  const noted = options.map((one) => {
    const answer = question(id)?.answers.find(({ value }) => value === one.value);
    return { ...one, note: answer && amount(answer.total) };
  });
  return choices(id, title, noted, chosen, onpick, Boolean(question(id)));
}

export function flowersRow() {
  const options = [true, false].map((value) => ({ value, label: t(value ? "yes" : "no") }));
  return takes("flowers") && answers("flowers", t("ask.flowers"), options, option("flowers"), (value) => setHouseRule("flowers", value));
}

function winningTileRow() {
  const held = state.hand.groups.filter(({ kind }) => kind === "set" || kind === "loose").flatMap(({ tiles }) => tiles);
  const options = [...new Set(held.map(({ code }) => code))].sort((a, b) => (a[1] + a[0]).localeCompare(b[1] + b[0]));
  const row = options.map((value) => ({ value, label: tile(value), name: tileName(value) }));
  return answers("winning_tile", `★ ${t("ask.winning_tile")}`, row, state.hand.facts.winning_tile);
}

/** @param {Question} asked */
function meldsRow(asked) {
  /** @param {string} meld */
  const drawn = (meld) => {
    const codes = codesIn(meld);
    return h("span", { class: "strip" }, (meld[0] === "(" ? ["x", ...codes.slice(2), "x"] : codes).map(tile));
  };
  const options = asked.answers.map(({ value }) => ({ value, label: value === "none" ? t("noMelds") : String(value).split(" ").map(drawn) }));
  return answers("melds", t("ask.melds"), options, null, (melds) => rescore({ melds }));
}

/** @param {Table} table */
function gameRows(table) {
  const { seat, self_draw: drawn, discarder } = state.hand.facts;
  const players = table.players.map((player) => ({ value: player.seat, label: player.name, note: t(player.seat) }));
  const from = [{ value: "wall", label: t("selfDraw") }, ...seats(otherSeats())];
  /** @param {string} [value] */
  const pick = (value) => setFacts({ self_draw: value ? value === "wall" : undefined, discarder: value === "wall" ? undefined : value });
  /** @param {string} [value] */
  const won = (value) => setFacts({ seat: value, liable: undefined, ...(discarder && { discarder: undefined, self_draw: undefined }) });
  return [
    choices("winner", t("ask.winner"), players, seat, won, !seat),
    seat && choices("from", t("ask.from"), from, drawn ? "wall" : discarder, pick, drawn === undefined),
  ];
}

function windRows() {
  const { facts, score } = state.hand;
  const wanted = (/** @type {string} */ id) => question(id) || facts[id] !== undefined || (takes("losers") && score?.valid && !score.waits.length);
  const unpaid = score?.valid && !score.payments.length && !takes("losers");
  const how = [{ value: true, label: t("selfDraw") }, { value: false, label: t("onDiscard") }];
  return [
    (question("self_draw") || facts.self_draw !== undefined || unpaid) && answers("self_draw", t("ask.self_draw"), how, facts.self_draw),
    wanted("seat") && answers("seat", t("ask.seat"), seats(WINDS), facts.seat, (seat) => setFacts({ seat, liable: undefined })),
    wanted("round") && answers("round", t("ask.round"), seats(WINDS), facts.round),
  ];
}

const needsLiable = () => state.hand.score?.payments.some(({ payer }) => payer === "liable");

function liableRow() {
  const { seat, liable } = state.hand.facts;
  if (!seat || option("settlement") === "differences") return null;
  return choices("liable", t("ask.liable"), seats(otherSeats()), liable, (value) => setFacts({ liable: value }), needsLiable());
}

export function questionsCard() {
  const melds = question("melds");
  const rows = [
    melds && meldsRow(melds),
    !state.winnersHand && (state.table ? gameRows(state.table) : windRows()),
    needsLiable() && liableRow(),
    question("winning_tile") && winningTileRow(),
    question("flowers") && flowersRow(),
  ];
  return rows.flat().some(Boolean) && card(null, rows);
}

export function eventsCard() {
  const { facts } = state.hand;
  /** @param {[string, string]} entry */
  const event = ([fact, id]) => {
    const pattern = system().patterns.find((one) => one.id === id);
    const toggle = () => setFacts({ [fact]: !facts[fact] });
    return pattern && isOffered(fact) && button(fact, toggle, { "aria-pressed": Boolean(facts[fact]) }, local(pattern));
  };
  return card(
    null,
    !question("winning_tile") && winningTileRow(),
    h("fieldset", { class: "choices" }, h("legend", {}, t("events")), h("div", { class: "row" }, Object.entries(EVENTS).map(event))),
    !needsLiable() && liableRow(),
  );
}

/**
 * @param {string} key
 * @param {string} title
 * @param {string | undefined} code
 * @param {(code?: string) => void} onpick
 */
function tileSlot(key, title, code, onpick) {
  const done = (/** @type {string | undefined} */ value) => (closeSheet(), onpick(value));
  const above = () => code && button("remove", () => done(undefined), {}, t("remove"));
  const open = () => openSheet(() => ({ title, onpick: done, above: above(), playingOnly: true }));
  const label = { "aria-label": code ? `${title}: ${tileName(code)}` : title };
  return code ? tileButton(key, code, open, label) : button(key, open, { class: "add", ...label }, "+");
}

export function kongsRows() {
  const kongs = state.hand.facts.kongs ?? [];
  /** @param {string} kong */
  const described = (kong) => {
    const [player, kind, from] = kong.split(" ");
    return t(`kong.${kind}`, seatName(player), from && seatName(from));
  };
  /** @param {string} seat */
  const kinds = (seat) => ["concealed", "added", ...WINDS.filter((from) => from !== seat).map((from) => `claimed ${from}`)];
  const options = WINDS.flatMap((seat) => kinds(seat).map((kind) => `${seat} ${kind}`)).map((value) => ({ value, label: described(value) }));
  const drop = (/** @type {number} */ place) => () => setFacts({ kongs: kongs.filter((_, other) => other !== place) });
  return [
    field(t("kongs"), select("kongs", [{ value: "", label: t("add") }, ...options], "", (kong) => setFacts({ kongs: [...kongs, kong] }))),
    kongs.map((kong, place) => h("div", { class: "spread" }, described(kong), button(`kong-${place}`, drop(place), {}, t("remove")))),
  ];
}

export function guangdongCard() {
  const { facts, score } = state.hand;
  const horses = facts.horses ?? [];
  /** @param {number} place */
  const horse = (place) =>
    tileSlot(`horse-${place}`, t("horses"), horses[place], (code) => setFacts({ horses: Object.assign([...horses], { [place]: code }).filter(Boolean) }));
  /** @param {string} [code] */
  const indicate = (code) => setFacts({ joker_indicator: code, ...(!code && { joker_discarded: false }) });
  return card(
    null,
    h("div", { class: "spread" }, h("span", {}, t("indicator"), score?.joker && h("small", {}, t("jokerIs", tileName(score.joker)))),
      tileSlot("indicator", t("indicator"), facts.joker_indicator, indicate)),
    h("div", { class: "spread" }, t("horses"), h("div", { class: "row" }, horse(0), horse(1))),
    kongsRows(),
  );
}

export function losersCard() {
  const { losers, facts, score } = state.hand;
  if (!facts.seat || score?.waits.length) return null;
  /** @param {string} seat */
  const row = (seat) => {
    const onchange = (/** @type {Event} */ event) => ((losers[seat] = numberIn(event) ?? null), rescore());
    const scoreTiles = () => {
      state.winnersHand = state.hand;
      state.hand = newHand({ seat, round: facts.round, winner: false });
      rescore();
      scrollTo(0, 0);
    };
    const points = h("input", { type: "number", min: 0, inputmode: "numeric", value: losers[seat], "data-key": `loser-${seat}`, onchange });
    return h("div", { class: "spread" }, field(seatName(seat), points),
      button(`loser-tiles-${seat}`, scoreTiles, { disabled: !facts.round && !state.table }, t("scoreTiles")));
  };
  return card(t("losers"), otherSeats().map(row));
}

/** @param {Hand} winnersHand */
export function loserBanner(winnersHand) {
  const { facts, score } = state.hand;
  const { seat = "" } = facts;
  const usable = score?.valid && !score.questions.length && !isStale();
  const back = () => {
    if (usable) winnersHand.losers[seat] = score.total;
    Object.assign(state, { hand: winnersHand, winnersHand: null });
    rescore();
  };
  return card(null, h("div", { class: "spread" }, h("h2", {}, t("losersHand", seatName(seat))),
    button("back", back, { class: "primary" }, t(usable ? "useScore" : "back"))));
}
