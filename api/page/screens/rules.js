// The Rules tab. The view lists the systems and their options, and the document checks each change.

import { edit, step } from "../actions.js";
import { button, card, h, hint, row } from "../dom.js";
import { NUMBER, WHOLE, choices, field, fileButton, input, message, select, toggle } from "../fields.js";
import { loadEverything, saveEverything } from "../files.js";
import { slot } from "../slots.js";
import { leaveFields, redraw } from "../state.js";
import { LANGUAGES, local, number, t } from "../words.js";
import { helpSheet } from "./help.js";
import { hostCard } from "./host.js";
import { memoryCard } from "./memory.js";

/** @import { Child, Option, Price, Properties, Rules, View } from "../types.js" */

/** @type {boolean | undefined} */
let isPersistent;

/**
 * A field whose draft and message belong to this system alone.
 * @type {(rules: Rules, key: string, value: unknown, action: string, fields: (text: string) => object, properties: Properties) => [HTMLElement, string]}
 */
function ruleInput({ system, is_locked }, key, value, action, fields, properties) {
  const id = `${system} ${key}`;
  const save = (/** @type {string} */ text) => edit(action, { system, ...fields(text) }, { field: id });
  return [input(key, value, { save, id }, { ...properties, disabled: is_locked }), id];
}

/** @type {(rules: Rules, option: Option) => Child} */
function optionField(rules, { id, name, value, is_number, usual, choices: listed }) {
  const { system, is_locked: disabled } = rules;
  const set = (/** @type {unknown} */ chosen) => edit("set_option", { system, option: id, value: chosen });
  if (is_number) return field(local(name), ...ruleInput(rules, id, value, "set_option", (text) => ({ option: id, value: text }), { ...NUMBER, placeholder: usual }));
  const options = listed.map((choice) => ({ value: choice.value, label: local(choice.name) }));
  if (options.length) return choices(id, local(name), options, value, (chosen) => set(chosen ?? (options[0].value === null ? null : value)), { disabled, look: "even" });
  return toggle(id, local(name), Boolean(value), set, { disabled });
}

/** @type {(rules: Rules, part: string) => Child} */
const restore = ({ system, restorable }, part) =>
  restorable.includes(part) && row(button(`reset-${part}`, () => (leaveFields(), step("reset_rules", { system, part })), {}, t(`reset.${part}`)));

/** @param {Rules} rules */
function stakesCard(rules) {
  const { system, stakes, prices, options, is_locked: disabled } = rules;
  const named = stakes.map(({ name, stake, fan, amount }) => ({ value: stake, label: local(name), note: t("stakeNote", fan, number(amount)) }));
  const setStake = (/** @type {number | null} */ stake) => (leaveFields(), stake && edit("set_option", { system, option: "stake", value: String(stake) }));
  const hasBystanders = prices.some(({ bystander }) => bystander);
  /** @param {Price} price */
  const listed = ({ fan, worth, is_own, discarder, bystander, self_draw }) => {
    const key = `price-${fan}`;
    const [own, id] = ruleInput(rules, key, is_own ? worth : "", "set_amount", (text) => ({ fan, text }), { ...NUMBER, placeholder: worth, "aria-label": t("ownAmount", fan) });
    const note = message(key, id);
    return [
      h("tr", { "data-part": fan }, h("th", { scope: "row" }, fan), h("td", {}, number(discarder), hasBystanders && h("small", {}, t("othersPay", number(bystander)))),
        h("td", {}, number(self_draw)), h("td", {}, own)),
      note && h("tr", { "data-part": `${fan} message` }, h("td", { colspan: 4 }, note)),
    ];
  };
  const headings = ["col.fan", "col.discarder", "col.selfDraw", "col.own"].map((key) => h("th", { scope: "col" }, t(key)));
  return card(`stakes ${system}`, t("stakes"),
    named.length > 0 && choices("named", t("namedStakes"), named, stakes.find(({ chosen }) => chosen)?.stake, setStake, { disabled, look: "even" }),
    rules.stake_options.map((id) => options.filter((option) => option.id === id).map((option) => optionField(rules, option))),
    prices.length > 0 && [
      h("div", { class: "scrolls", "data-part": "prices" },
        h("table", { class: "prices", "data-testid": "prices" }, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, prices.map(listed)))),
      hint(t("pricesHint")),
    ],
    restore(rules, "stakes"));
}

/** @param {Rules} rules */
function houseCard(rules) {
  const { system, options, values } = rules;
  const shown = (/** @type {unknown} */ value) => (value === "limit" ? t("limit") : value);
  /** @param {Rules["values"][0]} pattern */
  const valueField = ({ id, name, own, usual }) =>
    field(local(name), ...ruleInput(rules, `value-${id}`, shown(own), "set_value", (text) => ({ pattern: id, text }), { ...WHOLE, placeholder: shown(usual) }));
  return card(`house ${system}`, t("houseRules"),
    options.filter(({ id }) => !rules.stake_options.includes(id)).map((option) => optionField(rules, option)),
    h("details", { "data-part": "values" }, h("summary", { "data-key": "values" }, t("values")), hint(t("valuesHint")), values.map(valueField)),
    restore(rules, "house"));
}

function dataCard() {
  navigator.storage?.persisted?.().then((answer) => answer !== isPersistent && ((isPersistent = answer), redraw()));
  return card("data", t("yourData"), hint(t(isPersistent ? "dataKept" : "dataMayGo")),
    h("div", { class: "row even" }, button("save-all", saveEverything, {}, t("save")), fileButton("load", t("load"), loadEverything, { accept: ".json,application/json" })),
    message("load"));
}

/** @param {View} view */
export function rulesScreen(view) {
  const { rules } = view;
  const systems = rules.systems.map(({ id, name }) => ({ value: id, label: local(name) }));
  const languages = [{ value: null, label: t("followBrowser") }, ...Object.entries(LANGUAGES).map(([value, label]) => ({ value, label }))];
  return [
    hostCard(view),
    card("system", null, choices("system", t("system"), systems, rules.system, (system) => system && edit("set_system", { system }), { look: "even" }),
      rules.is_locked && hint(t("error.hosts_rules"))),
    stakesCard(rules),
    houseCard(rules),
    memoryCard(view),
    dataCard(),
    card("language", null, field(t("language"), select("language", languages, view.language, (language) => edit("set_language", { language }))),
      row(button("help", helpSheet, {}, t("help")))),
    slot("settings"),
  ];
}
