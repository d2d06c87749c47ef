// The first thing that a reviewer reads.

import { h } from "../lib/dom.js";
import { age, count, person, sentence } from "../lib/format.js";
import { candidateUrl } from "../lib/router.js";
import { STATES } from "../parts/badges.js";
import { decisionNote } from "../parts/decision-note.js";
import { notice } from "../parts/states.js";

const DECIDED = {
  active: ["This is the installed revision", "Activated"],
  superseded: ["A later revision replaced this one", "Activated"],
  rejected: ["This candidate was rejected", "Rejected"],
  "rolled-back": ["This revision was rolled back", "Rolled back"],
};

const codes = (ids) => ids.map((id) => [" ", h("code", id)]);
/** The same bytes have the same short id, so that would not tell the two apart. */
const earlierLink = (loopId, id, words) => h("a", { href: candidateUrl(loopId, id), title: id }, words);

/** What the gates alone say, of a candidate or of a draft. */
export function gatesVerdict({ fatalGates, requiredWaivers }) {
  if (fatalGates.length > 0) {
    const body = [codes(fatalGates), " cannot be waived. Mend the spec and propose it again."];
    return notice("bad.verdict", "blocked", `Blocked by ${count(fatalGates.length, "fatal gate")}`, body);
  }
  if (requiredWaivers.length > 0) {
    const body = ["Activating it takes a waiver for", codes(requiredWaivers)];
    return notice("warn.verdict", "warning", `Needs ${count(requiredWaivers.length, "waiver")}`, body);
  }
  const body =
    "Nothing was found that lets the loop do, spend or expose more. Wording raises no gate, so read the changes.";
  return notice("good.verdict", "passed", "No gates raised", body);
}

export function verdict(candidate, loop) {
  const {
    status,
    damaged,
    redacted,
    stale,
    interrupted,
    fatalGates,
    copyOf,
    loopId,
    precedents = [],
  } = candidate;
  const pending = status === "candidate";
  return [
    damaged && notice("bad.verdict", "blocked", "Its files cannot be trusted", sentence(damaged)),
    pending &&
      interrupted &&
      notice(
        "warn.verdict",
        "warning",
        "Its activation is unfinished",
        "It may already be the source on disk.",
      ),
    stale && staleVerdict(loop),
    pending && !damaged && (!stale || fatalGates.length > 0) && gatesVerdict(candidate),
    !pending && decided(candidate),
    redacted &&
      notice("neutral", "lock", "Its files were redacted", "What is left comes from the audit log."),
    precedents.map((earlier) => precedent(loopId, earlier)),
    copyOf &&
      !precedents.some(({ id }) => id === copyOf) &&
      notice("neutral", "again", [
        "Proposed afresh from ",
        earlierLink(loopId, copyOf, "an earlier proposal"),
      ]),
  ];
}

function staleVerdict({ drifted }) {
  const way = drifted ? "Settle the drift first." : "Propose it afresh to see what it would change now.";
  return notice(
    "neutral.verdict",
    "stale",
    "Stale",
    `It was compared with a spec that is no longer installed. ${way}`,
  );
}

function decided({ status, decision }) {
  const [title, verb] = DECIDED[status];
  const { tone, symbol } = STATES[status];
  return notice(
    `${tone}.verdict`,
    symbol,
    title,
    decision && [h("p", verb, by(decision)), decisionNote(decision)],
  );
}

function precedent(loopId, { id, status, decision }) {
  const fate = STATES[status].label.toLowerCase();
  return notice("violet", "undo", `The same bytes were ${fate} before`, [
    h("p", earlierLink(loopId, id, "An earlier proposal"), ` was ${fate}`, decision && by(decision)),
    decision && decisionNote(decision),
  ]);
}

const by = ({ actor, at }) => [" by ", person(actor), " ", age(at)];
