// Sends actions one at a time, in order. A new view is shown only once its document is stored.

import { answer } from "./backend.js";
import { leaveFields, onRedraw, redraw, state } from "./state.js";
import { format1, kept, keptBlobs, otherTabs, replace } from "./store.js";
import { justChanged, tappedKey } from "./taps.js";

/** @import { Actions, Kept, Problem, Reply, Sending, View, Waiting } from "./types.js" */

const OWN_NOTICE = ["undo", "redo"];
const RECORDING = ["record", "draw", "false_win"];

let isSending = false;

/** @type {(waiting: Sending) => Promise<Reply | null>} null unless it was done */
function enqueue(sending) {
  if (state.failure && !sending.follows) drop(); // the player has moved on from what failed
  const last = state.waiting.at(-1);
  // A tap on a screen that is about to be replaced may mean something else on the next.
  if (last?.replaces && !sending.anyRevision) return Promise.resolve(null);
  state.notice = null;
  for (const field of state.problems.keys()) if (!state.drafts.has(field) || field === sending.field) state.problems.delete(field);
  return new Promise((finish) => {
    state.waiting.push({ ...sending, revision: state.view?.revision ?? 0, key: tappedKey(), finish });
    send();
  });
}

/** @typedef {<Name extends keyof Actions>(name: Name, fields?: Actions[Name], more?: Sending) => Promise<Reply | null>} Act */

/**
 * A small change, after which the screen's controls mean what they did. Others may queue behind it.
 * @type {Act}
 */
export const edit = (name, fields, more = {}) => enqueue({ action: { do: name, now: new Date().toISOString(), ...fields }, ...more });

/**
 * A change such as recording a hand. Until it is done, taps do nothing.
 * @type {Act}
 */
export const step = (name, fields, more = {}) => edit(name, fields, { ...more, replaces: true });

/** @param {string} blob */
export const showPastGame = (blob) => enqueue({ show: blob, needs: [blob], anyRevision: true });

/** Asks for the view again. Nobody tapped for it, so what the page is saying stays. */
export function refresh() {
  state.waiting.push({ anyRevision: true, revision: state.view?.revision ?? 0, finish() {} });
  send();
}

/** @type {((reply: Reply) => void)[]} */
const replyListeners = [];

/** @param {(reply: Reply) => void} listener is called once a reply is stored, and before it is shown */
export const onReply = (listener) => void replyListeners.push(listener);

/** Whether the view lags behind what was tapped or typed. A record that failed has changed nothing, and may be tapped again. */
export const isStale = () => state.waiting.some(({ action, replaces }) => action && !(replaces && state.failure));

function drop() {
  state.failure = null;
  for (const { finish } of state.waiting.splice(0)) finish(null);
}

export function giveUp() {
  drop();
  redraw();
}

export async function send() {
  if (isSending) return redraw();
  isSending = true;
  state.failure = null;
  redraw();
  try {
    while (state.waiting.length) await sendFirst(state.waiting[0]);
  } catch (error) {
    state.failure = /** @type {Problem} */ (error);
    if (error instanceof Error) reportError(error);
  }
  isSending = false;
  redraw();
}

/** One that is missing goes as empty text, so that it is not asked for again. @param {Sending} sending */
async function wantedBlobs({ needs = [], blobs }) {
  const stored = await keptBlobs(needs);
  return Object.fromEntries(needs.map((id) => [id, String(stored[id] ?? blobs?.[id] ?? "")]));
}

