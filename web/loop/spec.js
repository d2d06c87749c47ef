// The text of the recorded revision.

import { evolutionApi, get, keepRefusal } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { shortHash } from "../lib/format.js";
import { card, copyButton } from "../parts/cards.js";
import { errorNote } from "../parts/notices.js";
import { sourceListing } from "../review/line-table.js";

export function specTab(loopId) {
  const element = h("div");
  let shown;
  return {
    element,
    async update({ specHash }) {
      if (specHash === shown) return;
      const { yaml, error } = await get(`${evolutionApi(loopId)}/revisions/installed`).catch(keepRefusal);
      if (error) return redraw(element, errorNote(error));
      const side = [h("span.mono", { title: specHash }, shortHash(specHash)), copyButton(yaml, "spec")];
      redraw(element, card("loop.source.yaml", side, sourceListing(yaml)));
      shown = specHash;
    },
  };
}
