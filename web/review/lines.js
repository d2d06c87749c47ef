// The cells of one line of YAML.

import { h } from "../lib/dom.js";
import { against } from "./rows.js";

// Comments are not dimmed: inside a prompt, a line that looks like one is read by the agent.
const KEY = /^( *(?:- +)?)([\w-]+)(:(?: .*)?)$/s;
const SIGNS = { added: "+", removed: "−", same: "" };

function coloured(text) {
  const [, indent, key, rest] = text.match(KEY) ?? [];
  return key ? [indent, h("span.yaml-key", key), rest] : text;
}

function marked(line, facing) {
  if (line.kind === "same" || !facing) return coloured(line.text);
  const [start, changed, end] = against(line.text, facing.text);
  if (!(start.trim() || end.trim())) return coloured(line.text);
  return [coloured(start), changed && h(line.kind === "added" ? "ins" : "del", changed), end];
}

export const numberCell = (line, number) => h(`td.line-number.${line?.kind ?? "absent"}`, number);

export const codeCell = (line, facing) =>
  line
    ? h(`td.code.${line.kind}`, { "data-sign": SIGNS[line.kind] }, marked(line, facing))
    : h("td.code.absent");
