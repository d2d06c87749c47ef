// The difference between any two revisions.

import { evolutionApi, get } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { dateAndTime, shortId } from "../lib/format.js";
import { amend, compareUrl } from "../lib/router.js";
import { stateOf } from "../parts/badges.js";
import { field, fillChoices } from "../parts/forms.js";
import { errorNote } from "../parts/notices.js";
import { difference } from "../review/difference.js";
import { activatedCandidates } from "./activated.js";

/** Every revision is offered. A candidate older than these that never became one is compared from its own page. */
const NEWEST_OFFERED = 100;
const MAX_SUMMARY = 60;
const SPECS = new Map([
  ["installed", "Installed spec"],
  ["original", "Original spec"],
]);

export function compareTab(loopId, { base = "original", to = "installed" }) {
  const api = evolutionApi(loopId);
  const chosen = { base, to };
  const selects = { base: h("select", { name: "base" }), to: h("select", { name: "to" }) };
  const result = h("div.stack");
  const activated = activatedCandidates(loopId);
  let latest = 0;
  let mustRetry = false;

  async function compare() {
    const mine = ++latest;
    mustRetry = false;
    const show = (content) => mine === latest && redraw(result, content);
    try {
      show(
        difference(
          await get(`${api}/diff`, chosen),
          [chosen.base, chosen.to].map((id) => SPECS.get(id) ?? shortId(id)),
        ),
      );
    } catch (error) {
      show(errorNote(error));
      mustRetry = error.isTransient;
    }
  }

  function onchange({ target }) {
    chosen[target.name] = target.value;
    amend(compareUrl(loopId, chosen.base, chosen.to));
    compare();
  }

  return {
    element: h(
      "div.stack",
      h("div.pair", { onchange }, field("From", selects.base), field("To", selects.to)),
      result,
    ),
    poll: () => mustRetry && compare(),
    async update(loop) {
      const [revisions, { candidates }] = await Promise.all([
        activated(loop),
        get(`${api}/candidates`, { lean: true, limit: NEWEST_OFFERED }),
      ]);
      const choices = [...SPECS, ...[...revisions, ...candidates].map(choice)];
      for (const [side, select] of Object.entries(selects)) fillChoices(select, choices, chosen[side]);
      await compare();
    },
  };
}

function choice(candidate) {
  const { id, createdAt, summary } = candidate;
  const words = [
    shortId(id),
    stateOf(candidate).label,
    dateAndTime(createdAt),
    summary.slice(0, MAX_SUMMARY),
  ];
  return [id, words.join(" · ")];
}
