// The sheet that slides over the page.

import { button, element, h, patch } from "./dom.js";
import { leaveFields, state } from "./state.js";
import { t } from "./words.js";

/** @import { Child, State, View } from "./types.js" */

const dialog = /** @type {HTMLDialogElement} */ (element("sheet"));
let opened = 0;

/** The sheet that the open one is a detour from. @type {State["sheet"]} */
let behind = null;

/** @param {State["sheet"]} describe is called at each draw, and closes the sheet by returning nothing */
export function openSheet(describe) {
  [state.sheet, behind] = [describe, null];
  state.notice = null;
  opened++;
  dialog.scrollTop = 0;
  leaveFields();
}

export function closeSheet() {
  state.sheet = null;
  leaveFields();
}

/** Opens a sheet in place of any that is open, which `leaveSheet` goes back to. @param {State["sheet"]} describe */
export function openDetour(describe) {
  const before = state.sheet;
  openSheet(describe);
  behind = before;
}

export const leaveSheet = () => (behind ? openSheet(behind) : closeSheet());

/** @type {<T>(sent: Promise<T>) => Promise<unknown>} */
export const closeIfDone = async (sent) => (await sent) && closeSheet();

dialog.addEventListener("click", (event) => event.target === dialog && leaveSheet());
// A field saves as it loses the focus. Were that after the dialog had closed, its redraw would open the dialog again.
dialog.addEventListener("cancel", () => document.activeElement instanceof HTMLInputElement && document.activeElement.blur());
dialog.addEventListener("close", () => !dialog.open && state.sheet && leaveSheet());

/** A dialog adds one step to the history, for Back to take. If it has closed since, Back goes on past it. */
export const catchBack = () => history.state?.isSheet || history.pushState({ isSheet: true }, "");

history.scrollRestoration = "manual";
addEventListener("popstate", () => {
  if (history.state?.isSheet || location.hash) return; // a link with a # was opened, which is no step back
  const other = /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[open]:not(#sheet)"));
  if (other) other.close();
  else if (state.sheet) leaveSheet();
  else history.back();
});

/**
 * @param {View | null} view
 * @param {() => Child} alerts
 */
export function drawSheet(view, alerts) {
  const sheet = view && state.sheet?.(view);
  if (!sheet) {
    state.sheet = null;
    dialog.close();
    return patch(dialog);
  }
  const done = button("done", leaveSheet, { class: sheet.isForm ? null : "primary" }, t(sheet.isForm ? "cancel" : "done"));
  // The sheet grows upwards, so an alert at its top moves no control.
  patch(dialog, h("div", { class: "stack", "data-part": opened },
    h("div", { class: "spread", "data-part": "title" }, h("h2", { id: "sheet-title" }, sheet.title), done),
    h("div", { class: "alerts", "data-part": "alerts" }, alerts()), sheet.body));
  catchBack();
  if (!dialog.open) dialog.showModal();
  else if (!dialog.contains(document.activeElement)) dialog.querySelector("button")?.focus();
}
