// The text of the recorded revision.

import { evolutionApi, get, refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { shortHash } from "../lib/format.js";
import { card, copyButton } from "../parts/cards.js";
import { errorNote } from "../parts/states.js";
import { sourceListing } from "../review/line-table.js";

export function specTab(loopId) {
  const element = h("div");
  let shown;
  return {
    element,
    async update({ specHash }) {
      if (specHash === shown) return;
      const { yaml, error } = await get(`${evolutionApi(loopId)}/revisions/installed`).catch(refusal);
      if (error) return element.replaceChildren(errorNote(error));
      const aside = [h("span.mono", { title: specHash }, shortHash(specHash)), copyButton(yaml, "spec")];
      element.replaceChildren(card("loop.source.yaml", aside, sourceListing(yaml)));
      shown = specHash;
    },
  };
}
