// One event of the record, as the timeline and the audit view show it.

import { h } from "../lib/dom.js";
import { person, prose, shortId, timestamp } from "../lib/format.js";
import { auditUrl, loopUrl } from "../lib/router.js";
import { revisionLink } from "./badges.js";
import { decisionNote, gateList } from "./decision-note.js";
import { icon } from "./icons.js";

/** A tone and an icon, and the types of event that get them. */
const LOOKS = [
  ["good", "check", ["activated", "kept", "trial-passed"]],
  ["accent", "pending", ["proposed"]],
  ["bad", "close", ["rejected"]],
  ["bad", "warning", ["failed", "abandoned", "rebuild-failed"]],
  ["violet", "undo", ["rolled-back", "unwound", "restored"]],
  ["warn", "blocked", ["refused"]],
  ["warn", "again", ["recovered"]],
  ["bad", "pencil", ["drifted"]],
  ["warn", "pause", ["held"]],
  ["neutral", "play", ["released", "run-started"]],
  ["neutral", "plus", ["installed", "fixture-added"]],
  ["neutral", "close", ["uninstalled", "fixture-removed", "withdrawn"]],
  ["neutral", "again", ["rebuilt", "reproposed"]],
  ["neutral", "lock", ["redacted", "token-created", "token-revoked"]],
  ["neutral", "sliders", ["policy-set"]],
];
/** These take the candidate as their object. The rest are done for it. */
const DIRECT = new Set([
  "proposed",
  "approved",
  "activated",
  "rejected",
  "withdrawn",
  "rolled-back",
  "unwound",
  "redacted",
  "base-redacted",
  "reproposed",
  "kept",
]);

/** `acrossLoops` adds the loop's name. */
export function eventItem(event, acrossLoops = false) {
  const { seq, at, type, words, loopId, candidate, actor, osUser, surface, gates = [], detail } = event;
  const [tone, symbol] = LOOKS.find(([, , types]) => types.includes(type)) ?? ["neutral", "info"];
  return h(
    "li.event",
    h(`span.event-icon.${tone}`, icon(symbol)),
    h(
      "div.event-text",
      h(
        "p",
        h("a", { href: auditUrl({ actor }), title: "Everything that they did" }, person(actor)),
        ` ${words}`,
        candidate && [DIRECT.has(type) ? " " : " for ", h("code", revisionLink(loopId, candidate))],
        acrossLoops &&
          loopId && [h("span.muted", " · "), h("a", { href: loopUrl(loopId, "timeline") }, loopId)],
      ),
      decisionNote(event),
      gateList("Raised", gates),
      detail && gates.length === 0 && h("p.muted", explained(type, detail)),
    ),
    h(
      "div.event-side",
      timestamp(at),
      h("div", `Event ${seq} · via ${surface} · OS user `, h("bdi", osUser)),
    ),
  );
}

/** A policy, or the name of a fixture, token or webhook, is in its author's words, and those are shown exactly. */
const explained = (type, detail) =>
  /^(policy|fixture|token|webhook)-/.test(type) ? detail : prose(shortId(detail));
