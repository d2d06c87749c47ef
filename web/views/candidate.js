// One candidate: the verdict, then the evidence, with the decision beside it.

import { candidateApi, evolutionApi, get } from "../lib/api.js";
import { fill, h, redraw } from "../lib/dom.js";
import { age, people, person, shortId } from "../lib/format.js";
import { loopUrl } from "../lib/router.js";
import { outcomesCard } from "../loop/outcomes-card.js";
import { loopNotices } from "../loop/status.js";
import { historyCard } from "../loop/timeline.js";
import { watchLoop } from "../loop/watch.js";
import { badge, isWaiting, severityBadge, stateBadge, traitBadges } from "../parts/badges.js";
import { copyButton } from "../parts/cards.js";
import { assessmentCard } from "../review/assessment.js";
import { changesCard } from "../review/changes.js";
import { decisionPanel } from "../review/decision.js";
import { diffCard } from "../review/diff.js";
import { fixturesCard, runsCard } from "../review/evidence.js";
import { gatesCard, warningsCard } from "../review/gates.js";
import { nextSteps } from "../review/next-steps.js";
import { verdict } from "../review/verdict.js";

// A finding can point at a line that did not change, so the page takes the whole file and folds it itself.
const WHOLE_FILE = 2 ** 21;

export function candidateView(loopId, name) {
  const [heading, verdicts, evidence, history, aside] = [
    h("header.heading"),
    h("div.stack.tight"),
    h("div.stack"),
    h("div"),
    h("aside.stack.sticky", { id: "decision" }),
  ];
  const notices = loopNotices(loopId);
  const outcomes = outcomesCard(loopId);
  let id = name;
  let seq;
  let panels;
  let drawn;

  async function update(loop) {
    let { candidate, diff } = await get(candidateApi(loopId, id), { diff: !drawn, context: WHOLE_FILE });
    ({ id, seq } = candidate);
    // Drawing the evidence again would lose what was unfolded, so only a change of these does it.
    const look = JSON.stringify([
      candidate.damaged,
      candidate.redacted,
      candidate.baseRedacted,
      candidate.status,
      candidate.failingFixtures,
    ]);
    if (look !== drawn) {
      if (drawn) ({ diff } = await get(candidateApi(loopId, id), { context: WHOLE_FILE }));
      redraw(evidence, evidenceOf(candidate, diff));
      drawn = look;
    }
    if (!panels) {
      panels = [decisionPanel(candidate), nextSteps(loopId, id)];
      aside.append(outcomes.element, ...panels.flatMap(({ element }) => element));
    }
    fill(heading, title(candidate));
    fill(
      verdicts,
      verdict(candidate, loop),
      proposersReason(candidate),
      isWaiting(candidate) && shortcut("Go to the decision"),
      candidate.status === "active" && shortcut("Go to its outcomes and the rollback"),
    );
    notices.update(loop);
    for (const panel of panels) panel.update(candidate, loop);
    outcomes.update(loop);
    outcomes.element.hidden = candidate.status !== "active";
    fill(history, await historyCard(candidate));
  }
  const ownRow = async () =>
    seq && get(`${evolutionApi(loopId)}/candidates`, { lean: true, before: seq + 1, limit: 1 });
  const watch = watchLoop(loopId, update, ownRow);

  return {
    title: `${shortId(name)} · ${loopId}`,
    crumbs: [[loopId, loopUrl(loopId)], [shortId(name)]],
    element: h("div.columns", h("div.stack", heading, verdicts, notices.element, evidence, history), aside),
    async refresh() {
      const reply = await watch();
      if (!outcomes.element.hidden) outcomes.poll();
      return reply;
    },
  };
}

const shortcut = (words) => h("a.button.shortcut", { href: "#decision" }, words);

function title(candidate) {
  const { id, summary, proposer, authors = [], createdAt } = candidate;
  const others = authors.filter((author) => author !== proposer);
  return h(
    "div",
    h("h1", "Candidate ", h("span.muted", shortId(id))),
    h("p.summary", summary),
    h(
      "div.byline",
      stateBadge(candidate),
      traitBadges(candidate),
      h(
        "span",
        person(proposer),
        " proposed this ",
        age(createdAt),
        others.length > 0 && [", from the work of ", people(others)],
      ),
      h("span.identifier", h("span.mono", id), copyButton(id, "candidate's id")),
    ),
  );
}

/** It comes after the verdict, and apart from it: these are the words of whoever wants the change. */
const proposersReason = ({ reason, proposer, reasonBy = proposer }) =>
  reason &&
  h(
    "figure.card.reason",
    h("figcaption.hint", "In the words of ", person(reasonBy), ", which no gate has checked"),
    h("blockquote", reason),
  );

/** A gate is called waived only if the record has the waiver. An imported revision may have none. */
function gateLabel({ status, waived = [] }) {
  if (["candidate", "rejected"].includes(status)) return severityBadge;
  return ({ code }) =>
    waived.includes(code) ? badge("neutral", "check", "Waived") : badge("warn", "warning", "Not waived");
}

function evidenceOf(candidate, hunks) {
  const diff = hunks && diffCard(hunks, ["Base", "Candidate"], candidate.gates);
  const link = diff?.link ?? (() => null);
  const isWhole = !(candidate.redacted || candidate.baseRedacted || candidate.damaged);
  return [
    assessmentCard(candidate),
    gatesCard(candidate.gates, link, { label: gateLabel(candidate) }),
    warningsCard(candidate, link),
    changesCard(candidate, link),
    diff?.element,
    isWhole && [fixturesCard(candidate), runsCard(candidate.evidence)],
  ];
}
