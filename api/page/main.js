// Starts the page, and draws the view.

import { catchUp, giveUp, isStale, send, start, step } from "./actions.js";
import { button, element, h, patch, row } from "./dom.js";
import "./extras.js";
import { placed, takeFile } from "./fields.js";
import { saveEverything } from "./files.js";
import { scorePhoto, tryCamera } from "./photos.js";
import { gameScreen } from "./screens/game.js";
import { enterTiles } from "./screens/keypad.js";
import { spokenTotal } from "./screens/result.js";
import { rulesScreen } from "./screens/rules.js";
import { scoreScreen } from "./screens/score.js";
import { drawSheet } from "./sheet.js";
import { slot } from "./slots.js";
import { leaveFields, onRedraw, openTab, redraw, state } from "./state.js";
import { askToKeep, isLasting, otherTabs, setAside } from "./store.js";
import { explain, hasWord, speak, t } from "./words.js";

/** @import { Child, Tab } from "./types.js" */

/** @type {Tab[]} */
const TABS = ["score", "game", "rules"];
const UNOPENED = ["bad_document", "later_format"];

/** @param {"undo" | "redo"} way */
function stepButton(way) {
  const name = state.view?.[way];
  const what = name && t(hasWord(`did.${name}`) ? `did.${name}` : "did.hand");
  const act = async () => {
    if (!(await step(way))) return;
    state.notice = { key: `${way}ne`, what };
    leaveFields();
  };
  const label = what ? `${t(way)}: ${what}` : t(way);
  return button(way, act, { class: "icon", disabled: !name, "aria-label": label, title: label }, way === "undo" ? "↶" : "↷");
}

function header() {
  return [
    h("h1", {}, h("span", { lang: "zh-Hant" }, "食糊"), h("span", { class: "wide-only" }, " sikwu")),
    h("nav", {}, TABS.map((tab) => button(`tab-${tab}`, () => openTab(tab), { "aria-current": tab === state.tab ? "page" : null }, t(`tab.${tab}`)))),
    h("div", { class: "steps" }, stepButton("undo"), stepButton("redo")),
  ];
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
  return [
    failure && (UNOPENED.includes(failure.code)
      ? alert("failure", explain(failure), button("rescue", saveEverything, {}, t("save")), button("afresh", afresh, {}, t("afresh")))
      : alert("failure", [isChange && t("notDone"), explain(failure)].filter(Boolean).join(" "),
        button("retry", send, { class: "primary" }, t("retry")), state.view && dismiss(giveUp))),
    [...problems].filter(([field]) => !placed.has(field)).map(([field, problem]) => alert(field, explain(problem), dismiss(() => problems.delete(field)))),
    notice && h("div", { class: "alert quiet", role: "status", "data-part": "notice", "data-testid": "notice" },
      h("p", {}, t(notice.key, notice.what)), dismiss(() => (state.notice = null))),
  ];
}

function draw() {
  const { view, tab } = state;
  speak(view?.language);
  placed.clear();
  patch(element("top"), header());
  const screen = tab === "score" ? scoreScreen(view) : view && (tab === "game" ? gameScreen(view) : rulesScreen(view));
  const unkept = !isLasting && h("p", { class: "alert wide" }, "⚠ ", t("noStorage"));
  patch(element("view"), h("div", { class: "status", "data-part": "status" }, slot("status"), unkept), h("div", { class: "screen", "data-part": tab }, screen));
  drawSheet(view, alerts);
  patch(element("alerts"), !state.sheet && alerts());
  patch(element("capture-extras"), slot("capture"));
  element("capture").hidden = tab === "rules";
  for (const [id, key] of [["take-text", "takePhoto"], ["choose-text", "choosePhoto"], ["enter", "enterTiles"]]) patch(element(id), t(key));
  if (view && !isStale()) patch(element("spoken"), spokenTotal(view));
  const isReplacing = !state.failure && state.waiting.some(({ replaces }) => replaces);
  for (const part of document.querySelectorAll("main, #sheet, #enter, .steps")) part.ariaDisabled = isReplacing ? "true" : null;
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
