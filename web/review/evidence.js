// The fixtures that were replayed, and the summaries of the runs that the comparator saw.

import { h } from "../lib/dom.js";
import { age, count, dollars, number, prose } from "../lib/format.js";
import { badge, runBadge } from "../parts/badges.js";
import { card, table } from "../parts/cards.js";

export function fixturesCard({ fixtures: replayed, failingFixtures = [] }) {
  const failsNow = ({ name }) => failingFixtures.some((each) => each.name === name);
  const fixtures = [...failingFixtures, ...replayed.filter((each) => !failsNow(each))];
  if (fixtures.length === 0) return card("Fixtures", "None were replayed");
  const row = ({ name, passed, detail }) =>
    h(
      "li.fixture",
      passed ? badge("good", "check", "Passed") : badge("bad", "close", "Failed"),
      h("span.mono", name),
      detail && h("span.muted", prose(detail)),
    );
  const passed = fixtures.filter((fixture) => fixture.passed).length;
  return card("Fixtures", `${passed} of ${fixtures.length} passed`, h("ul.rows", fixtures.map(row)));
}

export function runsCard({ recentRuns, totalRuns, unfinished }) {
  if (recentRuns.length === 0) return card("Recent runs", "None when this was proposed");
  const counts = [
    `${recentRuns.length} of ${count(totalRuns, "run")} when this was proposed`,
    unfinished &&
      `${number(unfinished.resumable)} resumable, ${number(unfinished.midIteration)} in mid-iteration`,
  ];
  const headings = ["Run", "Status", "Journal", "Last active", "Iterations", "Tokens", "Cost"];
  return card("Recent runs", counts.filter(Boolean).join(" · "), table(headings, recentRuns.map(runRow), 4));
}

function runRow({ runId, status, capped, integrity, updatedAt, iteration, tokens, usd }) {
  return [
    h("span.mono", runId),
    runBadge({ status, capped }),
    integrity === "verified" ? h("span.muted", integrity) : badge("warn", "warning", integrity),
    updatedAt ? age(updatedAt) : "–",
    number(iteration),
    number(tokens),
    dollars(usd),
  ];
}
