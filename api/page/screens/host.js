// Whose rules apply, where the page is served with house rules, and which differ.

import { step } from "../actions.js";
import { button, card, h, hint, row } from "../dom.js";
import { openTab } from "../state.js";
import { local, number, t } from "../words.js";

/** @import { Difference, Setting, View } from "../types.js" */

/** @param {Setting} setting */
function said(setting) {
  if (Array.isArray(setting)) return local(setting);
  if (typeof setting === "number") return number(setting);
  return t(setting === null ? "notSet" : setting === "limit" ? "limit" : setting ? "on" : "off");
}

/** @param {View} view */
export function hostNotice({ rules: { host } }) {
  return host && host.differences.length > 0 &&
    button("to-rules", () => openTab("rules"), { class: "link wide", "data-testid": "whose-rules" },
      t(host.applies ? "hostsApply" : "ownApply"), " ", t("differences", host.differences.length));
}

/** @param {View} view */
export function hostCard({ rules: { host } }) {
  if (!host) return null;
  /** @param {Difference} difference */
  const listed = ({ name, own, hosts }) =>
    h("li", {}, h("span", {}, name ? local(name) : t("system")), h("b", {}, t("hostsAndYours", said(hosts), said(own))));
  return card("host", h("span", { "data-testid": "whose-rules" }, t(host.applies ? "hostsApply" : "ownApply")),
    host.differences.length ? [
      h("ul", { class: "lines", "data-testid": "differences" }, host.differences.map(listed)),
      host.is_held_by_game ? hint(t("error.one_system")) : row(button("follow-host", () => step("follow_host", { follows: !host.applies }), {}, t(host.applies ? "useOwn" : "useHosts"))),
    ] : hint(t("hostHint")));
}
