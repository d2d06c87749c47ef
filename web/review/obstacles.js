// Why Activate is off whatever is typed. The server has the last word; this only spares a refusal on the record.

const comparable = (name) => name.trim().toLowerCase();

export function obstacle(candidate, loop, actor) {
  if (candidate.damaged) return "A candidate with damaged files cannot be activated.";
  if (candidate.fatalGates.length > 0) return "A fatal gate cannot be waived.";
  if (candidate.stale) return "A stale candidate cannot be activated.";
  if (loop.policy.secondPerson && comparable(actor) === comparable(candidate.proposer)) {
    return "This loop needs someone other than the proposer to activate it.";
  }
  return null;
}
