// Every decision and refusal, each with its own actor, reason and waivers.

import { evolutionApi, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { auditUrl, loopUrl } from "../lib/router.js";
import { card, pager } from "../parts/cards.js";
import { eventItem } from "../parts/event.js";
import { empty } from "../parts/notices.js";

const PAGE = 30;
const eventItems = (history) => history.map((event) => eventItem(event));

export function timelineTab(loopId, { before }) {
  const [list, below] = [h("ol.timeline"), h("div")];
  return {
    element: card(
      "Decisions and refusals",
      h("a", { href: auditUrl({ loop: loopId, type: "all" }) }, "Every event"),
      list,
      below,
    ),
    async update() {
      const { history, next } = await get(`${evolutionApi(loopId)}/history`, { before, limit: PAGE });
      fill(list, eventItems(history));
      fill(
        below,
        history.length === 0 && empty("stale", "No decisions yet"),
        pager((page) => loopUrl(loopId, "timeline", page), before, next),
      );
    },
  };
}

/** One candidate's part of the timeline, once there is more to it than the decision that its verdict shows. */
export async function historyCard({ loopId, id, decision }) {
  const { history } = await get(`${evolutionApi(loopId)}/history`, { candidate: id, limit: PAGE });
  return history.length > (decision ? 1 : 0) && card("History", null, h("ol.timeline", eventItems(history)));
}
