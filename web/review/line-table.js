// Draws rows of lines, with findings under them, and folds the rows that are not open.

import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { severityOf } from "../parts/badges.js";
import { icon } from "../parts/icons.js";
import { quoting } from "./details.js";
import { codeCell, numberCell } from "./lines.js";
import { isChanged } from "./rows.js";

const ROWS_AT_ONCE = 1000;

export const SPLIT = {
  columns: ["number", "text", "number", "text"],
  headings: (labels) => labels.map((label) => h("th", { colspan: 2 }, label)),
  cells: ({ left, right }) => [
    [numberCell(left, left?.baseLine), codeCell(left), numberCell(right, right?.line), codeCell(right)],
  ],
};
export const UNIFIED = {
  columns: ["number", "number", "text"],
  headings: ([before, after]) => h("th", { colspan: 3 }, h("del", "− ", before), " ", h("ins", "+ ", after)),
  cells: ({ left, right }) =>
    [...new Set([left, right])]
      .filter(Boolean)
      .map((line) => [numberCell(line, line.baseLine), numberCell(line, line.line), codeCell(line)]),
};
const LISTING = {
  columns: ["number", "text"],
  cells: ({ right }) => [[numberCell(right, right.line), codeCell(right)]],
};

export function sourceListing(yaml) {
  const lines = yaml.replace(/(\r\n|\n|\r)$/, "").split(/\r\n|\n|\r/);
  const rows = lines
    .map((text, at) => ({ kind: "same", text, line: at + 1 }))
    .map((line) => ({ left: line, right: line }));
  unfold(rows, 0, rows.length);
  return lineTable(rows, LISTING);
}

/** A row that a person `asked` for is drawn however many come before it. */
export function unfold(rows, from, to, asked = false) {
  for (const row of rows.slice(Math.max(from, 0), to))
    Object.assign(row, { open: true, asked: asked || row.asked });
}

/** `labels` name the two files of a diff. */
export function lineTable(rows, layout, labels) {
  const wide = (selector, ...content) => h("tr", h(selector, { colspan: layout.columns.length }, content));

  /** Rows from `from` up to `to`. Past a budget, changed rows are folded too, and the fold says so. */
  function stretch(from, to) {
    const drawn = [];
    let budget = ROWS_AT_ONCE;
    const isShown = (row) => row.open && (budget > 0 || row.asked);
    for (let at = from; at < to; ) {
      if (isShown(rows[at])) {
        drawn.push(...shown(rows[at], at++));
        budget--;
      } else {
        const start = at;
        while (at < to && !isShown(rows[at])) at++;
        drawn.push(fold(start, at));
      }
    }
    return drawn;
  }

  function shown(row, at) {
    if (row.gap) return [wide("td.fold", "⋯")];
    const lines = layout.cells(row).map((cells) => h("tr", { "data-row": at }, cells));
    return [...lines, ...(row.notes ?? []).map((each) => wide("td.line-note", note(each)))];
  }

  function fold(from, to) {
    const changed = rows.slice(from, to).filter(isChanged).length;
    const words = changed
      ? `${count(to - from, "more line")}, ${number(changed)} of them changed`
      : count(to - from, "unchanged line");
    function onclick() {
      unfold(rows, from, Math.min(to, from + ROWS_AT_ONCE), true);
      const opened = stretch(from, to);
      element.replaceWith(...opened);
      opened[0].tabIndex = -1;
      opened[0].focus({ preventScroll: true });
    }
    const element = wide(
      changed ? "td.fold.warn" : "td.fold",
      h("button", { onclick }, icon("unfold"), `Show ${words}`),
    );
    return element;
  }

  const columns = h(
    "colgroup",
    layout.columns.map((kind) => h(`col.${kind}-column`)),
  );
  const heading = labels && h("thead", h("tr", layout.headings(labels)));
  return h("table.diff", columns, heading, h("tbody", stretch(0, rows.length)));
}

function note({ gate, finding }) {
  const { tone, symbol } = severityOf(gate);
  return h(
    `div.${tone}`,
    icon(symbol),
    h("span", h("strong.mono", gate.code), " ", quoting(finding.witness ?? finding.message, finding)),
  );
}
