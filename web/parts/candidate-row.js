// One candidate in a list.

import { h } from "../lib/dom.js";
import { age, person, shortId } from "../lib/format.js";
import { candidateUrl } from "../lib/router.js";
import { badge, gatesBadge, scoreMovement, staleBadge, stateBadge } from "./badges.js";

export function candidateRow(candidate) {
  const { id, loopId, status, summary, proposer, createdAt } = candidate;
  return h(
    "li.row.candidate-row",
    h("div.row-state", stateBadge(status)),
    h(
      "div.row-main",
      h("a.row-title", { href: candidateUrl(loopId, id) }, summary),
      h("div.row-meta", h("span.mono", shortId(id)), " · ", person(proposer), " · ", age(createdAt)),
    ),
    h(
      "div.row-side",
      candidate.adopted && badge("neutral", "pencil", "Hand edit"),
      candidate.stale && staleBadge(),
      gatesBadge(candidate),
      h("span.row-score", h("span.row-meta", "Score "), scoreMovement(candidate)),
    ),
  );
}
