// How the score, the grounding and the verification moved.

import { h } from "../lib/dom.js";
import { capitalized, number } from "../lib/format.js";
import { movement, scoreMovement } from "../parts/badges.js";
import { icon } from "../parts/icons.js";

const GROUNDINGS = {
  agent: "The exit rests on the agent's own word.",
  mixed: "The exit rests partly on the agent's word.",
  structural: "The exit rests on the loop's own bookkeeping.",
  external: "The exit rests on what a command or a request reports.",
};
const PROPERTIES = {
  bounded: ["Bounded", "Not bounded"],
  deterministic: ["Deterministic", "Not deterministic"],
  resumeStable: ["Resume-stable", "Not resume-stable"],
  directed: ["Directed scenarios pass", "A scenario fails"],
};

export function assessmentCard(verdict) {
  const { baseAssessment: before, candidateAssessment: after } = verdict;
  if (!after) return null;
  const rank = (grounding) => Object.keys(GROUNDINGS).indexOf(grounding);
  // Older evidence does not say how the directed scenarios went, but their failure raised the gate.
  const checks = {
    ...after,
    directed: after.directed ?? (verdict.fatalGates.includes("verification") ? false : null),
  };
  const property = ([name, [holds, fails]]) =>
    checks[name] !== null &&
    h(
      `li.${checks[name] ? "good" : "bad"}`,
      icon(checks[name] ? "check" : "close"),
      checks[name] ? holds : fails,
    );
  const measure = (label, ...content) => h("div.measure", h("h2", label), content);
  return h(
    "section.card",
    { "aria-label": "Score and grounding" },
    h(
      "div.measures",
      measure(
        "Score",
        h("div.figure", scoreMovement(verdict)),
        h("p.hint", `Grade ${after.grade}`, before?.score === after.score && ", unchanged"),
      ),
      measure(
        "Grounding",
        h(
          "div.figure",
          movement(
            before?.grounding,
            after.grounding,
            before && rank(after.grounding) - rank(before.grounding),
          ),
        ),
        h("p.hint", GROUNDINGS[after.grounding]),
      ),
      measure("Verification", h("ul.properties", Object.entries(PROPERTIES).map(property))),
    ),
    h(
      "ul.score-parts",
      { "aria-label": "The score's parts" },
      after.parts.map((each, at) => part(each, before?.parts[at] ?? each)),
    ),
  );
}

function part({ name, points, weight }, before) {
  const segment = (selector, amount) => {
    const element = h(selector);
    element.style.width = `${(100 * amount) / weight}%`;
    return element;
  };
  const gain = points - before.points;
  return h(
    "li",
    h("span.part-name", capitalized(name)),
    h(
      "div.bar",
      { "aria-hidden": "true" },
      segment("span.kept", Math.min(points, before.points)),
      gain !== 0 && segment(gain > 0 ? "span.gained" : "span.lost", Math.abs(gain)),
    ),
    h("span", movement(number(before.points), number(points), gain), h("span.muted", ` of ${weight}`)),
  );
}
