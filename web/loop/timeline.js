// Every decision and refusal, each with its own actor, reason and waivers.

import { evolutionApi, get, query } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { capitalized, person, prose, shortId, timestamp } from "../lib/format.js";
import { loopUrl } from "../lib/router.js";
import { revisionLink } from "../parts/badges.js";
import { card, pager } from "../parts/cards.js";
import { decisionNote } from "../parts/decision-note.js";
import { icon } from "../parts/icons.js";
import { empty } from "../parts/states.js";

const PAGE = 30;
const KINDS = {
  installed: ["installed the loop", "neutral", "plus"],
  uninstalled: ["uninstalled the loop", "neutral", "close"],
  activated: ["activated", "good", "check"],
  rejected: ["rejected", "bad", "close"],
  "rolled-back": ["rolled back", "violet", "undo"],
  unwound: ["also rolled back", "violet", "undo"],
  restored: ["restored the recorded revision", "violet", "undo"],
  refused: ["had a request refused", "warn", "blocked"],
  failed: ["began a change that failed", "bad", "warning"],
  abandoned: ["began a change that was abandoned", "bad", "warning"],
  recovered: ["recovered an interrupted change", "warn", "again"],
  rebuilt: ["rebuilt the output", "neutral", "again"],
  "rebuild-failed": ["could not rebuild the output", "bad", "warning"],
  redacted: ["redacted", "neutral", "lock"],
  "policy-set": ["set the policy", "neutral", "sliders"],
  "fixture-added": ["added a fixture", "neutral", "plus"],
  "fixture-removed": ["removed a fixture", "neutral", "close"],
};
/** These take the candidate as their object. The rest are done for it. */
const DIRECT = new Set(["activated", "rejected", "rolled-back", "unwound", "redacted"]);

export function timelineTab(loopId, { before }) {
  const [list, below] = [h("ol.timeline"), h("div")];
  const at = (parameters) => loopUrl(loopId, "timeline") + query(parameters);
  return {
    element: h("section.card", { "aria-label": "Timeline" }, list, below),
    async update() {
      const { history, next } = await get(`${evolutionApi(loopId)}/history`, { before, limit: PAGE });
      fill(list, history.map(moment));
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
  return history.length > (decision ? 1 : 0) && card("History", null, h("ol.timeline", history.map(moment)));
}

function moment({ seq, at, type, loopId, candidate, actor, osUser, surface, reason, waivers, detail }) {
  const [words, tone, symbol] = KINDS[type] ?? [type, "neutral", "info"];
  return h(
    "li.moment",
    h(`span.moment-icon.${tone}`, icon(symbol)),
    h(
      "div.moment-text",
      h(
        "p",
        person(actor),
        ` ${words}`,
        candidate && [DIRECT.has(type) ? " " : " for ", h("code", revisionLink(loopId, candidate))],
      ),
      decisionNote({ reason, waivers }),
      detail && type !== "activated" && h("p.muted", explained(type, detail)),
    ),
    h(
      "div.moment-side",
      timestamp(at),
      h("div", `Event ${seq} · via ${surface} · OS user `, h("bdi", osUser)),
    ),
  );
}

/** A policy or a fixture is in its author's words, and those are shown exactly. */
const explained = (type, detail) =>
  /^(policy|fixture)-/.test(type) ? detail : prose(capitalized(shortId(detail)));
