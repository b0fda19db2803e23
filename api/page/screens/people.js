// Names and amounts, as several screens show them.

import { h } from "../dom.js";
import { signed, t } from "../words.js";

/** @import { Form, Game, Who } from "../types.js" */

/** @type {(form: Form, who: Who) => string} */
export function nameOf(form, who) {
  const player = form.players.find(({ person }) => person === who);
  return player ? (player.name ?? t(player.wind)) : t(`who.${who}`);
}

/**
 * Names the past hand that the open one changes, if it does.
 * @param {Form} form
 */
export const pastHandLine = ({ entry, joins, number }) => (entry !== null ? t("correcting", number) : joins && t("addingTo", number));

/** @param {Game} game */
export const tableLine = ({ round, players, seated, streak, is_over, hands }) =>
  is_over ? t("gameOver", hands) : [t("tableLine", t(round), players[seated[0]].name), streak > 0 && t("streak", streak)].filter(Boolean).join(" · ");

/** @type {(name: string, amount: number) => HTMLElement} */
export const change = (name, amount) => h("span", { class: "change" }, h("bdi", {}, name), " ", h("b", { class: amount < 0 ? "loss" : "gain" }, signed(amount)));

/** @type {(game: Game, changes: number[]) => HTMLElement} */
export const changesLine = ({ players }, changes) =>
  h("span", { class: "changes" }, changes.map((amount, person) => amount !== 0 && change(players[person].name, amount)));
