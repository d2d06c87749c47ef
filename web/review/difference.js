// A comparison that is not a candidate: two revisions, a rollback's preview or a hand edit.

import { changesCard } from "./changes.js";
import { diffCard } from "./diff.js";
import { gatesCard } from "./gates.js";

export function difference(found, labels) {
  const diff = diffCard(found.diff, labels);
  if (found.diff.length === 0) return diff.element;
  const gates = gatesCard(found.gates, diff.link, {
    title: "Gates that this would raise as a proposal",
    label: () => null,
  });
  return [changesCard(found, diff.link), diff.element, gates];
}
