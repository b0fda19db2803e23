// The page's words in the reader's language. Names of patterns and options come with the view.

import common from "./words/common.js";
import game from "./words/game.js";
import host from "./words/host.js";
import messages from "./words/messages.js";
import rules from "./words/rules.js";
import score from "./words/score.js";

/** @import { Names, Problem, Words } from "./types.js" */

/** In the order in which words and names are given. */
export const LANGUAGES = { en: "English", "zh-Hant": "繁體中文", "zh-Hans": "简体中文", ja: "日本語" };

const WORDS = { ...common, ...game, ...host, ...messages, ...rules, ...score };

let language = preferred();

/** @type {Record<string, Names>} */
let units = {};

/** The rule system's own words, such as seung or chi. @type {Record<string, Names>} */
let terms = {};

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

function preferred() {
  const tag = navigator.languages.find((one) => /^(en|ja|zh|yue)\b/i.test(one)) ?? "en";
  if (/^(en|ja)/i.test(tag)) return tag.slice(0, 2).toLowerCase();
  return /hant|^yue|-(tw|hk|mo)\b/i.test(tag) && !/hans/i.test(tag) ? "zh-Hant" : "zh-Hans";
}

/** @type {(chosen?: string | null, unitWords?: Record<string, Names>, termWords?: Record<string, Names>) => void} */
export function speak(chosen, unitWords = {}, termWords = {}) {
  [units, terms] = [unitWords, termWords];
  document.documentElement.lang = language = chosen ?? preferred();
}

/** @param {Words} more */
export function addWords(more) {
  Object.assign(WORDS, more);
}

/** @param {string} key */
export const hasWord = (key) => key in WORDS;

/** `{Chow}` gives a capital, and `{chow}` none. No term is known before the first view. @param {string} name */
function term(name) {
  const word = local(terms[name.toLowerCase()] ?? []) ?? "";
  return name === name.toLowerCase() ? word : word.charAt(0).toUpperCase() + word.slice(1);
}

/** @type {(key: string, ...values: unknown[]) => string} In a word, `{0}` is the first value, and `{chow}` one of the terms. */
export const t = (key, ...values) => local(WORDS[key]).replace(/\{(?:(\d)|(\w+))\}/g, (_, place, name) => (name ? term(name) : String(values[place])));

/** @param {Names} names */
export const local = (names) => names[Object.keys(LANGUAGES).indexOf(language)];

/** @type {(amount: number, signDisplay?: "auto" | "exceptZero") => string} */
export function number(amount, signDisplay = "auto") {
  const format = formats.get(signDisplay) ?? new Intl.NumberFormat("en", { maximumFractionDigits: 6, signDisplay });
  formats.set(signDisplay, format);
  return format.format(amount);
}

/** @param {number} amount */
export const signed = (amount) => number(amount, "exceptZero");

/** @type {(value: number | string, unit: string) => string} */
export function worth(value, unit) {
  const words = local(units[unit]).replace("{}", typeof value === "number" ? number(value) : value);
  return value === 1 ? words.replace(/s$/, "") : words; // only English has plurals
}

/** @param {string} unit */
export const unitName = (unit) => worth("", unit).trim();

/** @param {string} time in ISO 8601, if it is known */
export const date = (time) =>
  isNaN(Date.parse(time)) ? t("undated") : new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} time */
export const day = (time) => (isNaN(Date.parse(time)) ? "" : new Date(time).toLocaleDateString(language, { dateStyle: "medium" }));

/** @type {(problem: Problem) => string} */
export function explain({ code, values = [], text, about }) {
  if (about) return t("quote", local(about), explain({ code, values, text }));
  if (hasWord(`error.${code}`)) return t(`error.${code}`, ...values.map((value) => number(value)));
  return text ? inPlayersWords(text).replaceAll("`", "") : t("error.other");
}

/** @param {string} code */
export function tileName(code) {
  if (code === "x") return t("faceDown");
  if (code[0] === "0") return t("redFive", t(`tiles.${code[1]}`, t("ranks").split("|")[4]));
  const [place, suit] = [Number(code[0]) - 1, code[1]];
  const names = t(`tiles.${suit}`).split("|");
  return names.length > 1 ? names[place] : t(`tiles.${suit}`, t("ranks").split("|")[place]);
}

/** @param {string[]} codes */
export const tileNames = (codes) => codes.map(tileName).join(t("comma"));

/** @param {string} notation */
export const codesIn = (notation) =>
  [...notation.matchAll(/x|(\d+)([mpszf])/g)].flatMap(([whole, ranks, suit]) => (ranks ? [...ranks].map((rank) => rank + suit) : whole));

/**
 * A message from scoring, with its tiles named as a player names them.
 * @param {Names} names
 */
export const inPlayersWords = (names) => local(names).replace(/[[(]?(?:\d+[mpszf])+\b[\])]?/g, (notation) => tileNames(codesIn(notation)));
