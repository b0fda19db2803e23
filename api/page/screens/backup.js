// What the host keeps of this phone, and the backups that it can take.

import { isLocal } from "../backend.js";
import { club } from "../club.js";
import { button, h, hint, row } from "../dom.js";
import { field, form, input, submit, typed } from "../fields.js";
import { backup, deleteBackup, listBackups, restore } from "../host/backups.js";
import { changeKey, keyIn } from "../host/key.js";
import { isHomeScreenApp } from "../safari.js";
import { closeIfDone, openDetour } from "../sheet.js";
import { redraw, refuse } from "../state.js";
import { date, explain, local, t } from "../words.js";
import { hostSheet } from "./tables.js";

/** @import { Backup } from "../host/backups.js" */

/** @param {Backup} one */
const described = (one) => h("span", {}, t("backupOf", local(one.system), one.examples), h("small", { class: "hint" }, [date(one.time), ...one.names].join(" · ")));

/** @param {Backup} one */
function deleteSheet(one) {
  const remove = () => deleteBackup(one).then(backupsSheet, (problem) => refuse("backup", problem));
  openDetour(() => ({
    title: t("deleteBackup"),
    isForm: true,
    body: [h("ul", { class: "lines" }, h("li", {}, described(one))), hint(t("deleteBackupHint")), row(button("delete-backup", remove, { class: "primary" }, t("delete")))],
  }));
}

function backupsSheet() {
  hostSheet(t("backups"), listBackups(), (backups) => [
    hint(t(backups.length ? "backupsHint" : "noBackups")),
    h("ul", { class: "lines", "data-testid": "backups" }, backups.map((one, place) =>
      h("li", {}, described(one), row(
        button(`restore-${place}`, () => closeIfDone(restore(one).catch((problem) => refuse("backup", problem))), {}, t("restoreBackup")),
        button(`delete-${place}`, () => deleteSheet(one), {}, t("delete")))))),
  ]);
}

/** An app on the home screen has storage of its own, and a scanned code opens in the browser. */
function pastedLink() {
  function join() {
    const key = keyIn(typed("host-link"));
    if (key) changeKey(key);
    else refuse("host-link", { code: "not_a_link" });
  }
  return form("host-link", join, field(t("hostsLink"), input("host-link", "", {}, { maxlength: 200, inputmode: "url" })), submit("use-link", t("join")));
}

export function hostData() {
  const { due, done, problem } = backup;
  return [
    club.isHosted && h("div", { class: "stack", "data-part": "host-data" },
      h("p", { "data-testid": "backup" }, problem ? `⚠ ${t("notBackedUp")} ${explain(problem)}` : due && due === done ? `✓ ${t("backedUp")}` : t("backingUp")),
      hint(t("hostKeeps")),
      row(button("backups", backupsSheet, {}, t("backups")), button("leave-host", () => changeKey(null), {}, t("playAlone")))),
    !isLocal && isHomeScreenApp && pastedLink(),
  ];
}

export function backupNotice() {
  const { problem, isOffered } = backup;
  const decline = () => ((backup.isOffered = false), redraw());
  if (isOffered) {
    return h("div", { class: "alert", role: "status", "data-testid": "backups-offered" }, h("p", {}, t("backupsOffered")),
      row(button("choose-backup", backupsSheet, {}, t("backups")), button("no-backup", decline, {}, t("dismiss"))));
  }
  // Other failures stop the game too, which says so.
  return problem && /too_many|too_large|host_full/.test(problem.code) && h("p", { class: "alert", role: "status" }, t("notBackedUp"), " ", explain(problem));
}
