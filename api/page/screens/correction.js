// Asks whose new tiles are, while a past hand is being corrected.

import { step } from "../actions.js";
import { button, h } from "../dom.js";
import { closeSheet, openSheet } from "../sheet.js";
import { state } from "../state.js";
import { t } from "../words.js";

/** Tiles for a loser or for another winner are plainly that hand's. */
export function isCorrecting() {
  const form = state.view?.form;
  return Boolean(form?.event && !form.joins && form.loser === null);
}

/** @param {(event: string | null) => unknown} take is given the past hand, or null once its correction is dropped */
export function askWhoseTiles(take) {
  const forNext = async () => (await step("go_back")) && (closeSheet(), take(null));
  openSheet(({ form }) => form.event === null ? null : {
    title: t("whoseTiles"),
    isForm: true,
    body: h("div", { class: "stack" },
      button("for-past", () => (closeSheet(), take(form.event)), { class: "primary" }, t("forPastHand", form.number)),
      button("for-next", forNext, {}, t("forNextHand"))),
  });
}
