// The reason and the waivers that a decision was recorded with.

import { h } from "../lib/dom.js";
import { codes } from "../lib/format.js";

export const gateList = (label, ids) => ids.length > 0 && h("p.gate-list", label, codes(ids));

export const decisionNote = ({ reason, waivers = [] }) => [
  reason && h("blockquote", reason),
  gateList("Waived", waivers),
];
