// What is wrong with a loop, each with its way forward.

import { loopApi, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { age, person, sentence } from "../lib/format.js";
import { attempts, offer } from "../parts/attempts.js";
import { currentActor } from "../parts/forms.js";
import { notice } from "../parts/states.js";
import { toast } from "../parts/toasts.js";
import { openDrift } from "./drift.js";
import { cannotRebuild } from "./obstacles.js";

export function loopNotices(loopId) {
  const list = h("div.stack.tight");
  const { errors, button } = attempts();
  async function rebuild() {
    await post(`${loopApi(loopId)}/rebuild`, { actor: currentActor() });
    toast("Rebuilt the compiled output");
  }
  const resolve = () => h("button", { type: "button", onclick: () => openDrift(loopId) }, "Review the drift");

  function update(loop) {
    const { drift, interrupted, running } = loop;
    fill(
      list,
      !loop.installed &&
        notice(
          "neutral",
          "info",
          "Uninstalled",
          sentence("its history stays. `loopyd install` registers it again"),
        ),
      drift &&
        notice(
          "bad",
          "pencil",
          "This loop has drifted",
          `What is on disk is not what was approved: ${drift}.`,
          resolve(),
        ),
      loop.outOfDate &&
        notice(
          "warn",
          "warning",
          "The compiled output is out of date",
          "The host keeps running an older revision until it is rebuilt.",
          offer(cannotRebuild(loop), button("button", "Rebuild", rebuild)),
        ),
      interrupted &&
        notice("warn", "warning", "A change is unfinished", [
          person(interrupted.actor),
          " began it ",
          age(interrupted.at),
          ". If it was interrupted, the next decision or proposal recovers it.",
        ]),
      loop.needsImport &&
        notice(
          "warn",
          "layers",
          "Its history is not imported yet",
          sentence(
            "Loopy's own operator changed this loop. Run `loopyd audit import`, and its candidates and decisions appear here",
          ),
        ),
      running &&
        notice("accent", "play", "Running now", [
          h("code", running.runId),
          ` (pid ${running.pid}) holds the loop. Activation and rollback are refused until it ends.`,
        ]),
    );
    element.hidden = !list.hasChildNodes();
    if (!loop.outOfDate) fill(errors);
  }
  const element = h("div.stack.tight", list, errors);
  return { element, update };
}
