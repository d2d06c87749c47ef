// What a loop's runs are doing, and what has been arranged for them.

import { h } from "../lib/dom.js";
import { age, person } from "../lib/format.js";
import { offer, unless } from "../parts/attempts.js";
import { revisionLink, runBadge } from "../parts/badges.js";
import { decisionNote } from "../parts/decision-note.js";
import { notice } from "../parts/states.js";
import { whenRolledBack } from "../review/plan.js";
import { keepButton, releaseButton, retireButton } from "./controls.js";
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
      unless(barred, retireButton(loop, run.runId)),
    );
  return [
    (attention || failedFiring) &&
      notice("bad", "warning", "Runs need attention", [
        failedFiring &&
          h("p", `The last firing exited with status ${failedFiring.exitStatus} `, age(failedFiring.at), "."),
        attention && [h("ul", attention.map(troubled)), barred && h("p.hint", barred)],
      ]),
    hold &&
      notice(
        "warn",
        "pause",
        "On hold",
        [h("p", person(hold.actor), " held it ", age(hold.at), ". No new run starts."), decisionNote(hold)],
        offer(barred, releaseButton(loop)),
      ),
    order && standingOrder(loop, offer(barred, keepButton(loop))),
    running &&
      notice("accent", "play", "Running now", [
        h("code", running.runId),
        ` (pid ${running.pid}) holds the loop. An activation or a rollback is refused unless it waits for the run to end.`,
      ]),
  ];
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
