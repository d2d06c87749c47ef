// A comparison that is not a candidate: two revisions, a rollback's preview or a hand edit.

import { changesCard } from "./changes.js";
import { diffCard } from "./diff.js";
import { gatesCard } from "./gates.js";

export function difference(comparison, labels) {
  const diff = diffCard(comparison.diff, labels);
  if (comparison.diff.length === 0) return diff.element;
  const gates = gatesCard(comparison.gates, diff.link, {
    title: "Gates that this would raise as a proposal",
    label: () => null,
  });
  return [changesCard(comparison, diff.link), diff.element, gates];
}
