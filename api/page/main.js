// Starts the page, and draws the view.

import { catchUp, giveUp, isStale, send, start, step } from "./actions.js";
import { button, element, h, patch, row } from "./dom.js";
import "./extras.js";
import { placed, takeFile } from "./fields.js";
import { dropUnshared, saveEverything, share, unshared } from "./files.js";
import { icon } from "./icons.js";
import { scorePhoto, tryCamera } from "./photos.js";
import { isSafariTab } from "./safari.js";
import { gameScreen } from "./screens/game.js";
import { enterTiles } from "./screens/keypad.js";
import { spokenTotal } from "./screens/result.js";
import { rulesScreen } from "./screens/rules.js";
import { scoreScreen } from "./screens/score.js";
import { closeSheet, drawSheet } from "./sheet.js";
import { slot } from "./slots.js";
import { onRedraw, openTab, redraw, state } from "./state.js";
import { askToKeep, doWithoutStorage, hasOpened, isLasting, otherTabs, setAside } from "./store.js";
import { explain, hasWord, speak, t } from "./words.js";

/** @import { Child, Problem, Tab } from "./types.js" */

/** @type {Tab[]} */
const TABS = ["score", "game", "rules"];
const UNOPENED = ["bad_document", "later_format"];
const RELOADING_MAY_CURE = ["storage_lost", "engine"];

/** @param {"undo" | "redo"} way */
function nextStep(way) {
  const name = state.view?.[way];
  return name && t(hasWord(`did.${name}`) ? `did.${name}` : "did.hand");
}

/** @param {"undo" | "redo"} way */
async function takeStep(way) {
  const what = nextStep(way);
  if (!(await step(way))) return;
  state.notice = { key: `${way}ne`, what };
  closeSheet();
}

/** @param {"undo" | "redo"} way */
function stepButton(way) {
  const what = nextStep(way);
  const label = what ? `${t(way)}: ${what}` : t(way);
  return button(way, () => takeStep(way), { class: "bare", disabled: !what, "aria-label": label, title: label }, icon(way));
}

function header() {
  return [
    h("h1", {}, h("span", { lang: "zh-Hant" }, "食糊"), h("span", { class: "wide-only" }, " sikwu")),
    h("nav", {}, TABS.map((tab) => button(`tab-${tab}`, () => ((state.notice = null), openTab(tab)), { "aria-current": tab === state.tab ? "page" : null }, t(`tab.${tab}`)))),
    h("div", { class: "steps" }, stepButton("undo"), stepButton("redo")),
  ];
}

/** An app on the home screen has no reload button of its own. @param {Problem} problem */
const reloadButton = ({ code }) => RELOADING_MAY_CURE.includes(code) && button("reload", () => location.reload(), {}, t("reload"));

/** Says when the browser will not keep what is stored. */
function storageWarning() {
  if (!isLasting) return h("p", { class: "alert wide" }, "⚠ ", t("noStorage"));
  if (!isSafariTab || state.tab === "score") return null;
  return h("details", { "data-testid": "seven-days" }, h("summary", { class: "message" }, t("mayBeDeleted")),
    h("p", {}, t("sevenDays")), button("keep-copy", saveEverything, {}, t("save")));
}

