// Every decision and refusal, each with its own actor, reason and waivers.

import { evolutionApi, get, query } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { auditUrl, loopUrl } from "../lib/router.js";
import { card, pager } from "../parts/cards.js";
import { moment } from "../parts/moment.js";
import { empty } from "../parts/states.js";

const PAGE = 30;
const moments = (history) => history.map((event) => moment(event));

export function timelineTab(loopId, { before }) {
  const [list, below] = [h("ol.timeline"), h("div")];
  const at = (parameters) => loopUrl(loopId, "timeline") + query(parameters);
  return {
    element: card(
      "Decisions and refusals",
      h("a", { href: auditUrl({ loop: loopId, type: "all" }) }, "Every event"),
      list,
      below,
    ),
    async update() {
      const { history, next } = await get(`${evolutionApi(loopId)}/history`, { before, limit: PAGE });
      fill(list, moments(history));
      fill(
        below,
        history.length === 0 && empty("stale", "No decisions yet"),
        pager(before && at(), next && at({ before: next })),
      );
    },
  };
}

/** One candidate's part of the timeline, once there is more to it than the decision that its verdict shows. */
export async function historyCard({ loopId, id, decision }) {
  const { history } = await get(`${evolutionApi(loopId)}/history`, { candidate: id, limit: PAGE });
  return history.length > (decision ? 1 : 0) && card("History", null, h("ol.timeline", moments(history)));
}
