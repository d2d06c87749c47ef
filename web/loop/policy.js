// A loop's settings. Only the command line changes them.

import { h } from "../lib/dom.js";
import { prose } from "../lib/format.js";
import { card, facts } from "../parts/cards.js";

export function policyCard({ policy, compiled, target, schedulerAuthority }) {
  const rebuilds = compiled && policy.rebuild !== "none";
  const otherwise = compiled ? "Never" : "Nothing is compiled";
  return card(
    "Policy",
    null,
    facts(
      ["Second person", policy.secondPerson ? "Required" : "Not required"],
      ["Rebuild", rebuilds ? h("code", policy.rebuild ?? "loopc reprint") : otherwise],
      rebuilds && ["Rebuild time limit", `${policy.rebuildTimeout} s`],
      ["Target", target],
      ["Started by", schedulerAuthority === "operator" ? "Loopy's scheduler" : "The host"],
    ),
    h("footer", h("p.hint", prose("Change it with `loopyd policy set`."))),
  );
}