/** @param {Waiting} first */
async function sendFirst(first) {
  const before = await kept();
  const revision = first.anyRevision ? (before?.revision ?? 0) : first.revision;
  const request = { action: first.action && { ...first.action, revision }, show: first.show, missed: first.missed, blobs: first.needs && (await wantedBlobs(first)) };
  const fields = JSON.stringify(request).slice(1, -1);
  /** @type {Reply} */
  const reply = JSON.parse(await answer(`{"document":${before?.document ?? null}${fields && ","}${fields}}`));
  if (reply.outcome === "wanting") return void (first.needs = [...(first.needs ?? []), ...reply.wants]);
  const { view } = reply;
  const after = { ...before, ...first.marks, document: JSON.stringify(reply.document), revision: view.revision, view };
  const isChange = view.revision !== (before?.revision ?? 0);
  const stored = replace(before, after, { ...first.blobs, ...reply.blobs });
  // With nothing new to keep, a full disk must not stop the page from showing what it has.
  if (!(await (isChange ? stored : stored.catch(() => true)))) return; // another tab came first, so try again on its document
  if (isChange) otherTabs.postMessage(null);
  state.waiting.shift();
  const isOvertaken = (before?.revision ?? 0) !== first.revision;
  if (reply.outcome === "stale") state.notice = { key: "stale" };
  for (const listener of replyListeners) listener(reply);
  // What was tapped behind this action follows on from it, unless another tab has acted since those taps.
  if (!isOvertaken) for (const next of state.waiting) if (next.revision === first.revision) next.revision = view.revision;
  if (reply.problem) state.problems.set(first.field ?? reply.problem.field ?? "", reply.problem);
  const name = request.action?.do ?? "";
  if (isChange && before && !OWN_NOTICE.includes(name)) state.notice = memoryNotice(before.view, view) ?? state.notice;
  if (reply.notice) state.notice = { key: reply.notice, more: reply.left_out, undoable: isChange ? view.revision : undefined };
  // It has no Undo of its own, as that would lie under a finger that has just tapped Record.
  else if (reply.outcome === "done" && isChange && RECORDING.includes(name)) state.notice = { key: `recorded.${name}` };
  show(view, isOvertaken);
  if (first.replaces) justChanged();
  first.finish(reply.outcome === "done" ? reply : null);
}

/** @type {(before: View, after: View) => typeof state.notice} */
function memoryNotice({ memory: had }, { memory: has, revision }) {
  /** @type {(these: View["memory"], those: View["memory"]) => number} */
  const beyond = (these, those) => these.filter((one) => !those.some(({ crop, tile }) => crop === one.crop && tile === one.tile)).length;
  const [added, gone] = [beyond(has, had), beyond(had, has)];
  return added || gone ? { key: added ? "remembered" : "forgotten", what: added || gone, undoable: revision } : null;
}

/** @type {(view: View, isAnotherTabs: boolean) => void} */
function show(view, isAnotherTabs) {
  if (isAnotherTabs && state.view && view.revision !== state.view.revision) {
    state.sheet = null; // it may be about a tile or an entry that has gone
    leaveFields();
  }
  state.view = view;
  redraw();
}

/** @type {{resolve: (view: View) => void, reject: (failure: Problem) => void}[]} */
const awaitingView = [];

onRedraw(() => {
  const { view, failure } = state;
  if (view) for (const { resolve } of awaitingView.splice(0)) resolve(view);
  else if (failure) for (const { reject } of awaitingView.splice(0)) reject(failure);
});

/**
 * The view, once there is one. If the first request for it failed, that is sent again.
 * @returns {Promise<View>}
 */
export async function currentView() {
  if (state.view) return state.view;
  if (state.failure) send();
  return new Promise((resolve, reject) => awaitingView.push({ resolve, reject }));
}

/** Shows what another tab has stored. */
export async function catchUp() {
  const record = await kept().catch(() => undefined);
  if (!record || record.revision <= (state.view?.revision ?? Infinity)) return;
  if (isSending) setTimeout(catchUp, 50);
  else show(record.view, true);
}

/** Shows the last view at once. Then asks for today's, as the host's rules or the release may have changed. */
export async function start() {
  /** Null if storage failed, and then it is not known what has been migrated. @type {Kept | undefined | null} */
  const record = await kept().catch(() => null);
  state.view = record?.view ?? null;
  const old = Object.entries(record === null ? {} : format1()).filter(([name, text]) => record?.[/** @type {"game"} */ (name)] !== text);
  const opened = old.map(([name, text]) => edit("migrate", { [name]: text }, { anyRevision: true, marks: { [name]: text }, field: `old ${name}` }));
  await Promise.all([...opened, enqueue({ anyRevision: true })]);
}
