// The total, the payments and Record, and the patterns and waits behind them.

import { edit, isStale, step } from "../actions.js";
import { button, card, h, hint, row } from "../dom.js";
import { openTab } from "../state.js";
import { strip, tile } from "../tiles.js";
import { explain, inPlayersWords, local, number, signed, t, worth } from "../words.js";
import { change, nameOf, pastHandLine } from "./people.js";

/** @import { Child, Pattern, Payment, View, Wait } from "../types.js" */

/** @param {View} view */
const isDoubted = ({ hand }) => hand.doubts.length + hand.unclear.length > 0;

/**
 * Why the tiles are not a win, if they are not.
 * @param {View} view
 */
function verdict({ result, form }) {
  if (result.is_waiting && result.waits.length) return t(form.takes.includes("losers") ? "losingHand" : "isWaiting");
  if (result.is_waiting) return t(form.takes.includes("losers") ? "losingHand" : "notWaiting");
  return result.message && inPlayersWords(result.message);
}

/**
 * What a screen reader says when the score changes.
 * @param {View} view
 */
export function spokenTotal(view) {
  const { total, unit, may_rise } = view.result;
  const said = [total !== null && `${may_rise ? t("atLeast") : ""} ${worth(total, unit)}`, verdict(view), isDoubted(view) && t("notSure")];
  return said.filter(Boolean).map((part) => String(part).replace(/[.。]$/, "")).join(". ");
}

/** @param {string} selector */
function reveal(selector) {
  const found = document.querySelector(selector);
  found?.scrollIntoView({ block: "center" });
  /** @type {HTMLElement | null | undefined} */ (found?.querySelector("input, button"))?.focus({ preventScroll: true });
}

/** @param {View} view */
function recordButton({ form, result }) {
  if (!form.in_game && form.loser === null) return null;
  // Only what is on the screen may be recorded, so this does nothing while a change is on its way.
  const properties = { class: "primary record", disabled: !result.is_settled, "aria-disabled": isStale() || null };
  if (form.loser !== null) return button("use-loser", () => isStale() || step("use_loser"), properties, t("useScore"));
  const record = async () => !isStale() && (await step("record", { shown: result.seal })) && openTab("game");
  return button("record", record, properties, t(form.entry === null ? "record" : "saveCorrection", form.number));
}

/** @param {View} view */
export function resultBar(view) {
  const { result, form } = view;
  const [need] = result.needs;
  const [problem] = result.problems;
  const why = verdict(view);
  /** @type {Child[]} */
  const candidates = [
    why && h("p", { class: result.is_waiting ? null : "verdict", "data-testid": "reason" }, why),
    isDoubted(view) && button("to-doubts", () => reveal('[data-testid="doubts"]'), { class: "link verdict" }, "⚠ ", t("notSure")),
    problem && button("to-problem", () => reveal(".field:has(.message), .choices:has(.message)"), { class: "link verdict" }, explain(problem)),
    need && !problem && button("to-question", () => reveal(".asked"), { class: "link" }, t(need === "winner" && !form.in_game ? "need.seat" : `need.${need}`)),
  ];
  const notes = candidates.filter(Boolean);
  const changes = result.changes.map(({ who, amount, count }) => change(count > 1 ? t("who.each", count) : nameOf(form, who), amount));
  const waits = result.is_waiting && result.waits.length > 0 && strip(result.waits.map(({ code }) => code));
  const past = pastHandLine(form);
  return h("section", { class: `card total wide ${past ? "past" : ""} ${result.wins || result.is_waiting || !why ? "" : "invalid"}`, "data-part": "total", "aria-busy": isStale() },
    past && h("p", { class: "verdict", "data-testid": "past-hand" }, "✎ ", past),
    h("div", { class: "headline" },
      result.total !== null && h("p", { class: "figure" }, result.may_rise && h("small", {}, t("atLeast")),
        h("strong", { "data-testid": "total" }, String(result.total)), h("small", {}, t(`unit.${result.unit}`, ""))),
      h("div", { class: "notes" }, notes.length ? notes : h("p", {}, result.patterns.map(({ name }) => local(name)).join(" · ")), waits),
      recordButton(view)),
    changes.length > 0 && h("p", { class: "changes", "data-testid": "changes" }, changes),
    result.keeps_amounts && hint(t("keepsAmounts")),
    result.flower_win && button("flower-win", () => edit("set_option", { system: form.system, option: result.flower_win, value: true }), {}, t(`turnOn.${result.flower_win}`)));
}

/** @type {(left: Child, right: Child) => HTMLElement} */
export const line = (left, right) => h("li", {}, h("span", {}, left), h("b", {}, right));

/** @param {View} view */
export function patternsCard({ result, form }) {
  if (!result.patterns.length) return null;
  /** @param {Pattern} pattern */
  const listed = ({ id, name, times, value, unit }) =>
    line(local(name) + (times > 1 ? ` (${times})` : ""), id === "extra_fan" ? t("unit.fan", signed(value)) : worth(value, unit));
  /** @param {number} fan */
  const add = (fan) => button(fan > 0 ? "more-fan" : "less-fan", () => edit("add_fan", { fan }), { "data-repeats": true }, t("unit.fan", fan > 0 ? "+1" : "−1"));
  return card("patterns", t("patterns"),
    h("ul", { class: "lines", "data-testid": "patterns" }, result.patterns.map(listed)),
    result.jokers.length > 0 && form.joker && h("div", { class: "strip" }, tile(form.joker), h("span", {}, t("standsFor")), result.jokers.map(tile)),
    form.allows_extra_fan && h("div", { class: "spread" }, hint(t("ownFan")), row(add(-1), add(1))));
}

/** @param {View} view */
export function waitsCard({ result }) {
  if (!result.is_waiting || !result.waits.length) return null;
  /** @param {{ total: number, valid: boolean }} scored */
  const said = ({ total, valid }) => worth(total, result.unit) + (valid ? "" : ` (${t("belowMinimum")})`);
  /** @param {Wait} wait */
  const listed = (wait) =>
    line(strip([wait.code]), [wait.may_rise && `${t("atLeast")} `, said(wait), wait.drawn && h("small", {}, `${t("selfDraw")}: ${said(wait.drawn)}`)]);
  return card("waits", t("waits"), h("ul", { class: "lines", "data-testid": "waits" }, result.waits.map(listed)));
}

/** @param {View} view */
export function paymentsCard({ result, form }) {
  /** @param {Payment} payment */
  const listed = ({ payer, payee, amount, cause }) =>
    line([t("pays", nameOf(form, payer), nameOf(form, payee)), cause === "kong" && ` (${t("kong")})`], number(amount));
  return result.payments.length > 0 && card("payments", t("payments"),
    h("ul", { class: "lines", "data-testid": "payments" }, result.payments.map(listed)), result.may_rise && hint(t("mayRise")));
}
