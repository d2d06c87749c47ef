// "Did it get better?": the latest revisions' scores and outcomes, beside the rollback button.

import { fill, h } from "../lib/dom.js";
import { loopUrl } from "../lib/router.js";
import { offer } from "../parts/attempts.js";
import { card } from "../parts/cards.js";
import { errorNote, loading } from "../parts/notices.js";
import { cannotRollBack } from "./obstacles.js";
import { legend, outcomeBar, outcomesFeed, revisionLabel } from "./outcomes.js";
import { rollbackButton } from "./rollback.js";

const SHOWN = 4;

export function outcomesCard(loopId) {
  const chart = h("div.chart", loading("Reading the runs…"));
  const footer = h("footer");
  const feed = outcomesFeed(
    loopId,
    ({ revisions }) => {
      const shown = revisions.toReversed().sort((one, other) => Boolean(other.active) - Boolean(one.active));
      const rows = shown.slice(0, SHOWN).map((revision) => chartRow(loopId, revision));
      fill(chart, rows, shown.some((revision) => revision.runs > 0) && legend());
    },
    (error) => fill(chart, errorNote(error)),
  );
  return {
    element: card("Outcomes", h("a", { href: loopUrl(loopId, "revisions") }, "All revisions"), chart, footer),
    poll: feed.poll,
    update(loop) {
      feed.update(loop);
      fill(footer, loop.active && offer(cannotRollBack(loop), rollbackButton(loop)));
    },
  };
}

function chartRow(loopId, revision) {
  const score = h("span.chart-score", h("span.muted", "Score "), revision.score ?? "?");
  return h("div.chart-row", revisionLabel(loopId, revision, score), outcomeBar(revision));
}
