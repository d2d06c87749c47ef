// Labelled lines under a finding or a change.

import { h } from "../lib/dom.js";
import { prose } from "../lib/format.js";
import { marked } from "./lines.js";

const MAX_INLINE = 50;

export const detail = (label, value) => h("div.detail", h("span", label), h("div", value));

/** Words about a finding. Where the spec has backticks of its own, they can run a command, and stay in sight. */
export const quoting = (words, { before = "", after = "" }) =>
  (before + after).includes("`") ? words : prose(words);

/** A long `old → new` is easier to read as two lines, one above the other. */
export const isLongMove = (words) => words.length > MAX_INLINE && words.includes(" → ");

export function wasAndBecomes(before, after) {
  const side = (label, text, other, tag) =>
    text !== undefined && detail(label, h("span.verbatim", other ? marked(text, other, tag) : text));
  return [side("Was", before, after, "del"), side("Becomes", after, before, "ins")];
}
