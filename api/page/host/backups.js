// Gives the host this phone's rules, tile memory and past games, and takes back a backup.

import { edit, onReply } from "../actions.js";
import { club, clubChanged } from "../club.js";
import { redraw, state } from "../state.js";
import { kept, keptBlobs } from "../store.js";
import { ask } from "./key.js";

/** @import { Blobs, Names, Problem } from "../types.js" */

/** @typedef {{phone: string, time: string, system: Names, examples: number, names: string[]}} Backup */

const MOST_CHARACTERS = 500_000; // in one request

export const backup = {
  /** What the phone has, and what the host was last given, as the reply's `backup` names them. */
  due: "",
  done: "",
  /** @type {Problem | null} */
  problem: null,
  /** The host has several, and this phone has nothing of its own. */
  isOffered: false,
};

let isSending = false;

/** One that is missing goes as empty text. @type {(ids: string[]) => Promise<Blobs>} */
async function textsOf(ids) {
  const stored = await keptBlobs(ids);
  return Object.fromEntries(ids.map((id) => [id, stored[id] ?? ""]));
}

/** The host needs a document's lists of past games to know them all. @param {any} document */
const withLists = async (document) => ({ document, blobs: await textsOf(document.state.older ?? []) });

async function sendAll() {
  const document = { ...JSON.parse((await kept())?.document ?? ""), undo: [], redo: [] };
  const wanted = Object.entries(await textsOf(await ask("back_up", await withLists(document))));
  let games = 0;
  while (wanted.length) {
    let size = 0;
    const full = wanted.findIndex(([, text]) => (size += text.length) > MOST_CHARACTERS);
    games += await ask("offer", { blobs: Object.fromEntries(wanted.splice(0, full + 1 || wanted.length)) });
  }
  if (!games) return;
  state.notice ??= { key: "gamesOffered", what: games };
  clubChanged();
}

async function backUp() {
  if (isSending) return;
  isSending = true;
  try {
    for (let due = backup.due; due !== backup.done; due = backup.due) {
      await sendAll();
      Object.assign(backup, { done: due, problem: null });
    }
  } catch (error) {
    backup.problem = /** @type {Problem} */ (error); // it is tried again after the next reply
  }
  isSending = false;
  redraw();
}

/** @returns {Promise<Backup[]>} */
export const listBackups = () => ask("backups");

/** @param {Backup} chosen */
export async function restore({ phone }) {
  const { settings, memory, blobs } = await ask("backup", { phone });
  backup.isOffered = false;
  return edit("restore", { settings, memory }, { blobs, anyRevision: true });
}

/** It may have been this phone's own, which is then given again. @param {Backup} chosen */
export async function deleteBackup({ phone }) {
  await ask("delete_backup", { phone });
  backup.done = "";
  await backUp();
}

/** A phone that has been wiped cannot say which backup was its own, so it takes one only if there is no other. */
async function welcome() {
  const backups = await listBackups();
  if (backups.length === 1) await restore(backups[0]);
  backup.isOffered = backups.length > 1;
}

/** @param {any} file */
async function withHostsGames(file) {
  try {
    const whole = await ask("everything", await withLists(file.document));
    return { ...whole, blobs: { ...file.blobs, ...whole.blobs } };
  } catch {
    state.notice = { key: "savedWithoutHost" };
    redraw();
    return file;
  }
}

export function keepBackups() {
  club.whole = withHostsGames;
  onReply(({ hosted, view }) => {
    if (!hosted) return;
    if (hosted.is_blank) welcome().catch(() => (backup.isOffered = true)).then(redraw);
    if (view.undo) backup.isOffered = false; // the player has gone on without one. They are still under Rules
    backup.due = hosted.backup;
    if (backup.due !== backup.done) backUp();
  });
}
