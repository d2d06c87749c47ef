// What about a loop needs attention, most pressing first.

import { number } from "../lib/format.js";
import { badge } from "../parts/badges.js";

export function attention(loop) {
  return [
    loop.trouble && badge("bad", "blocked", "Unreadable"),
    loop.drifted && badge("bad", "pencil", "Drifted"),
    loop.interrupted && badge("warn", "warning", "Change unfinished"),
    loop.outOfDate && badge("warn", "warning", "Output out of date"),
    loop.needsImport && badge("warn", "layers", "Needs import"),
    loop.pending > 0 && badge("accent", "pending", `${number(loop.pending)} to review`),
    loop.stale > 0 && badge("neutral", "stale", `${number(loop.stale)} stale`),
    loop.running && badge("good", "play", "Running"),
  ].filter(Boolean);
}
