// Why a candidate's buttons are off whatever is typed, or null.

import { cannotAct, cannotPropose, UNREADABLE } from "../loop/obstacles.js";

const comparable = (name) => name.trim().toLowerCase();
const isAmong = (names, actor) => names.some((name) => comparable(name) === comparable(actor));

export function cannotActivate(candidate, loop, actor) {
  if (candidate.damaged) return "A candidate with damaged files cannot be activated.";
  if (candidate.fatalGates.length > 0) return "A fatal gate cannot be waived.";
  if (candidate.failingFixtures) return "A candidate that fails a fixture cannot be activated.";
  if (candidate.stale) return "A stale candidate cannot be activated.";
  if (candidate.outdated) return "It must be judged under the present rules first.";
  if (loop.trouble) return UNREADABLE;
  if (loop.order?.expiresAt) return "The installed revision is temporary. Keep it or roll it back first.";
  if (loop.policy.secondPerson && isAmong(candidate.authors ?? [candidate.proposer], actor)) {
    return "This loop needs someone other than its author to activate it.";
  }
  return null;
}

export const firstProposerOf = ({ firstProposer, proposer }) => firstProposer ?? proposer;

export function cannotWithdraw(candidate, loop, actor) {
  const author = firstProposerOf(candidate);
  return (
    cannotAct(loop, "proposer") ??
    (isAmong([author], actor) ? null : `Only its author, ${author}, can withdraw it.`)
  );
}

export const cannotReuse = ({ redacted, damaged }, loop) =>
  cannotPropose(loop) ?? (redacted || damaged ? "Its files cannot be read." : null);
