// The total, the patterns, the waits and the payments.

import { button, card, h } from "./dom.js";
import { playerAt, record } from "./game.js";
import { openDoubts } from "./hand.js";
import { isStale, state } from "./state.js";
import { tile } from "./tiles.js";
import { local, number, t } from "./words.js";

/** @import { Child, Pattern, Payment, Score, Wait, Worth } from "./types.js" */

const WINDS = ["east", "south", "west", "north"];

/** @param {number} value */
export const amount = (value, unit = state.hand.score?.unit) => t(`unit.${unit}`, number(value));

/** @param {Score} score */
const hasTotal = (score) => score.valid || score.patterns.length > 0;

/** What a screen reader says when the score changes. */
export function summary() {
  const { score } = state.hand;
  if (!score || isStale()) return "";
  const total = hasTotal(score) && `${score.questions.length ? t("atLeast") : ""} ${amount(score.total)}`;
  return [total, local(score, "message"), openDoubts().length && t("notSure")].filter(Boolean).join(". ");
}

const showQuestion = () => document.querySelector(".asked")?.scrollIntoView({ behavior: "smooth" });

export function totalCard() {
  const { score } = state.hand;
  if (!score) return null;
  const notes = [
    !score.valid && h("p", { class: "verdict", "data-testid": "reason" }, local(score, "message")),
    score.valid && score.waits.length + (state.winnersHand ? 1 : 0) > 0 && h("p", {}, t("losingHand")),
    score.questions.length > 0 && button("questions", showQuestion, { class: "link" }, t("toQuestions", score.questions.length), " ↓"),
    openDoubts().length > 0 && h("p", { class: "verdict" }, "⚠ ", t("notSure")),
  ].filter(Boolean);
  const names = [...new Set(score.patterns.map((pattern) => local(pattern)))].join(" · ");
  return h(
    "section",
    { class: `card total ${score.valid ? "" : "invalid"}`, "aria-busy": isStale() },
    hasTotal(score) &&
      h("p", { class: "figure" }, score.questions.length > 0 && h("small", {}, t("atLeast")),
        h("strong", { "data-testid": "total" }, String(score.total)), h("small", {}, t(`unit.${score.unit}`, ""))),
    h("div", {}, notes.length ? notes : h("p", {}, names)),
  );
}

/** @type {(left: Child, right: Child) => HTMLElement} */
const line = (left, right) => h("li", {}, h("span", {}, left), h("b", {}, right));

export function patternsCard() {
  const { score } = state.hand;
  if (!score?.patterns.length) return null;
  /** @param {Pattern} pattern */
  const row = (pattern) => {
    const times = score.patterns.filter(({ id }) => id === pattern.id).length;
    const value = pattern.unit === "times" ? pattern.value ** times : pattern.value * times;
    return line(local(pattern) + (times > 1 ? ` (${times})` : ""), amount(value, pattern.unit));
  };
  return card(
    t("patterns"),
    h("ul", { class: "lines", "data-testid": "patterns" }, [...new Map(score.patterns.map((one) => [one.id, one])).values()].map(row)),
    score.jokers.length > 0 && h("div", { class: "strip" }, score.joker && tile(score.joker), h("span", {}, t("standsFor")), score.jokers.map(tile)),
  );
}

export function waitsCard() {
  const { score } = state.hand;
  if (!score?.waits.length || state.winnersHand) return null;
  /** @param {Wait} wait */
  const row = (wait) => {
    const drawn = wait.questions.find(({ id }) => id === "self_draw")?.answers.find(({ value }) => value);
    const worth = (/** @type {Worth} */ { valid, total }) => amount(total) + (valid ? "" : ` (${t("tooFew")})`);
    const least = wait.questions.some(({ id }) => id !== "self_draw") ? `${t("atLeast")} ` : "";
    return line(h("span", { class: "strip" }, tile(wait.tile)), [least + worth(wait), drawn && h("small", {}, `${t("selfDraw")}: ${worth(drawn)}`)]);
  };
  return card(t("waits"), h("ul", { class: "lines", "data-testid": "waits" }, score.waits.map(row)));
}

export function paymentsCard() {
  const { score, facts } = state.hand;
  if (!score?.valid || state.winnersHand || score.waits.length) return null;
  const name = (/** @type {string} */ player) => playerAt(player)?.name ?? t(WINDS.includes(player) ? player : `who.${player}`);
  /** @param {Payment} payment */
  const row = ({ payer, payee, amount: paid, cause }) =>
    line([t("pays", name(payer), name(payee)), cause === "kong" && ` (${t("kong")})`], number(paid));
  const named = score.payments.every(({ payer, payee }) => playerAt(payer) && playerAt(payee));
  const ready = facts.seat && named && score.payments.length > 0 && !score.questions.length && !isStale();
  return card(
    t("payments"),
    h("ul", { class: "lines", "data-testid": "payments" }, score.payments.map(row)),
    !score.payments.length && h("p", { class: "hint" }, t(score.unit === "points" ? "needLosers" : "needHow")),
    score.payments.length > 0 && score.questions.length > 0 && h("p", { class: "hint" }, t("mayRise")),
    state.table && button("record", record, { class: "primary wide", disabled: !ready }, t("record")),
    state.table && !ready && h("p", { class: "hint" }, t("beforeRecording")),
  );
}
