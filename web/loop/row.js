// One loop in the overview: what about it needs attention, and its newest candidates.

import { h } from "../lib/dom.js";
import { age, number, shortId } from "../lib/format.js";
import { loopUrl } from "../lib/router.js";
import { badge } from "../parts/badges.js";
import { candidateRow, moreRow } from "../parts/candidate-row.js";

export const hasStuckRuns = ({ attention = [], failedFiring }) =>
  attention.length > 0 || Boolean(failedFiring);

/** Most pressing first. Each gives the loop's badge for one thing that is wrong, if it is. */
const PROBLEMS = [
  (loop) => loop.trouble && ["bad", "blocked", "Unreadable"],
  (loop) =>
    loop.drifted && !loop.trouble && ["bad", "pencil", loop.sourceDrifted ? "Drifted" : "Output drifted"],
  ({ hold }) => hold?.bypassed && ["bad", "pause", "Hold bypassed"],
  (loop) => hasStuckRuns(loop) && ["bad", "warning", "Runs need attention"],
  (loop) => loop.interrupted && ["warn", "warning", "Change unfinished"],
  (loop) => loop.outOfDate && ["warn", "warning", "Output out of date"],
  (loop) => loop.staleSiblings && ["warn", "warning", "Sibling folders out of date"],
  (loop) => loop.needsImport && ["warn", "layers", "Needs import"],
  ({ hold }) => hold && !hold.bypassed && ["warn", "pause", "On hold"],
  ({ order }) => order?.expiresAt && ["violet", "stale", "Temporary, ends ", age(order.expiresAt)],
];
const CONCERNS = [
  ...PROBLEMS,
  (loop) => loop.pending > 0 && ["accent", "pending", `${number(loop.pending)} to review`],
  (loop) => loop.stale > 0 && ["neutral", "stale", `${number(loop.stale)} stale`],
];
/** These ask for nothing. */
const ACTIVITIES = [
  (loop) => loop.order?.trial && ["violet", "flask", "On trial"],
  (loop) => loop.running && ["good", "play", "Running"],
];

/** Whether it needs a person for more than its candidates. */
export const hasProblems = (loop) => PROBLEMS.some((problem) => problem(loop));
/** Higher is more pressing, and 0 is a loop with nothing to do. */
export const urgency = (loop) => CONCERNS.toReversed().findLastIndex((concern) => concern(loop)) + 1;
export const byUrgency = (one, other) => urgency(other) - urgency(one);

export function loopRow(loop, pending = []) {
  const revision = loop.active ? ["Revision ", h("span.mono", shortId(loop.active))] : "Original spec";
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
        [...CONCERNS, ...ACTIVITIES].map((about) => about(loop)).map((look) => look && badge(...look)),
      ),
    ),
    pending.length > 0 &&
      h("ul.rows.nested", pending.map(candidateRow), moreRow(loop, loop.pending - pending.length)),
  );
}
