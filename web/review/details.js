// Labelled lines under a finding or a change.

import { h } from "../lib/dom.js";
import { marked } from "./lines.js";

const MAX_INLINE = 50;

export const detail = (label, value) => h("div.detail", h("span", label), h("div", value));

/** A long `old → new` is easier to read as two lines, one above the other. */
export const isLongMove = (words) => words.length > MAX_INLINE && words.includes(" → ");

export function wasAndBecomes(before, after) {
  const side = (label, text, other, tag) =>
    text !== undefined && detail(label, h("span.verbatim", other ? marked(text, other, tag) : text));
  return [side("Was", before, after, "del"), side("Becomes", after, before, "ins")];
}
