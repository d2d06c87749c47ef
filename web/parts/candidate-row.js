// One candidate in a list.

import { h } from "../lib/dom.js";
import { age, number, person, shortId } from "../lib/format.js";
import { candidateUrl, loopUrl } from "../lib/router.js";
import { gatesBadge, scoreMovement, stateBadge, traitBadges } from "./badges.js";

/** Ends a list that leaves out some of the loop's waiting candidates. */
export const moreRow = ({ id }, amount) =>
  amount > 0 &&
  h(
    "li.more",
    h("a", { href: loopUrl(id, "", { status: "candidate" }) }, `${number(amount)} more to review`),
  );

export function candidateRow(candidate) {
  const { id, loopId, summary, proposer, reason, createdAt } = candidate;
  return h(
    "li.row.candidate-row",
    h("div.row-state", stateBadge(candidate)),
    h(
      "div.row-main",
      h("a.row-title", { href: candidateUrl(loopId, id) }, summary),
      h(
        "div.row-meta",
        h("span.mono", shortId(id)),
        " · ",
        person(proposer),
        " · ",
        age(createdAt),
        reason && [" · ", h("q", h("bdi", reason))],
      ),
    ),
    h(
      "div.row-side",
      traitBadges(candidate),
      gatesBadge(candidate),
      h("span.row-score", h("span.row-meta", "Score "), scoreMovement(candidate)),
    ),
  );
}
