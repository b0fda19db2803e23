// The page's words in the reader's language. Names of patterns and options come from the server.

/** @import { Problem } from "./types.js" */

export const LANGUAGES = { en: "English", "zh-Hant": "繁體中文", "zh-Hans": "简体中文" };

/** @type {Record<string, string>} */
const SUFFIXES = { en: "", "zh-Hant": "_zh", "zh-Hans": "_zh_hans" };

let language = "en";

/** @type {Record<string, string>} */
let words = {};

function preferred() {
  const tag = navigator.languages.find((one) => /^(en|zh|yue)\b/i.test(one)) ?? "en";
  if (/^en/i.test(tag)) return "en";
  return /hant|^yue|-(tw|hk|mo)\b/i.test(tag) && !/hans/i.test(tag) ? "zh-Hant" : "zh-Hans";
}

/** @param {string | null} chosen */
export async function speak(chosen) {
  const next = chosen && chosen in LANGUAGES ? chosen : preferred();
  words = (await import(`./words-${next}.js`)).default;
  document.documentElement.lang = language = next;
}

/** @type {(key: string, ...values: unknown[]) => string} */
export const t = (key, ...values) => words[key].replace(/\{(\d)\}/g, (_, place) => String(values[place]));

/** @type {(entry: object, field?: string) => string} */
export const local = (entry, field = "name") => /** @type {Record<string, string>} */ (entry)[field + SUFFIXES[language]];

/** @type {(amount: number, signDisplay?: "always" | "exceptZero") => string} */
export const number = (amount, signDisplay) => amount.toLocaleString(language, { maximumFractionDigits: 6, signDisplay });

/** @param {Problem} problem */
export function explain({ code, message }) {
  if (`error.${code}` in words) return t(`error.${code}`);
  return language === "en" ? message : t("error.other", message);
}

/** @param {string} code */
export function tileName(code) {
  if (code === "x") return t("faceDown");
  const [place, suit] = [Number(code[0]) - 1, code[1]];
  const names = t(`tiles.${suit}`).split("|");
  return names.length > 1 ? names[place] : t(`tiles.${suit}`, t("ranks").split("|")[place]);
}
