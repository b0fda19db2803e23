// Sends the hand to the server whenever it changes. All judging of it happens there.

import { call } from "./api.js";
import { fail, houseRules, newHand, option, state, system, takes } from "./state.js";

const UPLOAD_SIDE = 1600;
const BRACKETS = { exposed: "[]", concealed_kong: "()" };

let latest = 0; // an answer to any earlier request is stale

export const tilesOf = (hand) => hand.groups.flatMap((group) => group.tiles);

function notation(hand) {
  const written = ({ kind, tiles }) => {
    const codes = tiles.map(({ code }) => code).join("");
    return codes && BRACKETS[kind] ? BRACKETS[kind][0] + codes + BRACKETS[kind][1] : codes;
  };
  return hand.groups.map(written).join(" ");
}

export function otherSeats() {
  const { seat } = state.hand.facts;
  return seat ? ["east", "south", "west", "north"].filter((other) => other !== seat) : [];
}

function facts() {
  const { facts: given, losers } = state.hand;
  const all = { ...given, round: state.table?.round ?? given.round };
  if (option("settlement") === "differences") delete all.liable;
  if (all.horses) all.horses = all.horses.join("");
  if (all.kongs) all.kongs = all.kongs.join(";");
  if (all.seat && otherSeats().every((seat) => losers[seat] != null)) {
    all.losers = otherSeats().map((seat) => `${seat}=${losers[seat]}`).join(";");
  }
  const known = Object.entries(all).filter(([name, value]) => value !== undefined && takes(name));
  return { ...Object.fromEntries(known), rules: system().id, house_rules: houseRules() };
}

/** Lays the hand's own tiles into the server's groups, so that each keeps its place in the photo. */
function regroup(hand, { groups, declarable }, spare) {
  const taken = (kind) => (code) => {
    const alike = spare.filter((tile) => tile.code === code);
    const tile = alike.find((one) => Boolean(one.declared) === kind in BRACKETS) ?? alike[0] ?? { code };
    spare = spare.filter((other) => other !== tile);
    return Object.assign(tile, { declared: kind in BRACKETS });
  };
  hand.groups = groups.map(({ kind, tiles }) => ({ kind, tiles: tiles.map(taken(kind)) }));
  hand.declarable = declarable;
}

export async function rescore(extra = {}) {
  const { hand } = state;
  const turn = ++latest;
  Object.assign(state, { failure: null, busy: null, scoring: tilesOf(hand).length > 0 });
  if (!state.scoring) hand.score = null;
  state.changed();
  if (!state.scoring) return;
  try {
    const request = { ...facts(), ...extra, hand: notation(hand), layouts: hand.layouts };
    const score = await call("score-hand", request);
    const grouping = await call("groups", { hand: score.hand });
    if (turn !== latest) return;
    if (extra.melds) Object.assign(hand, { layouts: [], meldsChecked: true });
    hand.score = score;
    regroup(hand, grouping, tilesOf(hand));
  } catch (error) {
    if (turn !== latest) return;
    hand.score = null; // the old total belongs to other tiles
    state.failure = { error, retry: () => rescore(extra) };
  }
  state.scoring = false;
  state.changed();
}

/** After the player changes the tiles or the sets. */
export function edited() {
  const { hand } = state;
  hand.layouts = [];
  hand.groups = hand.groups.filter(({ tiles }) => tiles.length);
  const held = hand.groups.filter(({ kind }) => !(kind in BRACKETS)).flatMap(({ tiles }) => tiles);
  if (!held.some(({ code }) => code === hand.facts.winning_tile)) delete hand.facts.winning_tile;
  return rescore();
}

export function setFacts(changes) {
  Object.assign(state.hand.facts, changes);
  return rescore();
}

/** Facts given before any tiles, or for a game's hand that is not yet recorded, are this hand's. */
export function startHand() {
  const { facts: given, losers, photo } = state.hand;
  const same = state.game || state.winnersHand || !tilesOf(state.hand).length;
  if (photo) URL.revokeObjectURL(photo);
  state.hand = same ? { ...newHand({ ...given, winning_tile: undefined }), losers } : newHand();
  Object.assign(state, { tab: "score", failure: null, busy: null, scoring: false });
  latest++;
}

async function shrunk(file) {
  const image = new Image();
  try {
    image.src = URL.createObjectURL(file);
    await image.decode();
    const scale = UPLOAD_SIDE / Math.max(image.naturalWidth, image.naturalHeight);
    if (scale >= 1) return { upload: file, shown: true };
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.naturalWidth * scale, image.naturalHeight * scale].map(Math.round);
    const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", imageSmoothingQuality: "high" });
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    return { upload: (await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85))) ?? file, shown: true };
  } catch {
    return { upload: file, shown: false }; // the server reads more formats than a browser does
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

export async function scorePhoto(file) {
  startHand();
  const { hand } = state;
  const turn = latest;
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
  if (facts().joker_indicator) form.set("joker_indicator", hand.facts.joker_indicator);
  try {
    const reading = await call("read", form, progress);
    const grouping = await call("groups", { hand: reading.hand });
    if (hand !== state.hand) return;
    const seen = reading.tiles.map((one, place) => ({ code: one.tile, seen: place, declared: one.role === "meld" }));
    regroup(hand, grouping, seen.filter((one) => reading.tiles[one.seen].role !== "ignored"));
    hand.reading = reading;
    hand.layouts = reading.doubts.find(({ kind }) => kind === "melds")?.alternatives ?? [];
    hand.facts.winning_tile = reading.winning_tile ?? undefined;
    await rescore();
  } catch (error) {
    if (hand !== state.hand) return;
    state.busy = null;
    const passing = ["offline", "busy", "request_timeout"].includes(error.code);
    fail(error, passing && (() => scorePhoto(file)));
  }
}
