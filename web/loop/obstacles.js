// Why a button is off, or null. The server has the last word; these spare a refusal on the record.

import { lacks } from "../lib/session.js";

/** For anything that adds to the loop's record, and takes `role`. */
export function cannotAct(loop, role) {
  if (!loop.installed) return "This loop is uninstalled.";
  if (loop.needsImport) return "This loop's history must be imported first.";
  return lacks(role);
}

export const cannotPropose = (loop) =>
  cannotAct(loop, "proposer") ?? (loop.drifted ? "Settle the drift first." : null);

export const cannotRollBack = (loop) =>
  cannotAct(loop, "approver") ??
  (loop.active ? null : "The original spec is installed: there is nothing to undo.");

export const cannotRebuild = (loop) =>
  cannotAct(loop, "approver") ?? (loop.running ? "It can be rebuilt once the run ends." : null);
