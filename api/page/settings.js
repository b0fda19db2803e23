// The rule system, the house rules and the language. The server lists the first two, and checks them.

import { call } from "./api.js";
import { button, card, choices, field, h, inputOf, numberIn, select } from "./dom.js";
import { rescore } from "./scoring.js";
import { fail, houseRules, option, save, state, system } from "./state.js";
import { LANGUAGES, local, speak, t } from "./words.js";

/** @import { Catalogue, HouseRules, ListedPattern, Option, Properties, Settings } from "./types.js" */

let valuesOpen = false;
let checks = Promise.resolve(); // in turn, so that quick changes build on each other

/** @param {Partial<Settings>} changes */
function keep(changes) {
  Object.assign(state.settings, changes);
  save("settings");
  return rescore();
}

/** @param {(rules: HouseRules) => HouseRules} change */
function changeHouseRules(change) {
  const { id } = system(); // another may be chosen before the check ends
  state.rulesToCheck++;
  // The total must show as stale at once. On the Rules tab, a redraw now would show the old value.
  if (state.tab === "score") state.changed();
  checks = checks.then(async () => {
    const rules = JSON.parse(JSON.stringify(change(state.settings.house[id] ?? {})));
    try {
      await call("score-hand", { hand: "1m", rules: id, house_rules: rules });
      keep({ house: { ...state.settings.house, [id]: rules } });
    } catch (error) {
      fail(error);
      scrollTo(0, 0);
    }
    state.rulesToCheck--;
  });
}

/** @type {(id: string, value: unknown) => void} */
export const setHouseRule = (id, value) => changeHouseRules((rules) => ({ ...rules, [id]: value ?? undefined }));

/** @type {(key: string, properties: Properties, onset: (value?: number) => void) => HTMLElement} */
const numberInput = (key, properties, onset) =>
  h("input", { type: "number", inputmode: "decimal", step: "any", "data-key": key, ...properties,
    onchange: (/** @type {Event} */ event) => onset(numberIn(event)) });

/** @param {Option} entry */
function optionField(entry) {
  const { id, minimum: min, maximum: max } = entry;
  const set = (/** @type {unknown} */ value) => setHouseRule(id, value);
  if (min !== null) return field(local(entry), numberInput(id, { min, max, value: option(id) }, set));
  const options = entry.choices.map((choice) => ({ value: choice.value, label: local(choice) }));
  if (options.length) return field(local(entry), select(id, options, option(id), set));
  const onchange = (/** @type {Event} */ event) => set(inputOf(event).checked);
  return field(local(entry), h("input", { type: "checkbox", "data-key": id, checked: option(id), onchange }));
}

/** @param {ListedPattern} pattern */
function valueField(pattern) {
  /** @param {number} [value] */
  const set = (value) => changeHouseRules((rules) => ({ ...rules, values: { ...rules.values, [pattern.id]: value } }));
  const properties = { min: 0, value: houseRules().values?.[pattern.id], placeholder: pattern.limit ? t("limit") : pattern.value };
  return field(local(pattern), numberInput(`value-${pattern.id}`, properties, set));
}

/** @param {Catalogue} catalogue */
export function settingsView(catalogue) {
  const { id, options, patterns } = system();
  const systems = catalogue.systems.map((one) => ({ value: one.id, label: local(one) }));
  const valued = patterns.filter((one, place) => option(one.id) !== false && patterns.findIndex((other) => other.id === one.id) === place);
  const languages = [{ value: null, label: t("followBrowser") }, ...Object.entries(LANGUAGES).map(([value, label]) => ({ value, label }))];
  /** @param {string | null} language */
  const setLanguage = (language) => speak(language).then(() => keep({ language }), () => fail({ code: "offline" }));
  return [
    card(null, choices("rules", t("system"), systems, id, (rules) => keep({ rules: rules ?? id }))),
    card(t("houseRules"), options.map(optionField),
      h("details", { open: valuesOpen, ontoggle: (/** @type {{ target: HTMLDetailsElement }} */ { target }) => (valuesOpen = target.open) },
        h("summary", {}, t("values")), h("p", { class: "hint" }, t("valuesHint")), valued.map(valueField)),
      button("reset", () => confirm(t("confirmReset")) && changeHouseRules(() => ({})), {}, t("reset"))),
    card(null, field(t("language"), select("language", languages, state.settings.language, setLanguage))),
  ];
}
