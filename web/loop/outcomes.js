// How each revision's runs ended. The first answer can take seconds, so no view waits for it.

import { evolutionApi, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { badge, revisionLink } from "../parts/badges.js";

const REFRESH_MS = 20_000;
const ENDINGS = ["completed", "capped", "failed", "other"];

/** Calls `show(outcomes)` or `fail(error)`. It asks again when a revision or a run comes or goes, and now and then. */
export function outcomesFeed(loopId, show, fail) {
  let asking = false;
  let due = 0;
  let seen;
  async function poll() {
    if (asking || Date.now() < due) return;
    asking = true;
    due = Date.now() + REFRESH_MS;
    try {
      show(await get(`${evolutionApi(loopId)}/outcomes`));
    } catch (error) {
      if (error.isTransient) due = 0;
      else fail(error);
    }
    asking = false;
  }
  function update({ active, specHash, outOfDate, running }) {
    const now = JSON.stringify([active, specHash, outOfDate, running]);
    if (now !== seen) due = 0;
    seen = now;
  }
  return { poll, update };
}

export const revisionLabel = (loopId, { revision, active }, more) =>
  h("div.chart-label", revisionLink(loopId, revision), active && badge("good", null, "Installed"), more);

export function outcomeBar(totals) {
  const endings = ENDINGS.filter((ending) => totals[ending] > 0);
  const words = endings.map((ending) => `${number(totals[ending])} ${ending}`).join(", ") || "no runs";
  const segments = endings.map((ending) => {
    const segment = h(`span.ended-${ending}`);
    segment.style.flexGrow = totals[ending];
    return segment;
  });
  return h("div.outcome", h("div.bar", { "aria-hidden": "true" }, segments), h("div.outcome-words", words));
}

export const legend = () =>
  h(
    "div.legend",
    { "aria-hidden": "true" },
    ENDINGS.map((ending) => h("span", h(`i.ended-${ending}`), ending)),
  );
