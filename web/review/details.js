// Labelled lines under a finding or a change.

import { h } from "../lib/dom.js";
import { prose } from "../lib/format.js";
import { marked } from "./lines.js";

const MAX_INLINE = 50;

export const detail = (label, value) => h("div.detail", h("span", label), h("div", value));

/** Backticks become code style, unless the spec has its own: in a shell they run a command, so they must show. */
export const quoting = (words, { before = "", after = "" }) =>
  (before + after).includes("`") ? words : prose(words);

/** A long `old → new` is easier to read as two lines, one above the other. */
export const isLongMove = (words) => words.length > MAX_INLINE && words.includes(" → ");

/** From the `words` that changed if there are any, else from the two texts. Either may be absent. */
export function wasAndBecomes({ before, after, words }) {
  const without = (kind) => words && marked(words.filter((span) => span.kind !== kind));
  const side = (label, text) => text !== undefined && detail(label, h("span.verbatim", text));
  return [side("Was", without("added") ?? before), side("Becomes", without("removed") ?? after)];
}
