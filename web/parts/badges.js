// Small labels. Each has an icon and words of its own, so none depends on colour.

import { h } from "../lib/dom.js";
import { count, number, shortId } from "../lib/format.js";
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

export function stateBadge(status) {
  const { label, symbol, tone } = STATES[status];
  return badge(`${tone}.state.is-${status}`, symbol, label);
}

export const staleBadge = () => badge("neutral", "stale", "Stale");

export function gatesBadge({ fatalGates, requiredWaivers, damaged, stale, redacted }) {
  if (damaged) return badge("bad", "blocked", "Damaged");
  if (fatalGates.length) return badge("bad", "blocked", "Fatal");
  if (redacted) return badge("neutral", "lock", "Redacted");
  if (stale) return null; // Its gates were raised against another base.
  if (requiredWaivers.length) return badge("warn", "warning", count(requiredWaivers.length, "waiver"));
  return badge("good", "check", "No gates");
}

export const severityBadge = (severity) =>
  severity === "fatal" ? badge("bad", "blocked", "Fatal") : badge("warn", "warning", "Needs a waiver");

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
