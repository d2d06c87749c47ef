// Every loop, those that need attention first.

import { evolutionApi, get, query } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, number, sentence, shortId } from "../lib/format.js";
import { loopUrl } from "../lib/router.js";
import { attention } from "../loop/attention.js";
import { candidateRow } from "../parts/candidate-row.js";
import { card } from "../parts/cards.js";
import { icon } from "../parts/icons.js";
import { empty } from "../parts/states.js";

const PAGE = 50;
const PREVIEWED_LOOPS = 4;
const PREVIEWED_CANDIDATES = 3;
const TILES = [
  { label: "To review", tone: "accent", symbol: "pending", amount: (loop) => loop.pending },
  { label: "Stale", tone: "neutral", symbol: "stale", amount: (loop) => loop.stale },
  { label: "Drifted", tone: "bad", symbol: "pencil", amount: (loop) => Number(loop.drifted) },
  { label: "Out of date", tone: "warn", symbol: "warning", amount: (loop) => Number(loop.outOfDate) },
  { label: "Running", tone: "good", symbol: "play", amount: (loop) => Number(Boolean(loop.running)) },
];

export function overview() {
  let loops = [];
  let previews = new Map();
  let chosen = null;
  let limit = PAGE;
  const search = h("input.search", {
    type: "search",
    placeholder: "Find a loop",
    "aria-label": "Find a loop",
  });
  const total = h("p.muted");
  const tiles = h("div.tiles");
  const lists = h("div.stack");
  search.addEventListener("input", render);

  function tile(kind) {
    const amount = loops.reduce((sum, loop) => sum + kind.amount(loop), 0);
    function onclick() {
      chosen = chosen === kind ? null : kind;
      render();
    }
    return h(
      `button.tile.${amount ? kind.tone : "nothing"}`,
      { type: "button", "aria-pressed": String(chosen === kind), "data-key": kind.label, onclick },
      h("span.tile-label", icon(kind.symbol), kind.label),
      h("span.figure", number(amount)),
    );
  }

  function showMore() {
    limit += PAGE;
    render();
  }

  function render() {
    search.hidden = tiles.hidden = loops.length === 0;
    fill(total, loops.length > 0 && `${count(loops.length, "loop")} under guard`);
    fill(tiles, TILES.map(tile));
    const wanted = search.value.trim().toLowerCase();
    const matches = loops.filter(
      (loop) => loop.id.toLowerCase().includes(wanted) && chosen?.amount(loop) !== 0,
    );
    const shown = [...matches.filter(needsAttention), ...matches.filter(isQuiet)].slice(0, limit);
    const group = (title, members) =>
      members.length > 0 &&
      card(
        title,
        null,
        h(
          "ul.rows",
          members.map((loop) => loopRow(loop, previews)),
        ),
      );
    fill(
      lists,
      loops.length === 0 && noLoops(),
      loops.length > 0 && matches.length === 0 && h("div.card", empty("info", "No loop matches")),
      group("Needs attention", shown.filter(needsAttention)),
      group("Nothing to do", shown.filter(isQuiet)),
      matches.length > limit && h("button", { type: "button", onclick: showMore }, "Show more loops"),
    );
  }

  return {
    title: "Loops",
    element: h("div.stack", h("header.heading", h("div", h("h1", "Loops"), total), search), tiles, lists),
    async refresh() {
      ({ loops } = await get("/loops"));
      const waiting = loops.filter((loop) => loop.pending).slice(0, PREVIEWED_LOOPS);
      previews = new Map(await Promise.all(waiting.map(newestPending)));
      render();
    },
  };
}

const needsAttention = (loop) => attention({ ...loop, running: null }).length > 0;
const isQuiet = (loop) => !needsAttention(loop);

/** A preview is a convenience: one loop's trouble must not take the overview down. */
async function newestPending({ id }) {
  const asked = { status: "candidate", limit: PREVIEWED_CANDIDATES };
  const { candidates = [] } = await get(`${evolutionApi(id)}/candidates`, asked).catch(() => ({}));
  return [id, candidates.filter((candidate) => !candidate.stale)];
}

function loopRow(loop, previews) {
  const pending = previews.get(loop.id) ?? [];
  const revision = loop.active ? ["Revision ", h("span.mono", shortId(loop.active))] : "Original spec";
  return h(
    "li",
    h(
      "div.row",
      h(
        "div.row-main",
        h("a.row-title.loop-name", { href: loopUrl(loop.id) }, loop.id),
        h("div.row-meta", revision, " · ", loop.path),
      ),
      h("div.row-side", attention(loop)),
    ),
    pending.length > 0 &&
      h(
        "ul.rows.nested",
        pending.map(candidateRow),
        loop.pending > pending.length &&
          h(
            "li.more",
            h(
              "a",
              { href: loopUrl(loop.id) + query({ status: "candidate" }) },
              `${number(loop.pending - pending.length)} more to review`,
            ),
          ),
      ),
  );
}

function noLoops() {
  const advice = "register a compiled loop with `loopyd install <artifact>`, and it appears here at once";
  const demo = "to look around first, run `loopyd demo`";
  return h("div.card", empty("layers", "No loops yet", h("p", sentence(advice), " ", sentence(demo))));
}
