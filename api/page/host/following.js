// Keeps the page up to date with the host's game.

import { onReply, refresh, send } from "../actions.js";
import { clubChanged } from "../club.js";
import { handLine } from "../screens/history.js";
import { closeSheet } from "../sheet.js";
import { onRedraw, redraw, state } from "../state.js";
import { speak } from "../words.js";
import { listen } from "./stream.js";

/** @import { Problem, Reply } from "../types.js" */
/** @import { Change } from "./stream.js" */

/** By the reply's `news`. */
const NEWS = [null, "news.facts", "news.game", "news.deal"];
const CURED_BY_CONNECTING = ["offline", "busy"];

/** Why changes are not coming, if they are not. @type {Problem | null} */
export let lost = null;

/** Changes when a game starts or ends. */
export let tablesVersion = "";

/** The latest from the stream, until the page has caught up with it. @type {Change | null} */
let heard = null;
let version = 0;

/** @param {Reply} reply */
function takeNews(reply) {
  const { hosted, problem, view } = reply;
  if (!hosted) return;
  const isAsked = view.is_overtaken && problem?.code === "overtaken";
  if (isAsked) reply.problem = null; // the question says it
  version = hosted.version;
  for (const next of state.waiting) next.missed = Math.max(next.missed ?? 0, hosted.news);
  if (NEWS[hosted.news] === "news.deal" || isAsked) closeSheet(); // what it asks is of a hand that is over
  const notice = hosted.notice ?? (!problem && !view.is_overtaken && NEWS[hosted.news]); // those say it themselves
  if (!notice) return;
  speak(view.language, view.units, view.terms); // this view has not been drawn yet
  state.notice = { key: notice, what: handLine(view.game) };
}

/** A reply to a tap brings the news too. A photo that is being read must learn what was recorded meanwhile. */
function catchUpIfIdle() {
  if (!heard || !state.view || state.waiting.length || (state.photo && !state.photo.problem)) return;
  const mayJoin = !state.view.game && !state.drafts.size; // unless names are being typed for a new game
  const isBehind = heard.version !== version || mayJoin;
  heard = null;
  if (isBehind) refresh();
}

/** @param {Change} change */
function onchange(change) {
  // The host counts an action once, however often it is sent.
  if (CURED_BY_CONNECTING.includes(state.failure?.code ?? "")) send();
  if (change.tables !== tablesVersion) clubChanged();
  [heard, tablesVersion, lost] = [change, change.tables, null];
  redraw();
}

/**
 * A browser opens only six connections to a host, so only the tab that was last used has a stream.
 * The others show what it stores.
 * @param {string} key
 */
export function follow(key) {
  const tabs = new BroadcastChannel(`sikwu stream ${location.pathname}`);
  /** When this tab took the stream, or 0. */
  let since = 0;
  /** @type {{game: string | null, stop: () => void} | null} */
  let stream = null;

  function connect() {
    if (!state.view) return;
    const game = state.view.game?.id ?? null;
    if (since && stream?.game === game) return;
    stream?.stop();
    stream = since ? { game, stop: listen("events", { key, game }, onchange, (problem) => ((lost = problem), redraw())) } : null;
  }

  function take() {
    if (since || document.hidden) return;
    tabs.postMessage((since = Date.now() + Math.random()));
    connect();
  }

  /** @param {boolean} offers it to the other tabs */
  function leave(offers) {
    if (since && offers) tabs.postMessage(0);
    [since, lost] = [0, null];
    connect();
  }

  tabs.onmessage = ({ data }) => (data ? data > since && leave(false) : take());
  document.addEventListener("visibilitychange", () => (document.hidden ? leave(true) : take()));
  addEventListener("pagehide", () => leave(true));
  addEventListener("online", () => (leave(false), take()));
  for (const name of ["pageshow", "focus", "pointerdown", "keydown"]) addEventListener(name, take, true);
  onReply(takeNews);
  onRedraw(() => (connect(), catchUpIfIdle()));
  take();
}
