// One loop in the overview: what about it needs attention, and its newest candidates.

import { query } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number, shortId } from "../lib/format.js";
import { loopUrl } from "../lib/router.js";
import { badge } from "../parts/badges.js";
import { candidateRow } from "../parts/candidate-row.js";

/** Most pressing first. Each is a field of a loop, and the badge that it gets if that is set. */
const CONCERNS = [
  ["trouble", () => badge("bad", "blocked", "Unreadable")],
  ["drifted", () => badge("bad", "pencil", "Drifted")],
  ["interrupted", () => badge("warn", "warning", "Change unfinished")],
  ["outOfDate", () => badge("warn", "warning", "Output out of date")],
  ["needsImport", () => badge("warn", "layers", "Needs import")],
  ["pending", (amount) => badge("accent", "pending", `${number(amount)} to review`)],
  ["stale", (amount) => badge("neutral", "stale", `${number(amount)} stale`)],
];

/** Higher is more pressing, and 0 is a loop with nothing to do. */
export const urgency = (loop) => CONCERNS.toReversed().findLastIndex(([field]) => loop[field]) + 1;

export function loopRow(loop, pending = []) {
  const revision = loop.active ? ["Revision ", h("span.mono", shortId(loop.active))] : "Original spec";
  const more = loop.pending - pending.length;
  const toReview = loopUrl(loop.id) + query({ status: "candidate" });
  return h(
    "li",
    h(
      "div.row",
      h(
        "div.row-main",
        h("a.row-title.loop-name", { href: loopUrl(loop.id) }, loop.id),
        h("div.row-meta", !loop.needsImport && [revision, " · "], loop.path),
      ),
      h(
        "div.row-side",
        CONCERNS.map(([field, label]) => (loop[field] ? label(loop[field]) : null)),
        loop.running && badge("good", "play", "Running"),
      ),
    ),
    pending.length > 0 &&
      h(
        "ul.rows.nested",
        pending.map(candidateRow),
        more > 0 && h("li.more", h("a", { href: toReview }, `${number(more)} more to review`)),
      ),
  );
}
