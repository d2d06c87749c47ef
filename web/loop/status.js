// What a person should know of a loop as it is now, each with its way forward. The most pressing comes first.

import { loopApi, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { age, codes, person, sentence } from "../lib/format.js";
import { candidateUrl } from "../lib/router.js";
import { attempts, offer } from "../parts/attempts.js";
import { currentActor } from "../parts/forms.js";
import { notice, noticeLines } from "../parts/notices.js";
import { toast } from "../parts/toasts.js";
import { openDrift } from "./drift.js";
import { cannotRebuild } from "./obstacles.js";
import { runNotices } from "./run-status.js";

export function loopNotices(loopId) {
  const list = h("div.stack.tight");
  const { errors, button } = attempts();
  async function rebuild() {
    await post(`${loopApi(loopId)}/rebuild`, { actor: currentActor() });
    toast("Rebuilt the compiled output");
  }
  function update(loop) {
    fill(
      list,
      aboutTheRecord(loop),
      aboutTheSource(loop),
      aboutTheOutput(loop, offer(cannotRebuild(loop), button("button", "Rebuild", rebuild))),
      runNotices(loop),
      loop.notices && notice("neutral", "info", "From the last change", noticeLines(loop.notices)),
    );
    element.hidden = !list.hasChildNodes();
  }
  const element = h("div.stack.tight", list, errors);
  return { element, update };
}

function aboutTheRecord({ installed, trouble, interrupted, needsImport }) {
  const reinstall = "its history stays. `loopyd install` registers it again";
  const importIt =
    "Loopy's own operator changed this loop. Run `loopyd audit import`, and its candidates and decisions appear here";
  return [
    !installed && notice("neutral", "info", "Uninstalled", sentence(reinstall)),
    trouble &&
      notice("bad", "blocked", "Its files cannot be read", [
        sentence(trouble),
        " What you see comes from the record.",
      ]),
    interrupted &&
      notice("warn", "warning", "A change is unfinished", [
        person(interrupted.actor),
        " began it ",
        age(interrupted.at),
        ". If it was interrupted, the next decision or proposal recovers it.",
      ]),
    needsImport && notice("warn", "layers", "Its history is not imported yet", sentence(importIt)),
  ];
}

function aboutTheSource({ id, sourceDrifted, drift, adoptedBy, trouble }) {
  if (!sourceDrifted || trouble) return null;
  const body = [
    sentence(`what is on disk is not what was approved: ${drift}`),
    adoptedBy && [
      " The edit was ",
      h("a", { href: candidateUrl(id, adoptedBy) }, "adopted as a candidate"),
      ".",
    ],
  ];
  const review = h("button", { onclick: () => openDrift(id) }, "Review the drift");
  return notice("bad", "pencil", "This loop has drifted", body, review);
}

function aboutTheOutput({ changedOutput, sourceDrifted, drift, outOfDate, staleSiblings }, rebuild) {
  // With a drifted source, `drift` is about that.
  const how = () => (sourceDrifted ? ["Not as recorded:", codes(changedOutput), "."] : sentence(drift));
  const older = "The host keeps running an older revision until it is rebuilt.";
  return [
    changedOutput
      ? notice(
          "bad",
          "pencil",
          "The compiled output has drifted",
          [how(), " ", sentence("`loopyd exec` refuses to run it until it is rebuilt")],
          rebuild,
        )
      : outOfDate && notice("warn", "warning", "The compiled output is out of date", older, rebuild),
    staleSiblings &&
      notice("warn", "warning", "Sibling folders hold another spec", [
        "Whatever runs from",
        codes(staleSiblings),
        " is not what was approved. Compile them again from the installed spec, or remove them.",
      ]),
  ];
}
