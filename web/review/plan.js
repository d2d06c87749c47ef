// What a dry run says that a decision would do besides changing the source.

import { h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";

export const plannedEffects = ({ retiredRuns, rebuild, notices }) => [
  retiredRuns &&
    h(
      "p",
      "It retires",
      retiredRuns.map((id) => [" ", h("code", id)]),
      ".",
    ),
  rebuild && h("p", "It then runs ", h("code", rebuild), "."),
  notices.map((each) => h("p", sentence(each))),
];
