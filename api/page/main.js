// Starts the page, and draws whichever view is open.

import { call } from "./api.js";
import { button, card, element, h, inputOf, redraw } from "./dom.js";
import { eventsCard, flowersRow, guangdongCard, loserBanner, losersCard, questionsCard } from "./facts.js";
import { gameView, loadTable, tableLine } from "./game.js";
import { addTiles, doubtsCard, handCard } from "./hand.js";
import { tilesOf } from "./layouts.js";
import { photoCard } from "./photo.js";
import { patternsCard, paymentsCard, summary, totalCard, waitsCard } from "./result.js";
import { rescore, scorePhoto, startHand } from "./scoring.js";
import { settingsView } from "./settings.js";
import { drawSheet } from "./sheet.js";
import { fail, loadStored, state, system, takes } from "./state.js";
import { tile } from "./tiles.js";
import { explain, local, speak, t } from "./words.js";

/** @import { Child, Tab } from "./types.js" */

/** @type {Tab[]} */
const TABS = ["score", "game", "rules"];

/** @type {Promise<void>} */
let ready;

function welcomeCard() {
  /** @param {string} codes */
  const example = (codes) => h("span", { class: "strip" }, codes.split(" ").map(tile));
  return card(t("welcome"), h("div", { class: "example", "aria-hidden": true }, example("7z 7z 7z"), example("2f"), example("2m 3m 4m 5p 6p 7p 3s 4s 5s 1z 1z")),
    h("p", {}, t("layoutHint")), h("p", { class: "hint" }, t("privacy")));
}

function scoreView() {
  const { hand, winnersHand, busy, failure } = state;
  const hasTiles = tilesOf(hand).length > 0;
  const asksFlowers = hand.score?.questions.some(({ id }) => id === "flowers");
  return [
    h("p", { class: "hint wide", "data-testid": "context" }, local(system()), state.table && ` · ${tableLine(state.table)}`),
    winnersHand && loserBanner(winnersHand),
    busy && card(t(busy.share < 1 ? "sending" : "reading"), h("progress", { value: busy.share < 1 ? busy.share : null, "aria-label": t("sending") })),
    totalCard(),
    doubtsCard(),
    hasTiles ? [handCard(), waitsCard(), questionsCard()] : !hand.photo && !hand.reading && !busy && !failure && welcomeCard(),
    takes("horses") && guangdongCard(),
    patternsCard(),
    takes("losers") && !winnersHand && hasTiles && losersCard(),
    paymentsCard(),
    photoCard(),
    hasTiles && !winnersHand && eventsCard(),
    takes("flowers") && !asksFlowers && !busy && card(null, flowersRow()),
  ];
}

function alerts() {
  const { failure, notice } = state;
  /** @param {Child[]} children */
  const alert = (...children) => h("section", { class: "card warning wide spread", role: "alert" }, children);
  return [
    failure && alert(h("p", { "data-testid": "error" }, "⚠ ", explain(failure.error)), failure.retry && button("retry", failure.retry, { class: "primary" }, t("retry"))),
    notice && alert(h("p", {}, t(notice)), button("dismiss", () => ((state.notice = null), draw()), {}, t("done"))),
  ];
}

function draw() {
  const views = { score: scoreView, game: gameView, rules: settingsView };
  /** @param {Tab} tab */
  const open = (tab) => () => {
    state.tab = tab;
    if (!state.failure?.retry) state.failure = null;
    draw();
    scrollTo(0, 0);
  };
  redraw(element("tabs"), TABS.map((tab) => button(`tab-${tab}`, open(tab), { "aria-current": tab === state.tab && "page" }, t(`tab.${tab}`))));
  redraw(element("view"), alerts(), state.catalogue && views[state.tab](state.catalogue));
  drawSheet();
  element("capture").hidden = state.tab !== "score";
  for (const [id, key] of [["take-text", "takePhoto"], ["choose-text", "choosePhoto"], ["enter", "enterTiles"]]) element(id).textContent = t(key);
  if (element("spoken").textContent !== summary()) element("spoken").textContent = summary();
}

async function connect() {
  try {
    const [catalogue] = await Promise.all([call("rules"), loadTable()]);
    state.catalogue = catalogue;
    await rescore();
  } catch (error) {
    fail(error, () => (ready = connect()));
  }
}

for (const id of ["take", "choose"]) {
  element(id).addEventListener("change", async (event) => {
    const input = inputOf(event);
    const file = input.files?.[0];
    input.value = ""; // so that the same file can be chosen again
    await ready;
    if (file && state.catalogue) scorePhoto(file);
    scrollTo(0, 0);
  });
}
element("enter").addEventListener("click", async () => {
  await ready;
  if (!state.catalogue) return;
  startHand();
  draw();
  addTiles();
});
// Another tab may have played on, and this one must not write an older game over it.
addEventListener("storage", () => (loadStored(), (ready = connect())));

// A redraw between a press and its release would swallow the tap, as when leaving a number field.
let pressed = false;
let pending = false;
let release = 0;
addEventListener("pointerdown", () => (clearTimeout(release), (pressed = true)));
for (const event of ["pointerup", "pointercancel"]) {
  addEventListener(event, () => (release = setTimeout(() => ((pressed = false), pending && state.changed()), 60)));
}
state.changed = () => {
  pending = pressed && document.activeElement?.tagName !== "SELECT";
  if (!pending) queueMicrotask(draw);
};

loadStored();
ready = speak(state.settings.language).then(connect);
