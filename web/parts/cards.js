// The containers that views are made of.

import { h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { toast } from "./toasts.js";

/** The top of a view. `below` goes under its title, and `side` beside them. */
export const heading = (title, below, ...side) =>
  h("header.heading", h("div", h("h1", title), h("p.muted", below)), side);

export const card = (title, side, ...body) =>
  h("section.card", h("header", h("h2", title), side && h("div.card-side", side)), body);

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

/** `before` is where this page of a list starts, and `next` where the following one does. */
export const pager = (urlOf, before, next) =>
  (before || next) &&
  h(
    "nav.pager",
    { "aria-label": "Pages" },
    before && h("a.button", { href: urlOf({}) }, "Newest"),
    next && h("a.button", { href: urlOf({ before: next }) }, "Older", icon("arrow")),
  );

export function copyButton(text, what) {
  const onclick = () => navigator.clipboard.writeText(text).then(() => toast(`Copied the ${what}`));
  return h("button.quiet.small", { "aria-label": `Copy the ${what}`, onclick }, icon("copy"));
}
