// A hand edit, and the two ways forward: review it as a candidate, or put the recorded revision back.

import { evolutionApi, get, loopApi, post } from "../lib/api.js";
import { lacks } from "../lib/session.js";
import { openDecision } from "../parts/dialog.js";
import { notice } from "../parts/notices.js";
import { runOptions } from "../parts/run-options.js";
import { toast } from "../parts/toasts.js";
import { openProposed } from "../propose/proposed.js";
import { difference } from "../review/difference.js";

const MISSING = "missing";

export function openDrift(loopId) {
  const api = evolutionApi(loopId);
  const runs = runOptions();
  /** The hash of the source that is on show. Both decisions name it, and are refused if it has changed since. */
  let expected;
  let edited = false;

  async function preview() {
    const { loop } = await get(loopApi(loopId));
    if (!loop.sourceHash) {
      [expected, edited] = [MISSING, false];
      return notice("neutral", "info", "The source is missing", "Restoring puts it back.");
    }
    const edit = await get(`${api}/drift`);
    [expected, edited] = [edit.candidateSpecHash, edit.baseSpecHash !== edit.candidateSpecHash];
    if (edited) return difference(edit, ["Recorded", "On disk"]);
    return notice(
      "neutral",
      "info",
      "The source is as recorded",
      "Only the registry entry differs. Restoring mends it.",
    );
  }
  const adopt = {
    selector: "button",
    words: "Adopt as a candidate",
    obstacle: () => lacks("proposer") ?? (expected && !edited && "There is no edit to adopt."),
    async run(signature) {
      const { candidate } = await post(`${api}/adopt`, { ...signature, expected });
      openProposed(candidate);
    },
  };
  const restore = {
    selector: "button.danger",
    words: "Restore the recorded revision",
    needsReason: true,
    obstacle: () => lacks("approver"),
    async run(signature) {
      const { notices } = await runs.send(`${api}/restore`, { ...signature, expected });
      toast("Restored the recorded revision", notices);
    },
  };
  openDecision({
    title: `Drift in ${loopId}`,
    advice: "Adopting sends the edit through the gates. Restoring keeps a copy of it in the store.",
    wide: true,
    preview,
    options: [runs.controls, runs.status],
    actions: [adopt, restore],
  });
}
