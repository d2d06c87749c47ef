// What waits for a person, across all loops: loops in trouble first, then the candidates to decide on.

import { get, query } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { loopUrl } from "../lib/router.js";
import { rejectManyButton } from "../loop/reject-many.js";
import { byUrgency, hasProblems, loopRow } from "../loop/row.js";
import { tally } from "../parts/badges.js";
import { candidateRow, moreRow } from "../parts/candidate-row.js";
import { card, heading, pager } from "../parts/cards.js";
import { empty } from "../parts/notices.js";

const PAGE = 100;
/** So that one loop's flood hides no other loop's candidates. */
const PER_LOOP = 5;

export function inboxView({ before }) {
  const [summary, lists] = [h("span"), h("div.stack")];
  return {
    title: "Inbox",
    crumbs: [["Inbox"]],
    element: h("div.stack", heading("Inbox", summary), lists),
    async refresh() {
      const [{ candidates, total, next }, { loops }] = await Promise.all([
        get("/inbox", { before, limit: PAGE, perLoop: PER_LOOP }),
        get("/loops"),
      ]);
      const troubled = before ? [] : loops.filter(hasProblems).sort(byUrgency);
      const groups = Map.groupBy(candidates, ({ loopId }) => loops.find(({ id }) => id === loopId));
      groups.delete(undefined); // Its loop was uninstalled between the two answers.
      fill(summary, `${count(total, "candidate")} waiting`);
      fill(
        lists,
        troubled.length > 0 &&
          card(
            ["Loops that need attention", tally(troubled.length)],
            null,
            h(
              "ul.rows",
              troubled.map((loop) => loopRow(loop)),
            ),
          ),
        [...groups].map(([loop, members]) => waitingIn(loop, members)),
        troubled.length + groups.size === 0 && h("div.card", empty("passed", "Nothing waits for you")),
        pager((page) => `/inbox${query(page)}`, before, next),
      );
    },
  };
}

const waitingIn = (loop, candidates) =>
  card(
    [h("a", { href: loopUrl(loop.id) }, loop.id), tally(loop.pending + loop.stale)],
    rejectManyButton(loop),
    h("ul.rows", candidates.map(candidateRow), moreRow(loop, loop.pending + loop.stale - candidates.length)),
  );
