// What a dry run says that a decision would do besides changing the source.

import { h } from "../lib/dom.js";
import { count, dateAndTime } from "../lib/format.js";
import { noticeLines } from "../parts/notices.js";

const firstRuns = (trial) => (trial === 1 ? "its first run" : `one of its first ${count(trial, "run")}`);

/** When a standing order rolls its revision back. */
export const whenRolledBack = ({ trial, expiresAt }) =>
  [trial && `if ${firstRuns(trial)} fails or ends at a cap`, expiresAt && `on ${dateAndTime(expiresAt)}`]
    .filter(Boolean)
    .join(", or else ");

export const plannedEffects = ({ order, rebuild, notices }) => [
  rebuild && h("p", "It then runs ", h("code", rebuild), "."),
  order && h("p", `It is rolled back ${whenRolledBack(order)}.`),
  noticeLines(notices),
];
