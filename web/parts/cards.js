// The containers that views are made of.

import { h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { toast } from "./toasts.js";

export const card = (title, aside, ...body) =>
  h("section.card", h("header", h("h2", title), aside && h("div.aside", aside)), body);

/** Pairs of a term and its value. A pair that is false is left out. */
export const facts = (...pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );

/** `numeric` is the index of the first column of numbers, which align right. */
export function table(headings, rows, numeric = headings.length) {
  const cells = (tag, values) =>
    values.map((value, at) =>
      h(at < numeric ? tag : `${tag}.numeric`, { "data-heading": headings[at] }, value),
    );
  const body = rows.map((row) => h("tr", cells("td", row)));
  return h("div.scroller", h("table.table", h("thead", h("tr", cells("th", headings))), h("tbody", body)));
}

export function pager(newest, older) {
  if (!newest && !older) return null;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    newest && h("a.button", { href: newest }, "Newest"),
    older && h("a.button", { href: older }, "Older", icon("arrow")),
  );
}

export function copyButton(text, what) {
  const onclick = () => navigator.clipboard.writeText(text).then(() => toast(`Copied the ${what}`));
  return h("button.quiet.small", { type: "button", "aria-label": `Copy the ${what}`, onclick }, icon("copy"));
}
