// The catalogue of gates.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { capitalized, prose } from "../lib/format.js";
import { severityBadge } from "../parts/badges.js";
import { heading } from "../parts/cards.js";

export function gatesView() {
  const list = h("div.stack");
  const index = h("nav.card.gate-index", { "aria-label": "Gates" });
  const intro =
    "Each gate asks whether a revision can do, spend or expose more than the installed one, or stop on less proof.";
  return {
    title: "Gates",
    crumbs: [["Gates"]],
    element: h("div.stack", heading("Gates", intro), h("div.columns", list, h("aside.sticky", index))),
    async refresh() {
      if (list.hasChildNodes()) return;
      const { gates } = await get("/gates");
      fill(list, gates.map(entry));
      fill(
        index,
        gates.map(({ id }) => h("a.mono", { href: `#${id}` }, id)),
      );
    },
  };
}

function entry({ id, severity, summary, explanation, before, after }) {
  const example = (label, text) => h("figure", h("figcaption", label), h("pre.output", text.trimEnd()));
  return h(
    "section.card.gate-entry",
    { id },
    h("header", h("h2.mono", id), severityBadge({ severity })),
    h(
      "div.padded.stack",
      h("div", h("strong", prose(capitalized(summary))), h("p.muted", prose(explanation))),
      h("div.pair", example("Before", before), example("After", after)),
    ),
  );
}
