// What a loop's runs are doing, and what has been arranged for them.

import { h } from "../lib/dom.js";
import { age, person, prose } from "../lib/format.js";
import { disableIf, offer } from "../parts/attempts.js";
import { revisionLink, runBadge } from "../parts/badges.js";
import { decisionNote } from "../parts/decision-note.js";
import { notice } from "../parts/notices.js";
import { whenRolledBack } from "../review/plan.js";
import { holdButton, keepButton, releaseButton, retireButton } from "./controls.js";
import { cannotAct } from "./obstacles.js";

export function runNotices(loop) {
  const { hold, order, running, attention, failedFiring } = loop;
  const barred = cannotAct(loop, "approver");
  const troubled = (run) =>
    h(
      "li.troubled-run",
      h("code", run.runId),
      runBadge(run),
      run.updatedAt ? age(run.updatedAt) : null,
      disableIf(barred, retireButton(loop, run.runId)),
    );
  return [
    (attention || failedFiring) &&
      notice("bad", "warning", "Runs need attention", [
        failedFiring &&
          h("p", `The last firing exited with status ${failedFiring.exitStatus} `, age(failedFiring.at), "."),
        attention && [
          h("ul", attention.map(troubled)),
          h("p.hint", prose("`loopyd list` says what to do about each. "), barred),
        ],
      ]),
    hold && onHold(loop, barred),
    order && standingOrder(loop, offer(barred, keepButton(loop))),
    running &&
      notice("accent", "play", "Running now", [
        h("code", running.runId),
        ` (pid ${running.pid}) holds the loop. An activation or a rollback is refused unless it waits for the run to end.`,
      ]),
  ];
}

function onHold(loop, barred) {
  const { actor, at, bypassed } = loop.hold;
  const effect = bypassed
    ? "Loopy's scheduler was handed the loop since, and starts it all the same. Hold it again."
    : "No new run starts.";
  return notice(
    bypassed ? "bad" : "warn",
    "pause",
    bypassed ? "Its hold is bypassed" : "On hold",
    [h("p", person(actor), " held it ", age(at), ". ", effect), decisionNote(loop.hold)],
    offer(barred, bypassed && holdButton(loop), releaseButton(loop)),
  );
}

function standingOrder({ id, order }, keep) {
  const { candidate, approver, trial, expiresAt } = order;
  const title = expiresAt ? (trial ? "Temporary, and on trial" : "Temporary") : "On trial";
  const body = [
    "By order of ",
    person(approver),
    ", ",
    revisionLink(id, candidate),
    ` is rolled back ${whenRolledBack(order)}.`,
  ];
  return notice("violet", trial ? "flask" : "stale", title, body, keep);
}
