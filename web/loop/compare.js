// The difference between any two revisions.

import { evolutionApi, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { shortId } from "../lib/format.js";
import { amend, compareUrl } from "../lib/router.js";
import { plain } from "../lib/text.js";
import { STATES } from "../parts/badges.js";
import { field } from "../parts/forms.js";
import { errorNote } from "../parts/states.js";
import { difference } from "../review/difference.js";

const OFFERED = 100;
const MAX_SUMMARY = 60;

export function compareTab(loopId, { base = "original", to = "installed" }) {
  const api = evolutionApi(loopId);
  const chosen = { base, to };
  const selects = { base: h("select", { name: "base" }), to: h("select", { name: "to" }) };
  const result = h("div.stack");
  let turn = 0;

  async function compare() {
    const mine = ++turn;
    const labels = [shortId(chosen.base), shortId(chosen.to)];
    const content = await get(`${api}/diff`, chosen).then((found) => difference(found, labels), errorNote);
    if (mine === turn) result.replaceChildren(h("div.stack", content));
  }

  function onchange({ target }) {
    chosen[target.name] = target.value;
    amend(compareUrl(loopId, chosen.base, chosen.to));
    compare();
  }

  return {
    element: h(
      "div.stack",
      h("div.pair", { onchange }, field("From", selects.base), field("To", selects.to)),
      result,
    ),
    async update() {
      const { candidates } = await get(`${api}/candidates`, { limit: OFFERED });
      for (const [side, select] of Object.entries(selects)) {
        const offered = new Map([
          ["installed", "Installed spec"],
          ["original", "Original spec"],
          ...candidates.map(offer),
        ]);
        if (!offered.has(chosen[side])) offered.set(chosen[side], chosen[side]);
        fill(
          select,
          [...offered].map(([value, label]) => h("option", { value }, plain(label))),
        );
        select.value = chosen[side];
      }
      await compare();
    },
  };
}

const offer = ({ id, status, summary }) => [
  id,
  `${shortId(id)} · ${STATES[status].label} · ${summary.slice(0, MAX_SUMMARY)}`,
];
