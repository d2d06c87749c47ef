// The gates that a change raised, with their findings and witnesses.

import { h } from "../lib/dom.js";
import { capitalized, count, prose, sentence } from "../lib/format.js";
import { gateUrl } from "../lib/router.js";
import { badge, severityBadge, tally } from "../parts/badges.js";
import { card } from "../parts/cards.js";

/** `link(place)` makes the way to a finding's line. */
export function gatesCard(gates, link, { title = "Gates", waived = false } = {}) {
  if (gates.length === 0) return null;
  const entry = ({ code, severity, message, findings, omittedFindings }) =>
    h(
      "article.gate",
      h(
        "div.gate-heading",
        h("h3", h("a.mono", { href: gateUrl(code), title: "What this gate checks" }, code)),
        h("span.gate-message", prose(capitalized(message))),
        waived ? badge("neutral", "check", "Waived") : severityBadge(severity),
      ),
      findings.length > 0 &&
        h(
          `ul.findings.${severity === "fatal" ? "bad" : "warn"}`,
          findings.map((each) => finding(each, link)),
        ),
      omittedFindings > 0 && h("p.hint", `${count(omittedFindings, "more finding")} of this kind left out.`),
    );
  return card([title, tally(gates.length)], null, gates.map(entry));
}

export function warningsCard({ warnings, unreachedSteps = [] }, link) {
  const notes = warnings.map((warning) => finding({ line: 1, ...warning }, link));
  if (unreachedSteps.length > 0) {
    const steps = unreachedSteps.map((id) => `\`${id}\``).join(", ");
    notes.push(
      finding({ message: `no scenario reached ${steps}, so verification says nothing of it` }, link),
    );
  }
  return (
    notes.length > 0 &&
    card(["Warnings", tally(notes.length)], null, h("div.gate", h("ul.findings.neutral", notes)))
  );
}

function finding(found, link) {
  const { path, message, before, after, witness, help } = found;
  const unsaid = (value) => value !== undefined && !message.includes(value);
  const detail = (label, value) => h("div.detail", h("span", label), h("div", value));
  return h(
    "li.finding",
    h("div.located", h("div", path && h("span.path-name", path), h("span", prose(message))), link(found)),
    (unsaid(before) || unsaid(after)) && [
      before !== undefined && detail("Was", h("span.verbatim", before)),
      after !== undefined && detail("Becomes", h("span.verbatim", after)),
    ],
    unsaid(witness) && detail("Witness", h("span.verbatim", witness)),
    help && h("p.hint", sentence(help)),
  );
}
