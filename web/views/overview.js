// Every loop, the most pressing first.

import { get, query } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, number, sentence } from "../lib/format.js";
import { amend } from "../lib/router.js";
import { byUrgency, hasStuckRuns, loopRow, urgency } from "../loop/row.js";
import { card, heading } from "../parts/cards.js";
import { icon } from "../parts/icons.js";
import { empty } from "../parts/notices.js";

const PAGE = 50;
const PREVIEWED_CANDIDATES = 3;
const TILES = [
  ["pending", "To review", "accent", "pending", (loop) => loop.pending],
  ["stale", "Stale", "neutral", "stale", (loop) => loop.stale],
  ["drifted", "Drifted", "bad", "pencil", (loop) => loop.drifted],
  ["stuck", "Stuck", "bad", "warning", hasStuckRuns],
  ["out-of-date", "Out of date", "warn", "warning", (loop) => loop.outOfDate || "staleSiblings" in loop],
  ["running", "Running", "good", "play", (loop) => "running" in loop],
].map(([key, label, tone, symbol, of]) => ({ key, label, tone, symbol, amount: (loop) => Number(of(loop)) }));

export function overview({ find = "", only, shown }) {
  let loops = [];
  let previews = new Map();
  let chosen = TILES.find(({ key }) => key === only);
  let limit = Number.parseInt(shown, 10) || PAGE;
  const search = h("input.search", {
    type: "search",
    value: find,
    placeholder: "Find a loop",
    "aria-label": "Find a loop",
  });
  const total = h("span");
  const tiles = h("div.tiles");
  const lists = h("div.stack");
  search.addEventListener("input", narrowed);

  /** The address keeps the search and the filter, for Back and for a reload. */
  function narrowed() {
    amend(`/${query({ find: search.value, only: chosen?.key, shown: limit > PAGE ? limit : null })}`);
    render();
  }

  function tile(kind) {
    const amount = loops.reduce((sum, loop) => sum + kind.amount(loop), 0);
    function onclick() {
      chosen = chosen === kind ? null : kind;
      narrowed();
    }
    return h(
      `button.tile.${amount ? kind.tone : "nothing"}`,
      { "aria-pressed": String(chosen === kind), "data-key": kind.label, onclick },
      h("span.tile-label", icon(kind.symbol), kind.label),
      h("span.figure", number(amount)),
    );
  }

  function showMore() {
    limit += PAGE;
    narrowed();
  }

  function matching() {
    const wanted = search.value.trim().toLowerCase();
    return loops.filter((loop) => loop.id.toLowerCase().includes(wanted) && chosen?.amount(loop) !== 0);
  }

  function render() {
    search.hidden = tiles.hidden = loops.length === 0;
    fill(total, loops.length > 0 && `${count(loops.length, "loop")} under guard`);
    fill(tiles, TILES.map(tile));
    const matches = matching();
    const listed = matches.slice(0, limit);
    const group = (title, members) =>
      members.length > 0 &&
      card(
        title,
        null,
        h(
          "ul.rows",
          members.map((loop) => loopRow(loop, previews.get(loop.id))),
        ),
      );
    fill(
      lists,
      loops.length === 0 && noLoops(),
      loops.length > 0 && matches.length === 0 && h("div.card", empty("info", "No loop matches")),
      group("Needs attention", listed.filter(urgency)),
      group(
        "Nothing to do",
        listed.filter((loop) => !urgency(loop)),
      ),
      matches.length > limit && h("button", { onclick: showMore }, "Show more loops"),
    );
  }

  return {
    title: "Loops",
    element: h("div.stack", heading("Loops", total, search), tiles, lists),
    async refresh() {
      // A preview is a convenience: one candidate's trouble must not take the overview down.
      const [all, { candidates = [] }] = await Promise.all([
        get("/loops"),
        get("/inbox", { perLoop: PREVIEWED_CANDIDATES }).catch(() => ({})),
      ]);
      loops = all.loops.sort(byUrgency);
      previews = Map.groupBy(
        candidates.filter(({ stale }) => !stale),
        ({ loopId }) => loopId,
      );
      render();
    },
  };
}

function noLoops() {
  const advice = "register a compiled loop with `loopyd install <artifact>`, and it appears here at once";
  const demo = "to look around first, run `loopyd demo`";
  return h("div.card", empty("layers", "No loops yet", h("p", sentence(advice), " ", sentence(demo))));
}
