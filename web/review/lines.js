// The cells of one line of YAML.

import { h } from "../lib/dom.js";
import { against } from "./rows.js";

// Comments are not dimmed: inside a prompt, a line that looks like one is read by the agent.
const KEY = /^( *(?:- +)?)([\w-]+)(:(?: .*)?)$/s;
const MAX_HANG = 10;
const SIGNS = { added: "+", removed: "−", same: "" };

function coloured(text) {
  const [, indent, key, rest] = text.match(KEY) ?? [];
  return key ? [indent, h("span.yaml-key", key), rest] : text;
}

/** `text`, with the words in which it differs from `other` inside `tag`. */
export function marked(text, other, tag, dress = (start) => start) {
  const [start, changed, end] = against(text, other);
  if (!(start.trim() || end.trim())) return dress(text);
  return [dress(start), changed && h(tag, changed), end];
}

function code(line, facing) {
  if (line.kind === "same" || !facing) return coloured(line.text);
  return marked(line.text, facing.text, line.kind === "added" ? "ins" : "del", coloured);
}

export const numberCell = (line, number) => h(`td.line-number.${line?.kind ?? "absent"}`, number);

export function codeCell(line, facing) {
  if (!line) return h("td.code.absent");
  const cell = h(`td.code.${line.kind}`, { "data-sign": SIGNS[line.kind] }, code(line, facing));
  // A wrapped line hangs under its own indentation, so that it does not pass for another key.
  cell.style.setProperty("--hang", `${Math.min(line.text.search(/[^ ]|$/), MAX_HANG) + 2}ch`);
  return cell;
}
