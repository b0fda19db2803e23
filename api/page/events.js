// The rare events that a player can tick.

import { option, state, takes } from "./state.js";

// Each event's fact, and the pattern that it earns.
/** @type {Record<string, string>} */
export const EVENTS = {
  last_tile: "last_tile",
  robbing_kong: "robbing_kong",
  kong_replacement: "kong_replacement",
  double_kong: "double_kong",
  heavenly: "heavenly_hand",
  earthly: "earthly_hand",
  human: "human_hand",
  original_call: "original_call",
  manual_limit: "manual_limit",
  joker_discarded: "joker_discarded",
};

/**
 * An event has a button, and counts, only while this holds.
 * @param {string} fact
 */
export const isOffered = (fact) =>
  takes(fact) && option(EVENTS[fact]) !== false && (fact !== "joker_discarded" || Boolean(state.hand.facts.joker_indicator));
