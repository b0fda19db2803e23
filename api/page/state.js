// Everything that the page knows, and the part of it that is kept on the phone.

const FORMAT = 1;

export const newHand = (facts = {}) => ({
  groups: [], // each has a `kind` and `tiles`; a tile has a `code`, and `seen` if the photo showed it
  declarable: [],
  layouts: [], // the declared sets of each way in which the tiles may lie, until the player settles it
  facts,
  losers: {},
  reading: null,
  photo: null,
  score: null,
  checked: false, // the player has accepted all the tiles
  checkedPlaces: new Set(), // in the reading, of tiles that the player has set, added or removed
  earlier: null, // the last hand that had tiles
});

export const state = {
  tab: "score",
  catalogue: null,
  settings: null,
  game: null,
  table: null,
  hand: newHand(),
  winnersHand: null, // set aside while a loser's tiles are scored
  busy: null,
  scoring: false,
  rulesToCheck: 0,
  failure: null,
  notice: null,
  changed: () => {},
};

function load(name, isSound) {
  let text = null;
  try {
    text = localStorage.getItem(`sikwu.${name}`);
    const stored = JSON.parse(text);
    if (stored === null || (stored.format === FORMAT && isSound(stored))) return stored;
  } catch {
    if (text === null) return null;
  }
  // It may be a later release's, so it is put aside and never overwritten.
  localStorage.setItem(`sikwu.${name}.unread.${Date.now()}`, text);
  localStorage.removeItem(`sikwu.${name}`);
  state.notice = "unreadable";
  return null;
}

export function loadStored() {
  state.settings = load("settings", (stored) => stored.house) ?? { rules: null, language: null, house: {} };
  state.game = load("game", (stored) => stored.players.length === 4 && Array.isArray(stored.results));
}

export function save(name) {
  try {
    if (state[name]) localStorage.setItem(`sikwu.${name}`, JSON.stringify({ ...state[name], format: FORMAT }));
    else localStorage.removeItem(`sikwu.${name}`);
  } catch {
    state.notice = "unsaved";
  }
}

export function system() {
  const { systems, default: usual } = state.catalogue;
  return systems.find(({ id }) => id === state.settings.rules) ?? systems.find(({ id }) => id === usual);
}

export const houseRules = () => state.settings.house[system().id] ?? {};
export const takes = (fact) => system().facts.includes(fact);
export const option = (id) => houseRules()[id] ?? system().options.find((one) => one.id === id)?.default;

/** Whether the score on show is about to be replaced. */
export const isStale = () => state.scoring || state.rulesToCheck > 0;

export function fail(error, retry) {
  state.failure = { error, retry };
  state.changed();
}
