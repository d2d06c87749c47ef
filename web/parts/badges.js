// Small labels. Each has an icon and words of its own, so none depends on colour.

import { h } from "../lib/dom.js";
import { capitalized, count, number, shortId } from "../lib/format.js";
import { candidateUrl } from "../lib/router.js";
import { icon } from "./icons.js";

export const STATES = {
  candidate: { label: "Pending", symbol: "pending", tone: "accent" },
  active: { label: "Active", symbol: "passed", tone: "good" },
  superseded: { label: "Superseded", symbol: "layers", tone: "neutral" },
  rejected: { label: "Rejected", symbol: "rejected", tone: "bad" },
  "rolled-back": { label: "Rolled back", symbol: "undo", tone: "violet" },
};

export const badge = (tone, symbol, ...words) =>
  h(`span.badge.${tone}`, symbol && icon(symbol), h("span", words));

/** Two ends that the five states do not tell apart. */
const WITHDRAWN = { label: "Withdrawn", symbol: "rejected", tone: "neutral" };
const REPLACED = { label: "Replaced", symbol: "again", tone: "neutral" };

export const isWaiting = ({ status, successor }) => status === "candidate" && !successor;

export function stateOf({ status, withdrawn, successor }) {
  if (withdrawn) return WITHDRAWN;
  return status === "candidate" && successor ? REPLACED : STATES[status];
}

export function stateBadge(candidate) {
  const { label, symbol, tone } = stateOf(candidate);
  return badge(`${tone}.state.is-${candidate.status}`, symbol, label);
}

/** What else a reviewer should know before opening it. */
export const traitBadges = (candidate) => [
  candidate.adopted && badge("neutral", "pencil", "Hand edit"),
  candidate.imported && badge("neutral", "layers", "Imported"),
  isWaiting(candidate) && [
    candidate.takesBack && badge("violet", "undo", "Takes back a change"),
    candidate.stale && badge("neutral", "stale", "Stale"),
    candidate.outdated && badge("neutral", "stale", "Other rules"),
    candidate.untriedFixtures && badge("neutral", "flask", "New fixtures"),
  ],
];

/** A verdict that has lapsed claims no pass, and hides no fatal gate either. */
export function gatesBadge(candidate) {
  const { fatalGates, requiredWaivers, damaged, redacted, verdictLapsed } = candidate;
  if (damaged) return badge("bad", "blocked", "Damaged");
  if (fatalGates.length) return badge("bad", "blocked", "Fatal");
  if (redacted) return badge("neutral", "lock", "Redacted");
  if (verdictLapsed) return null;
  if (requiredWaivers.length === 0) return badge("good", "check", "No gates");
  return badge("warn", "warning", count(requiredWaivers.length, isWaiting(candidate) ? "waiver" : "gate"));
}

export const severityOf = ({ severity }) =>
  severity === "fatal"
    ? { label: "Fatal", symbol: "blocked", tone: "bad" }
    : { label: "Needs a waiver", symbol: "warning", tone: "warn" };

export function severityBadge(gate) {
  const { label, symbol, tone } = severityOf(gate);
  return badge(tone, symbol, label);
}

/** `94 → 90`, or one value if it did not move. `direction` is above zero for better and below for worse. */
export function movement(before, after, direction) {
  if (before === after) return h("span.movement", after ?? "?");
  const tone = direction > 0 ? ".good" : direction < 0 ? ".bad" : "";
  return h("span.movement", h("span.muted", before ?? "?", " → "), h(`span.moved${tone}`, after ?? "?"));
}

export const scoreMovement = ({ baseScore, candidateScore }) =>
  movement(baseScore, candidateScore, candidateScore - baseScore);

export const tally = (amount) => h("span.tally", number(amount));

/** A revision by name: a link for a candidate, words for the original. */
export const revisionLink = (loopId, id) =>
  id && id !== "original"
    ? h("a.mono", { href: candidateUrl(loopId, id), title: id }, shortId(id))
    : h("span", "Original spec");

const RUN_TONES = { completed: ["good", "check"], failed: ["bad", "close"], uncertain: ["warn", "warning"] };

export function runBadge({ status, capped }) {
  const [tone, symbol] = RUN_TONES[status] ?? ["neutral", "stale"];
  return badge(tone, symbol, capitalized(status), capped && " at a cap");
}
