// A text diff, side by side or unified, with findings under their lines and unchanged stretches folded.

import { h, redraw } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { preferences } from "../lib/memory.js";
import { card } from "../parts/cards.js";
import { lineTable, SPLIT, UNIFIED, unfold } from "./line-table.js";
import { isChanged, pairUp } from "./rows.js";

const CONTEXT = 3;
const narrow = matchMedia("(max-width: 760px)");

/** Returns the card, and `link(place)`: a button that unfolds and goes to a `{ line }` or a `{ baseLine }`. */
export function diffCard(hunks, labels, gates = []) {
  const rows = pairUp(hunks);
  const byLine = new Map(rows.map((row, at) => [row.right?.line, at]));
  const byBaseLine = new Map(rows.map((row, at) => [row.left?.baseLine, at]));
  const indexOf = ({ line, baseLine }) =>
    line ? byLine.get(line) : baseLine ? byBaseLine.get(baseLine) : undefined;
  for (const gate of gates) {
    for (const finding of gate.findings) {
      const row = rows[indexOf(finding)];
      if (row) row.notes = [...(row.notes ?? []), { gate, finding }];
    }
  }
  const wanted = rows.flatMap((row, at) => (isChanged(row) || row.notes || row.gap ? [at] : []));
  for (const at of wanted) unfold(rows, at - CONTEXT, at + CONTEXT + 1);

  const body = h("div");
  const isSplit = () => !narrow.matches && preferences.recall("diff") !== "unified";
  const toggle = h("button.small.layout-toggle", { onclick: switchLayout });
  function switchLayout() {
    preferences.keep("diff", isSplit() ? "unified" : "split");
    draw();
  }
  function draw() {
    toggle.textContent = isSplit() ? "Unified" : "Side by side";
    redraw(body, rows.length ? lineTable(rows, isSplit() ? SPLIT : UNIFIED, labels) : identical());
  }
  function reveal(at) {
    unfold(rows, at - CONTEXT, at + CONTEXT + 1, true);
    draw();
    const row = body.querySelector(`[data-row="${at}"]`);
    row.classList.add("revealed");
    row.tabIndex = -1;
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "center" });
  }
  function link(place) {
    if (!place.line && !place.baseLine) return null;
    const words = place.line ? `line ${place.line}` : `old line ${place.baseLine}`;
    const at = indexOf(place);
    if (at === undefined) return h("span.line-link", words);
    return h("button.link.line-link", { onclick: () => reveal(at) }, words);
  }
  draw();
  // A listener on `narrow` would keep every diff that was ever drawn alive.
  let wasNarrow = narrow.matches;
  new ResizeObserver(() => {
    if (narrow.matches !== wasNarrow) requestAnimationFrame(draw);
    wasNarrow = narrow.matches;
  }).observe(body);

  const total = (kind) =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.kind === kind).length, 0);
  const totals = [
    h("span.moved.good", `+${number(total("added"))}`),
    h("span.moved.bad", `−${number(total("removed"))}`),
  ];
  return { element: card("loop.source.yaml", rows.length > 0 && [totals, toggle], body), link };
}

const identical = () => h("p.padded.muted", "The two files are identical.");
