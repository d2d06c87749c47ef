// The reason and the waivers that a decision was recorded with.

import { h } from "../lib/dom.js";

export const decisionNote = ({ reason, waivers = [] }) => [
  reason && h("blockquote", reason),
  waivers.length > 0 &&
    h(
      "p.waived",
      "Waived",
      waivers.map((id) => h("code", id)),
    ),
];
