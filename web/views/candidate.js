// One candidate: the verdict, then the evidence, with the decision beside it.

import { candidateApi, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { age, person, shortId } from "../lib/format.js";
import { loopUrl } from "../lib/router.js";
import { loopNotices } from "../loop/notices.js";
import { outcomesCard } from "../loop/outcomes-card.js";
import { historyCard } from "../loop/timeline.js";
import { watchLoop } from "../loop/watch.js";
import { badge, staleBadge, stateBadge } from "../parts/badges.js";
import { copyButton } from "../parts/cards.js";
import { assessmentCard } from "../review/assessment.js";
import { changesCard } from "../review/changes.js";
import { decisionPanel } from "../review/decision.js";
import { diffCard } from "../review/diff.js";
import { fixturesCard, runsCard } from "../review/evidence.js";
import { gatesCard, warningsCard } from "../review/gates.js";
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
  let panel;
  let drawn;

  const watch = watchLoop(loopId, async (loop) => {
    let { candidate, diff } = await get(candidateApi(loopId, id), { diff: !drawn, context: WHOLE_FILE });
    id = candidate.id;
    const look = JSON.stringify([candidate.damaged, candidate.redacted, wasActivated(candidate)]);
    if (look !== drawn) {
      if (drawn) ({ diff } = await get(candidateApi(loopId, id), { context: WHOLE_FILE }));
      evidence.replaceChildren(h("div.stack", evidenceOf(candidate, diff)));
      drawn = look;
    }
    if (!panel) {
      panel = decisionPanel(candidate);
      aside.append(outcomes.element, panel.element);
    }
    fill(heading, title(candidate));
    fill(
      verdicts,
      verdict(candidate, loop),
      candidate.status === "candidate" && h("a.button.shortcut", { href: "#decision" }, "Go to the decision"),
    );
    notices.update(loop);
    panel.update(candidate, loop);
    outcomes.update(loop);
    outcomes.element.hidden = candidate.status !== "active";
    fill(history, await historyCard(candidate));
  });

  return {
    title: `${shortId(name)} · ${loopId}`,
    crumbs: [[loopId, loopUrl(loopId)], [shortId(name)]],
    element: h("div.columns", h("div.stack", heading, verdicts, notices.element, evidence, history), aside),
    async refresh() {
      const reply = await watch();
      if (!outcomes.element.hidden) outcomes.tick();
      return reply;
    },
  };
}

const wasActivated = ({ status }) => !["candidate", "rejected"].includes(status);

function title(candidate) {
  return h(
    "div",
    h("h1", "Candidate ", h("span.muted", shortId(candidate.id))),
    h("p.summary", candidate.summary),
    h(
      "div.byline",
      stateBadge(candidate.status),
      candidate.stale && staleBadge(),
      candidate.adopted && badge("neutral", "pencil", "Hand edit"),
      candidate.imported && badge("neutral", "layers", "Imported"),
      h("span", person(candidate.proposer), " proposed this ", age(candidate.createdAt)),
      h("span.identifier", h("span.mono", candidate.id), copyButton(candidate.id, "candidate's id")),
    ),
  );
}

function evidenceOf(candidate, hunks) {
  const diff = hunks && diffCard(hunks, ["Base", "Candidate"], candidate.gates);
  const link = diff?.link ?? (() => null);
  const isWhole = !candidate.redacted && !candidate.damaged;
  return [
    assessmentCard(candidate),
    gatesCard(
      candidate.gates,
      link,
      wasActivated(candidate) ? { label: () => badge("neutral", "check", "Waived") } : {},
    ),
    warningsCard(candidate, link),
    changesCard(candidate, link),
    diff?.element,
    isWhole && [fixturesCard(candidate), runsCard(candidate.evidence)],
  ];
}
