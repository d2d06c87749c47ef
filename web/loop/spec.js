// The text of the recorded revision.

import { evolutionApi, get } from "../lib/api.js";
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
      const { yaml, error } = await get(`${evolutionApi(loopId)}/revisions/installed`).catch(refused);
      if (error) return element.replaceChildren(errorNote(error));
      const aside = [h("span.mono", { title: specHash }, shortHash(specHash)), copyButton(yaml, "spec")];
      element.replaceChildren(card("loop.source.yaml", aside, sourceListing(yaml)));
      shown = specHash;
    },
  };
}

/** A spec that was redacted or lost must not take the rest of the loop's page with it. */
const refused = (error) => (error.isPassing ? Promise.reject(error) : { error });