/** Messages that have no field on the screen. Call this after the rest is built. */
function alerts() {
  const { failure, notice, problems } = state;
  /** @type {(part: string, text: string, ...buttons: Child[]) => HTMLElement} */
  const alert = (part, text, ...buttons) =>
    h("div", { class: "alert", role: "alert", "data-part": part }, h("p", { "data-testid": "error" }, "⚠ ", text), row(buttons));
  const dismiss = (/** @type {() => unknown} */ forget) => button("dismiss", () => (forget(), redraw()), {}, t("dismiss"));
  const afresh = () => setAside().then(() => location.reload());
  const isChange = state.waiting.some(({ action }) => action);
  const file = unshared;
  return [
    failure && (UNOPENED.includes(failure.code)
      ? alert("failure", explain(failure), button("rescue", saveEverything, {}, t("save")), button("afresh", afresh, {}, t("afresh")))
      : alert("failure", [isChange && t("notDone"), explain(failure)].filter(Boolean).join(" "),
        button("retry", send, { class: "primary" }, t("retry")), reloadButton(failure),
        failure.code === "storage_lost" && !hasOpened && button("no-storage", () => (doWithoutStorage(), send()), {}, t("withoutStorage")),
        state.view && dismiss(giveUp))),
    [...problems].filter(([field]) => !placed.has(field)).map(([field, problem]) => alert(field, explain(problem), reloadButton(problem), dismiss(() => problems.delete(field)))),
    file && h("div", { class: "alert quiet", role: "status", "data-part": "unshared" }, h("p", {}, t("fileReady", file.name)),
      row(button("share-file", () => share(file), { class: "primary" }, t("save")), button("drop-file", () => (dropUnshared(), redraw()), {}, t("cancel")))),
    notice && h("div", { class: "alert quiet", role: "status", "data-part": "notice", "data-testid": "notice" },
      h("p", {}, [t(notice.key, notice.what), ...(notice.more ?? []).map((key) => t(key))].join(" ")),
      notice.undoable === state.view?.revision && button("notice-undo", () => takeStep("undo"), {}, t("undo")), dismiss(() => (state.notice = null))),
  ];
}

function draw() {
  const { view, tab } = state;
  speak(view?.language, view?.units, ((tab === "game" && view?.game) || view)?.terms);
  placed.clear();
  patch(element("top"), header());
  const screen = tab === "score" ? scoreScreen(view) : view && (tab === "game" ? gameScreen(view) : rulesScreen(view));
  const wasAnswering = document.activeElement?.closest(".ask");
  document.body.dataset.tab = tab;
  patch(element("view"), h("div", { class: `status ${tab === "score" ? "felt" : ""}`, "data-part": "status" }, slot("status"), storageWarning()), h("div", { class: "screen", "data-part": tab }, screen));
  // The next question has taken the place of the button that had the focus.
  if (wasAnswering instanceof HTMLElement && document.activeElement === document.body) wasAnswering.focus({ preventScroll: true });
  drawSheet(view, alerts);
  const isOverFelt = tab === "score" && !document.querySelector(".status > .alert");
  patch(element("alerts"), !state.sheet && !isOverFelt && alerts());
  patch(element("top-alerts"), !state.sheet && isOverFelt && alerts());
  patch(element("capture-extras"), slot("capture"));
  element("capture").hidden = tab === "rules";
  patch(element("choose-text"), icon("picture"), t("choosePhoto"));
  patch(element("take-text"), icon("camera"), t("takePhoto"));
  patch(element("enter"), icon("tiles"), t("enterTiles"));
  if (view && !isStale()) patch(element("spoken"), spokenTotal(view));
  const isReplacing = !state.failure && state.waiting.some(({ replaces }) => replaces);
  for (const part of document.querySelectorAll("main, #sheet, #enter, .steps")) part.ariaDisabled = isReplacing ? "true" : null;
  const awaited = state.failure ? [] : state.waiting.map(({ key }) => key);
  for (const control of document.querySelectorAll("button")) control.toggleAttribute("data-waiting", awaited.includes(control.dataset.key ?? ""));
  if (view?.game || view?.memory.length) askToKeep();
  document.body.toggleAttribute("data-busy", !state.failure && (state.waiting.length > 0 || Boolean(state.photo && !state.photo.problem)));
}

/** The stored view may be an older release's, and then the page waits for a new one. */
function drawOrWait() {
  try {
    draw();
  } catch (error) {
    if (hasStarted) throw error;
    state.view = null;
    draw();
  }
}

for (const id of ["take", "choose"]) element(id).addEventListener("change", (event) => takeFile(event, scorePhoto));
element("take").addEventListener("click", (event) => tryCamera() && event.preventDefault());
element("enter").addEventListener("click", () => enterTiles());
otherTabs.addEventListener("message", catchUp);
document.addEventListener("visibilitychange", catchUp);

let hasStarted = false;
document.body.toggleAttribute("data-busy", true);
onRedraw(drawOrWait);
start().then(() => (hasStarted = true));
