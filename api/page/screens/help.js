// How to use the page, and the table's words.

import { h } from "../dom.js";
import { openSheet } from "../sheet.js";
import { t } from "../words.js";

const STEPS = ["photo", "fix", "game", "undo"];
const TERMS = ["seung", "pong", "gong", "long", "short", "false", "liable", "streak", "seats", "several"];

/** @param {string} term */
function defined(term) {
  const [name, meaning] = t(`term.${term}`).split("|");
  return [h("dt", {}, name), h("dd", {}, meaning)];
}

export const helpSheet = () =>
  openSheet(() => ({
    title: t("help"),
    body: [STEPS.map((step) => h("p", {}, t(`help.${step}`))), h("h3", {}, t("terms")), h("dl", { tabindex: 0 }, TERMS.map(defined))],
  }));
