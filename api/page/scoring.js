// Sends the hand to the server whenever it changes. All judging of it happens there.

import { call } from "./api.js";
import { EVENTS, isOffered } from "./events.js";
import { layOut, pruneLayouts, regroup, tilesOf, writtenLayouts } from "./layouts.js";
import { isDeclared } from "./notation.js";
import { isRetake, lastingFacts } from "./retake.js";
import { fail, houseRules, newHand, option, state, system, takes } from "./state.js";

/** @import { Facts, Problem } from "./types.js" */

const UPLOAD_SIDE = 1600;

let latest = 0; // an answer to any earlier request is stale

export function otherSeats() {
  const { seat } = state.hand.facts;
  return seat ? ["east", "south", "west", "north"].filter((other) => other !== seat) : [];
}

function facts() {
  const { facts: given, losers } = state.hand;
  /** @type {Record<string, unknown>} */
  const all = { ...given, round: state.table?.round ?? given.round };
  if (option("settlement") === "differences") delete all.liable;
  all.horses = given.horses?.join("");
  all.kongs = given.kongs?.join(";");
  if (all.seat && otherSeats().every((seat) => losers[seat] != null)) {
    all.losers = otherSeats().map((seat) => `${seat}=${losers[seat]}`).join(";");
  }
  const known = Object.entries(all).filter(([name, value]) => value !== undefined && (name in EVENTS ? isOffered(name) : takes(name)));
  return { ...Object.fromEntries(known), rules: system().id, house_rules: houseRules() };
}

/** @param {{ melds?: unknown }} extra */
export async function rescore(extra = {}) {
  const { hand } = state;
  const turn = ++latest;
  Object.assign(state, { failure: null, busy: null, scoring: tilesOf(hand).length > 0 });
  if (!state.scoring) hand.score = null;
  state.changed();
  if (!state.scoring) return;
  try {
    const [likeliest, ...layouts] = writtenLayouts(hand);
    const request = { ...facts(), ...extra, hand: likeliest, layouts };
    const score = await call("score-hand", request);
    const grouping = await call("groups", { hand: score.hand });
    if (turn !== latest) return;
    hand.score = score;
    regroup(hand, grouping);
    if (extra.melds) hand.layouts = [];
  } catch (error) {
    if (turn !== latest) return;
    hand.score = null; // the old total belongs to other tiles
    fail(error, () => rescore(extra));
  }
  state.scoring = false;
  state.changed();
}

/** After the tiles or the sets change. */
export function edited() {
  const { hand } = state;
  pruneLayouts(hand);
  hand.groups = hand.groups.filter(({ tiles }) => tiles.length);
  const held = hand.groups.filter((group) => !isDeclared(group)).flatMap(({ tiles }) => tiles);
  if (!held.some(({ code }) => code === hand.facts.winning_tile)) delete hand.facts.winning_tile;
  return rescore();
}

/** @param {Facts} changes */
export function setFacts(changes) {
  Object.assign(state.hand.facts, changes);
  return rescore();
}

/** Facts given before any tiles are the new hand's. Any others wait in `earlier`, in case it is a retake. */
export function startHand() {
  const { hand, winnersHand } = state;
  const hadTiles = tilesOf(hand).length > 0;
  if (hand.photo) URL.revokeObjectURL(hand.photo);
  state.hand = newHand(hadTiles && !winnersHand ? {} : lastingFacts(hand.facts, Boolean(winnersHand)));
  state.hand.earlier = hadTiles ? { ...hand, earlier: null } : hand.earlier;
  Object.assign(state, { tab: "score", failure: null, busy: null, scoring: false });
  latest++;
}

/**
 * @param {File} file
 * @returns {Promise<{ upload: Blob, shown: boolean }>}
 */
async function shrunk(file) {
  const image = new Image();
  try {
    image.src = URL.createObjectURL(file);
    await image.decode();
    const scale = UPLOAD_SIDE / Math.max(image.naturalWidth, image.naturalHeight);
    if (scale >= 1) return { upload: file, shown: true };
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.naturalWidth * scale, image.naturalHeight * scale].map(Math.round);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    Object.assign(context, { fillStyle: "#fff", imageSmoothingQuality: "high" });
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    const jpeg = await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85));
    return { upload: jpeg ?? file, shown: true };
  } catch {
    return { upload: file, shown: false }; // the server reads more formats than a browser does
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** @param {File} file */
export async function scorePhoto(file) {
  startHand();
  const { hand } = state;
  const turn = latest;
  /** @param {number} share */
  const progress = (share) => {
    if (turn !== latest) return;
    state.busy = { share };
    state.changed();
  };
  progress(0);
  const { upload, shown } = await shrunk(file);
  if (shown) hand.photo = URL.createObjectURL(upload);
  const form = new FormData();
  form.set("photo", upload, "photo");
  form.set("rules", system().id);
  form.set("house_rules", JSON.stringify(houseRules()));
  if (takes("joker_indicator") && hand.facts.joker_indicator) form.set("joker_indicator", hand.facts.joker_indicator);
  try {
    const reading = await call("read", form, progress);
    const grouping = await call("groups", { hand: reading.hand });
    if (hand !== state.hand) return;
    hand.reading = reading;
    layOut(hand, reading, grouping);
    const { earlier } = hand;
    if (earlier && isRetake(hand, earlier)) Object.assign(hand, { facts: { ...earlier.facts, ...hand.facts }, losers: earlier.losers });
    if (reading.winning_tile) hand.facts.winning_tile = reading.winning_tile;
    await edited();
  } catch (error) {
    if (hand !== state.hand) return;
    state.busy = null;
    const passing = ["offline", "busy", "request_timeout"].includes(/** @type {Problem} */ (error).code);
    fail(error, passing && (() => scorePhoto(file)));
  }
}
