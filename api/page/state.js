// The last view, and the little that belongs to this tab alone. All else is in the document.

/** @import { Problem, State, Tab } from "./types.js" */

/** @type {State} */
export const state = {
  view: null,
  tab: "score",
  sheet: null,
  waiting: [],
  photo: null,
  drafts: new Map(),
  problems: new Map(),
  failure: null,
  notice: null,
};

/** @type {(() => void)[]} */
const listeners = [];
let isDue = false;

/** @param {() => void} listener */
export const onRedraw = (listener) => void listeners.push(listener);

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const listener of listeners) listener();
  });
}

/** Shows a problem beside its field. @type {(field: string, problem: Problem) => void} */
export function refuse(field, problem) {
  state.problems.set(field, problem);
  redraw();
}

/** Drops half-typed text and the messages about it, as their fields leave the screen. */
export function leaveFields() {
  state.drafts.clear();
  state.problems.clear();
  redraw();
}

/** @param {Tab} tab */
export function openTab(tab) {
  Object.assign(state, { tab, sheet: null });
  leaveFields();
  scrollTo(0, 0);
}

/** Whether a reload now would interrupt the player. */
export const isHandOpen = () => Boolean(state.view?.is_open || state.photo || state.sheet || state.waiting.length || state.drafts.size);
