// What changed in meaning, by step and field.

import { h } from "../lib/dom.js";
import { count, prose, sentence } from "../lib/format.js";
import { gateUrl } from "../lib/router.js";
import { badge, tally } from "../parts/badges.js";
import { card } from "../parts/cards.js";
import { isLongMove, wasAndBecomes } from "./details.js";
import { marked } from "./lines.js";

const TONES = { added: "good", removed: "bad", changed: "neutral", moved: "violet", renamed: "violet" };
const ACCOUNTS = { same: "Same meaning", harmless: "Harmless", tighter: "Tighter" };
const MAX_STACKED = 120;

export function changesCard(
  { changes, omittedChanges = 0, baseAssessment, candidateAssessment, summary },
  link,
) {
  if (changes.length === 0 && !(baseAssessment && candidateAssessment)) return null;
  const entry = (change) =>
    h(
      "li.change",
      h(`span.change-kind.${TONES[change.kind]}`, change.kind),
      h(
        "div.located",
        h("div", h("span.path-name", change.path), described(change), account(change)),
        link(change),
      ),
    );
  return card(
    ["Changes", tally(changes.length + omittedChanges)],
    null,
    changes.length > 0 ? h("ul.rows", changes.map(entry)) : h("p.padded.muted", sentence(summary)),
    omittedChanges > 0 &&
      h(
        "footer",
        h("p.hint", `${count(omittedChanges, "more change")} left out here. The text diff has them all.`),
      ),
  );
}

function described(change) {
  const { kind, words, summary } = change;
  // In one line, `<` giving way to `<=` would read as `<<=`. So only a long text is merged into one.
  if (words?.reduce((sum, { text }) => sum + text.length, 0) > MAX_STACKED)
    return h("p.words", marked(words));
  return words || (kind === "changed" && isLongMove(summary)) ? wasAndBecomes(change) : h("span", summary);
}

/** Why the change is safe, or the gates that name it. Older evidence says neither. */
function account({ account: kind, why, gates = [] }) {
  if (!kind) return null;
  if (kind !== "gated")
    return h("p.account", badge("good", "check", ACCOUNTS[kind]), why && h("span", prose(why)));
  const links = gates.map((id) => h("a.mono", { href: gateUrl(id) }, id));
  return h("p.account", badge("warn", "warning", "Gated"), links);
}
