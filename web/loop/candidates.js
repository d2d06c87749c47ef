// A loop's candidates, filtered by state and paged.

import { evolutionApi, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { loopUrl } from "../lib/router.js";
import { STATES } from "../parts/badges.js";
import { candidateRow } from "../parts/candidate-row.js";
import { pager } from "../parts/cards.js";
import { empty, errorNote } from "../parts/notices.js";
import { outcomesCard } from "./outcomes-card.js";
import { policyCard } from "./policy.js";
import { rejectManyButton } from "./reject-many.js";

const PAGE = 20;

export function candidatesTab(loopId, { status, before }) {
  const urlOf = (parameters) => loopUrl(loopId, "", { status, ...parameters });
  const filter = (value, label) =>
    h("a", { href: urlOf({ status: value }), "aria-current": value === status && "true" }, label);
  const filters = h(
    "nav.filters",
    { "aria-label": "Filter by state" },
    filter(undefined, "All"),
    Object.entries(STATES).map(([value, { label }]) => filter(value, label)),
  );
  const [rows, actions, below, policy] = [h("ul.rows"), h("div"), h("div"), h("div")];
  const outcomes = outcomesCard(loopId);

  function nothing() {
    if (status) return empty(STATES[status].symbol, `No ${STATES[status].label.toLowerCase()} candidates`);
    const advice = `propose a change here, or with \`loopyd evolve propose ${loopId} <file>\``;
    return empty("pending", "No candidates yet", h("p", sentence(advice)));
  }

  return {
    element: h(
      "div.columns",
      h("section.card", { "aria-label": "Candidates" }, h("header", filters, actions), rows, below),
      h("aside.stack", outcomes.element, policy),
    ),
    poll: outcomes.poll,
    peek: () => get(`${evolutionApi(loopId)}/candidates`, { lean: true, status, before, limit: PAGE }),
    update(loop, { candidates = [], next, error }) {
      fill(rows, candidates.map(candidateRow));
      fill(
        below,
        error ? errorNote(error) : candidates.length === 0 && nothing(),
        pager(urlOf, before, next),
      );
      fill(actions, rejectManyButton(loop));
      fill(policy, policyCard(loop));
      outcomes.update(loop);
    },
  };
}
