// Everything that the page knows, and the part of it that is kept on the phone.

/** @import { Facts, Hand, Problem, State } from "./types.js" */

const FORMAT = 1;

const noSettings = () => ({ rules: null, language: null, house: {} });

/** @type {(facts?: Facts) => Hand} */
export const newHand = (facts = {}) => ({
  groups: [],
  declarable: [],
  layouts: [],
  facts,
  losers: {},
  reading: null,
  photo: null,
  score: null,
  checked: false,
  checkedPlaces: new Set(),
  earlier: null,
});

/** @type {State} */
export const state = {
  tab: "score",
  catalogue: null,
  settings: noSettings(),
  game: null,
  table: null,
  hand: newHand(),
  winnersHand: null,
  busy: null,
  scoring: false,
  rulesToCheck: 0,
  failure: null,
  notice: null,
  changed: () => {},
};

/**
 * @param {string} name
 * @param {(stored: any) => unknown} isSound
 */
function load(name, isSound) {
  let text = null;
  try {
    text = localStorage.getItem(`sikwu.${name}`);
    const stored = JSON.parse(text ?? "null");
    if (stored === null || (stored.format === FORMAT && isSound(stored))) return stored;
  } catch {
    if (text === null) return null;
  }
  // It may be a later release's, so it is put aside and never overwritten.
  localStorage.setItem(`sikwu.${name}.unread.${Date.now()}`, String(text));
  localStorage.removeItem(`sikwu.${name}`);
  state.notice = "unreadable";
  return null;
}

export function loadStored() {
  state.settings = load("settings", (stored) => stored.house) ?? noSettings();
  state.game = load("game", (stored) => stored.players.length === 4 && Array.isArray(stored.results));
}

/** @param {"settings" | "game"} name */
export function save(name) {
  try {
    if (state[name]) localStorage.setItem(`sikwu.${name}`, JSON.stringify({ ...state[name], format: FORMAT }));
    else localStorage.removeItem(`sikwu.${name}`);
  } catch {
    state.notice = "unsaved";
  }
}

export function system() {
  const { systems = [], default: usual } = state.catalogue ?? {};
  const found = systems.find(({ id }) => id === state.settings.rules) ?? systems.find(({ id }) => id === usual);
  if (!found) throw new Error("The rules have not been loaded.");
  return found;
}

export const houseRules = () => state.settings.house[system().id] ?? {};

/** @param {string} fact */
export const takes = (fact) => system().facts.includes(fact);

/** @param {string} id */
export const option = (id) => houseRules()[id] ?? system().options.find((one) => one.id === id)?.default;

/** Whether the score on show is about to be replaced. */
export const isStale = () => state.scoring || state.rulesToCheck > 0;

/**
 * @param {unknown} error
 * @param {false | (() => void)} [retry]
 */
export function fail(error, retry) {
  state.failure = { error: /** @type {Problem} */ (error), retry };
  state.changed();
}
