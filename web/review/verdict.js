// The first thing that a reviewer reads.

import { h } from "../lib/dom.js";
import { age, codes, count, people, person, sentence } from "../lib/format.js";
import { isWaiting, revisionLink, stateOf } from "../parts/badges.js";
import { decisionNote } from "../parts/decision-note.js";
import { notice } from "../parts/notices.js";

const DECIDED = {
  Active: ["This is the installed revision", "Activated"],
  Superseded: ["A later revision replaced this one", "Activated"],
  Rejected: ["This candidate was rejected", "Rejected"],
  Withdrawn: ["Its author withdrew this candidate", "Withdrawn"],
  "Rolled back": ["This revision was rolled back", "Rolled back"],
};

const by = ({ actor, at }) => [" by ", person(actor), " ", age(at)];

/** What the gates alone say, of a candidate or of a draft. */
export function gatesVerdict({ fatalGates, requiredWaivers }) {
  if (fatalGates.length > 0) {
    const body = [codes(fatalGates), " cannot be waived. The spec has to be mended."];
    return notice("bad.verdict", "blocked", `Blocked by ${count(fatalGates.length, "fatal gate")}`, body);
  }
  if (requiredWaivers.length > 0) {
    const body = ["Activating it takes a waiver for", codes(requiredWaivers)];
    return notice("warn.verdict", "warning", `Needs ${count(requiredWaivers.length, "waiver")}`, body);
  }
  const body =
    "Every change was shown to mean the same, to be harmless or to be tighter. Each says why below.";
  return notice("good.verdict", "passed", "No gates raised", body);
}

/** Of a candidate or of a draft. */
export const takenBack = (loopId, { undoes = [] }) =>
  undoes.map(({ id, authors, approvedBy, activatedAt, baseLines }) =>
    notice("violet.verdict", "undo", "It takes back part of a recent change", [
      revisionLink(loopId, id),
      ", written by ",
      people(authors),
      ", was activated",
      by({ actor: approvedBy, at: activatedAt }),
      `. This undoes it at ${baseLines.length === 1 ? "line" : "lines"} ${baseLines.join(", ")} of the installed spec.`,
    ]),
  );

export function verdict(candidate, loop) {
  const { loopId, status, damaged, interrupted, fatalGates } = candidate;
  const undecided = status === "candidate";
  return [
    damaged && notice("bad.verdict", "blocked", "Its files cannot be trusted", sentence(damaged)),
    undecided &&
      interrupted &&
      notice(
        "warn.verdict",
        "warning",
        "Its activation is unfinished",
        "It may already be the source on disk.",
      ),
    isWaiting(candidate) && takenBack(loopId, candidate),
    undecided && overtaken(candidate, loop),
    undecided && !damaged && (!candidate.verdictLapsed || fatalGates.length > 0) && gatesVerdict(candidate),
    !undecided && decided(candidate),
    background(candidate),
  ];
}

/** What has happened since it was judged. */
function overtaken({ loopId, successor, stale, outdated, failingFixtures }, { sourceDrifted }) {
  if (successor) {
    const body = ["It was proposed afresh as ", revisionLink(loopId, successor), ", and no longer waits."];
    return notice("neutral.verdict", "again", "Replaced", body);
  }
  const way = sourceDrifted
    ? "Settle the drift first."
    : "Propose it afresh to carry its change onto what is.";
  return [
    failingFixtures &&
      notice("bad.verdict", "blocked", "It fails a fixture that was added since", [
        "It cannot be activated, because it fails",
        codes(failingFixtures.map(({ name }) => name)),
        ". Mend the spec and propose it again.",
      ]),
    stale &&
      notice(
        "neutral.verdict",
        "stale",
        "Stale",
        `It was compared with a spec that is no longer installed. ${way}`,
      ),
    outdated &&
      !stale &&
      notice(
        "neutral.verdict",
        "stale",
        "Judged under other rules",
        "The gates or the scheduler have changed. Propose it afresh to see which gates it raises now.",
      ),
  ];
}

function decided(candidate) {
  const { label, tone, symbol } = stateOf(candidate);
  const [title, verb] = DECIDED[label];
  const { decision } = candidate;
  return notice(
    `${tone}.verdict`,
    symbol,
    title,
    decision && [h("p", verb, by(decision)), decisionNote(decision)],
  );
}

/** Where it came from, and what became of its like. */
function background({ loopId, status, redacted, baseRedacted, precedents = [], copyOf, merged, successor }) {
  const note = (symbol, ...words) => notice("neutral", symbol, null, words);
  return [
    redacted &&
      notice("neutral", "lock", "Its files were redacted", "What is left comes from the audit log."),
    baseRedacted && !redacted && note("lock", "The spec that it was compared with was redacted."),
    precedents.map((earlier) => precedent(loopId, earlier)),
    copyOf &&
      !precedents.some(({ id }) => id === copyOf) &&
      note("again", "Proposed afresh from ", revisionLink(loopId, copyOf), "."),
    merged &&
      note(
        "merge",
        "It was written against an earlier spec, and its change was merged with what was installed since.",
      ),
    successor &&
      status !== "candidate" &&
      note("again", "Proposed afresh as ", revisionLink(loopId, successor), "."),
  ];
}

function precedent(loopId, earlier) {
  const { id, decision } = earlier;
  const fate = stateOf(earlier).label.toLowerCase();
  return notice("violet", "undo", `The same bytes were ${fate} before`, [
    h("p", revisionLink(loopId, id), ` was ${fate}`, decision && by(decision)),
    decision && decisionNote(decision),
  ]);
}
