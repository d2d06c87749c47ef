// Why a button is off, or null. The server decides; asking it in vain would only put a refusal on record.

import { lacks } from "../lib/session.js";

export const UNREADABLE = "This loop's files cannot be read.";

/** For anything that adds to the loop's record, and takes `role`. */
export function cannotAct(loop, role) {
  if (!loop.installed) return "This loop is uninstalled.";
  if (loop.needsImport) return "This loop's history must be imported first.";
  return lacks(role);
}

/** For what starts from the source on disk. */
function cannotChange(loop, role) {
  if (loop.trouble) return UNREADABLE;
  return cannotAct(loop, role) ?? (loop.sourceDrifted ? "Settle the drift first." : null);
}

export const cannotPropose = (loop) => cannotChange(loop, "proposer");
export const cannotRollBack = (loop) => cannotChange(loop, "approver");

export const cannotRebuild = (loop) =>
  cannotAct(loop, "approver") ?? (loop.running ? "It can be rebuilt once the run ends." : null);
