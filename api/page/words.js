// The page's words in the reader's language. Names of patterns and options come from the server.

export const LANGUAGES = { en: "English", "zh-Hant": "繁體中文", "zh-Hans": "简体中文" };
const SUFFIXES = { en: "", "zh-Hant": "_zh", "zh-Hans": "_zh_hans" };

let language = "en";
let words = {};

function preferred() {
  const tag = navigator.languages.find((one) => /^(en|zh|yue)\b/i.test(one)) ?? "en";
  if (/^en/i.test(tag)) return "en";
  return /hant|^yue|-(tw|hk|mo)\b/i.test(tag) && !/hans/i.test(tag) ? "zh-Hant" : "zh-Hans";
}

export async function speak(chosen) {
  const next = chosen in LANGUAGES ? chosen : preferred();
  words = (await import(`./words-${next}.js`)).default;
  document.documentElement.lang = language = next;
}

export const t = (key, ...values) => words[key].replace(/\{(\d)\}/g, (_, place) => values[place]);
export const local = (entry, field = "name") => entry[field + SUFFIXES[language]];
export const number = (amount, signDisplay) => amount.toLocaleString(language, { maximumFractionDigits: 6, signDisplay });

export function explain({ code, message }) {
  if (`error.${code}` in words) return t(`error.${code}`);
  return language === "en" ? message : t("error.other", message);
}

export function tileName(code) {
  if (code === "x") return t("faceDown");
  const [rank, suit] = code;
  const names = t(`tiles.${suit}`).split("|");
  return names.length > 1 ? names[rank - 1] : t(`tiles.${suit}`, t("ranks").split("|")[rank - 1]);
}
