// "Did it get better?": the latest revisions' scores and outcomes, beside the rollback button.

import { fill, h } from "../lib/dom.js";
import { loopUrl } from "../lib/router.js";
import { offer } from "../parts/attempts.js";
import { badge, revisionLink } from "../parts/badges.js";
import { card } from "../parts/cards.js";
import { errorNote, loading } from "../parts/states.js";
import { cannotRollBack } from "./obstacles.js";
import { legend, outcomeBar, outcomesFeed } from "./outcomes.js";
import { rollbackButton } from "./rollback.js";

const SHOWN = 4;

export function outcomesCard(loopId) {
  const chart = h("div.chart", loading("Reading the runs…"));
  const footer = h("footer");
  const feed = outcomesFeed(
    loopId,
    ({ revisions }) => {
      const newest = revisions.toReversed();
      const shown = [...newest.filter((each) => each.active), ...newest.filter((each) => !each.active)];
      const rows = shown.slice(0, SHOWN).map((revision) => chartRow(loopId, revision));
      fill(chart, rows, shown.some((revision) => revision.runs > 0) && legend());
    },
    (error) => fill(chart, errorNote(error)),
  );
  return {
    element: card("Outcomes", h("a", { href: loopUrl(loopId, "revisions") }, "All revisions"), chart, footer),
    tick: feed.tick,
    update(loop) {
      feed.update(loop);
      fill(footer, loop.active && offer(cannotRollBack(loop), rollbackButton(loop)));
    },
  };
}

function chartRow(loopId, revision) {
  return h(
    "div.chart-row",
    h(
      "div.chart-label",
      revisionLink(loopId, revision.revision),
      revision.active && badge("good", null, "Installed"),
      h("span.chart-score", h("span.muted", "Score "), revision.score ?? "?"),
    ),
    outcomeBar(revision),
  );
}
