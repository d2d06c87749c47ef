// How an activation or a rollback gets past the loop's runs: by waiting for a live one, and retiring parked ones.

import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { field, fillChoices, tick } from "./forms.js";
import { notice } from "./states.js";

const WAITS = [
  ["", "Refuse"],
  ["1m", "Wait up to a minute"],
  ["5m", "Wait up to 5 minutes"],
  ["30m", "Wait up to 30 minutes"],
];
const STILL_THERE_MS = 200;

export function retireRunsBox() {
  const box = h("input", { type: "checkbox" });
  return {
    element: tick(box, "Retire the parked runs that this would break"),
    fields: () => (box.checked ? { retireRuns: true } : {}),
  };
}

/** `status` is where it says that it is waiting. */
export function waitChoice() {
  const select = h("select");
  const status = h("div", { role: "status" });
  fillChoices(select, WAITS);

  const fields = () => (select.value ? { wait: select.value } : {});

  /** The server drops a request whose client has gone, so whoever stops or leaves has decided nothing. */
  async function send(path, body) {
    if (!select.value) return post(path, body);
    const waiting = new AbortController();
    const stop = h("button", { type: "button", onclick: () => waiting.abort() }, "Stop waiting");
    const watch = setInterval(() => status.isConnected || waiting.abort(), STILL_THERE_MS);
    fill(
      status,
      notice("accent", "stale", "Waiting for the run to end", "No new run starts meanwhile.", stop),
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
  return { element: field("If a run is live", select), status, send, fields };
}
