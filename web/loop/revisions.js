// Every revision that has been installed, with how its runs went and the way back to it.

import { query } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { age, count, dollars, number } from "../lib/format.js";
import { amend, compareUrl } from "../lib/router.js";
import { disableIf } from "../parts/attempts.js";
import { stateBadge } from "../parts/badges.js";
import { card, table } from "../parts/cards.js";
import { errorNote, loading } from "../parts/notices.js";
import { activatedCandidates } from "./activated.js";
import { cannotRollBack } from "./obstacles.js";
import { legend, outcomeBar, outcomesFeed, revisionLabel } from "./outcomes.js";
import { rollbackButton } from "./rollback.js";

const PAGE = 50;
// Under cron a loop is one long run, so only an iteration compares across revisions.
const HEADINGS = [
  "Revision",
  "How its runs ended",
  "Score",
  "Iterations",
  "Tokens / iteration",
  "Cost / iteration",
  "Cost",
  "Actions",
];

export function revisionsTab(loopId, { shown }) {
  const body = h("div.revisions", loading("Reading the runs…"));
  const footer = h("footer");
  const activated = activatedCandidates(loopId);
  let loop;
  let outcomes;
  let candidates;
  let limit = Number.parseInt(shown, 10) || PAGE;
  const feed = outcomesFeed(
    loopId,
    (fresh) => {
      outcomes = fresh;
      render();
    },
    (error) => fill(body, errorNote(error)),
  );

  function row(revision) {
    const name = revision.revision;
    const candidate = !revision.active && candidates.get(name);
    const reachable = name === "original" || candidate?.status === "superseded";
    return [
      [
        revisionLabel(loopId, revision, candidate && stateBadge(candidate)),
        h("div.row-meta", "First installed ", age(revision.firstLiveAt)),
      ],
      ...measures(revision),
      !revision.active &&
        h(
          "div.actions",
          h("a.button", { href: compareUrl(loopId, name, "installed") }, "Compare"),
          reachable && disableIf(cannotRollBack(loop), rollbackButton(loop, name, "Roll back to this…")),
        ),
    ];
  }

  function showMore() {
    limit += PAGE;
    amend(query({ shown: limit }));
    render();
  }

  function render() {
    if (!outcomes) return;
    const { revisions, earlier, handEdited } = outcomes;
    const rows = revisions.toReversed().slice(0, limit).map(row);
    if (handEdited.runs > 0) rows.push(["Under a hand edit", ...measures(handEdited), ""]);
    if (earlier.runs > 0) rows.push(["Before the record", ...measures(earlier), ""]);
    const more = h(
      "button",
      { onclick: showMore },
      `Show older (${count(revisions.length, "revision")} in all)`,
    );
    fill(body, table(HEADINGS, rows, 2), revisions.length > limit && h("div.pager", more));
    fill(
      footer,
      loop.active && cannotRollBack(loop) && h("p.hint", "Rolling back is off. ", cannotRollBack(loop)),
    );
  }

  return {
    element: card("Did it get better?", legend(), body, footer),
    poll: feed.poll,
    async update(fresh) {
      loop = fresh;
      candidates = new Map((await activated(loop)).map((each) => [each.id, each]));
      feed.update(loop);
      render();
    },
  };
}

function measures(totals) {
  const { score, iterations, tokens, usd } = totals;
  const each = (total, format) => (iterations ? format(total / iterations) : "–");
  return [
    outcomeBar(totals),
    h("strong", score ?? "–"),
    number(iterations),
    each(tokens, (share) => number(Math.round(share))),
    each(usd, dollars),
    dollars(usd),
  ];
}
