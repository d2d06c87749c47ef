// The gates that a change raised, with their findings and witnesses.

import { h } from "../lib/dom.js";
import { capitalized, count, prose, sentence } from "../lib/format.js";
import { gateUrl } from "../lib/router.js";
import { severityBadge, severityOf, tally } from "../parts/badges.js";
import { card } from "../parts/cards.js";
import { detail, isLongMove, quoting, wasAndBecomes } from "./details.js";

/** `link(place)` makes the way to a finding's line, and `label(gate)` a gate's badge. */
export function gatesCard(gates, link, { title = "Gates", label = severityBadge } = {}) {
  if (gates.length === 0) return null;
  const entry = ({ code, severity, message, findings, omittedFindings }) =>
    h(
      "article.gate",
      h(
        "div.gate-heading",
        h("h3", h("a.mono", { href: gateUrl(code), title: "What this gate checks" }, code)),
        h("span.gate-message", prose(capitalized(message))),
        label({ code, severity }),
      ),
      findings.length > 0 &&
        h(
          `ul.findings.${severityOf({ severity }).tone}`,
          findings.map((each) => findingItem(each, link)),
        ),
      omittedFindings > 0 && h("p.hint", `${count(omittedFindings, "more finding")} of this kind left out.`),
    );
  return card([title, tally(gates.length)], null, gates.map(entry));
}

export function warningsCard({ warnings, unreachedSteps = [] }, link) {
  const notes = warnings.map((warning) => findingItem(warning, link));
  if (unreachedSteps.length > 0) {
    const steps = unreachedSteps.map((id) => `\`${id}\``).join(", ");
    notes.push(
      findingItem({ message: `no scenario reached ${steps}, so verification says nothing of it` }, link),
    );
  }
  return (
    notes.length > 0 &&
    card(["Warnings", tally(notes.length)], null, h("div.gate", h("ul.findings.neutral", notes)))
  );
}

/** Where the server cut a text short, or spelled out a line end or the like, to fit it on one line. */
const CUT = /\s*(?:…|\\[nrt]|\\x\w{2}|\\u\w{4}|\\U\w{8})\s*/;

/** Whether the message is `before → after`, or excerpts of them, and no more. */
function isOnlyTheMove({ message, before, after }) {
  const sides = message.split(" → ");
  const isFrom = (text, excerpt) => excerpt.split(CUT).every((piece) => text?.includes(piece));
  return sides.length === 2 && isFrom(before, sides[0]) && isFrom(after, sides[1]);
}

function findingItem(finding, link) {
  const { path, message, before, after, witness, help } = finding;
  const stacked = isOnlyTheMove(finding) && (isLongMove(message) || CUT.test(message));
  const isUnsaid = (value) => value !== undefined && (stacked || !message.includes(value));
  return h(
    "li.finding",
    h(
      "div.located",
      h("div", path && h("span.path-name", path), !stacked && h("span", quoting(message, finding))),
      link(finding),
    ),
    (isUnsaid(before) || isUnsaid(after)) && wasAndBecomes(finding),
    witness && !message.includes(witness) && detail("Witness", quoting(witness, finding)),
    help && h("p.hint", sentence(help)),
  );
}
