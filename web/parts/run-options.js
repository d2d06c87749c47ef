// How a change gets past the loop's runs: by waiting for a live one, and by retiring parked ones.

import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { checkboxField, field, fillChoices } from "./forms.js";
import { notice } from "./notices.js";

const WAITS = [
  ["", "Do not wait"],
  ["1m", "Wait up to a minute"],
  ["5m", "Wait up to 5 minutes"],
  ["30m", "Wait up to 30 minutes"],
];
const STILL_THERE_MS = 200;

/** `status` is where `send` says that it is waiting. */
export function runOptions() {
  const [wait, retire] = [h("select"), h("input", { type: "checkbox" })];
  const status = h("div", { role: "status" });
  fillChoices(wait, WAITS);
  const fields = () => ({ wait: wait.value || undefined, retireRuns: retire.checked });

  /** The server drops a request whose client has gone, so whoever stops or leaves has decided nothing. */
  async function send(path, body) {
    const waiting = new AbortController();
    const stop = h("button", { onclick: () => waiting.abort() }, "Stop waiting");
    const watch = wait.value && setInterval(() => status.isConnected || waiting.abort(), STILL_THERE_MS);
    fill(
      status,
      wait.value
        ? notice("accent", "stale", "Waiting for the run to end", "No new run starts meanwhile.", stop)
        : null,
    );
    try {
      return await post(path, { ...body, ...fields() }, waiting.signal);
    } catch (error) {
      if (!waiting.signal.aborted) throw error;
      throw new Error("you stopped waiting. Unless the run had just ended, nothing was decided");
    } finally {
      clearInterval(watch);
      fill(status);
    }
  }
  const controls = h(
    "div.run-options",
    field("If a run is live", wait),
    checkboxField(retire, "Retire the parked runs that this would break"),
  );
  return { controls, status, fields, send };
}
