// The cells of one line of YAML.

import { h } from "../lib/dom.js";

// Comments are not dimmed: inside a prompt, a line that looks like one is read by the agent.
const KEY = /^( *(?:- +)?)([\w-]+)(:(?: .*)?)$/s;
const MAX_HANG = 10;
const TAGS = { added: "ins", removed: "del" };
const SIGNS = { added: "+", removed: "−", same: "" };

function coloured(text) {
  const [, indent, key, rest] = text.match(KEY) ?? [];
  return key ? [indent, h("span.yaml-key", key), rest] : text;
}

/** Text in `{ kind, text }` spans, with the words that came or went marked. */
export const marked = (spans) =>
  spans.map(({ kind, text }) => (kind === "same" ? text : h(TAGS[kind], text)));

function code({ text, spans }) {
  if (!spans) return coloured(text);
  return spans[0].kind === "same" ? [coloured(spans[0].text), marked(spans.slice(1))] : marked(spans);
}

export const numberCell = (line, number) => h(`td.line-number.${line?.kind ?? "absent"}`, number);

export function codeCell(line) {
  if (!line) return h("td.code.absent");
  const cell = h(`td.code.${line.kind}`, { "data-sign": SIGNS[line.kind] }, code(line));
  // A wrapped line hangs under its own indentation, so that it does not pass for another key.
  cell.style.setProperty("--hang", `${Math.min(line.text.search(/[^ ]|$/), MAX_HANG) + 2}ch`);
  return cell;
}
