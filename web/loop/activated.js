// Every candidate that was ever a loop's installed revision, newest first.

import { evolutionApi, get } from "../lib/api.js";

const PAGE = 1000;

/** The returned function asks the server again only once another revision is installed. */
export function activatedCandidates(loopId) {
  let known;
  return async ({ active, specHash }) => {
    if (known?.active === active && known?.specHash === specHash) return known.all;
    const all = [];
    let before;
    do {
      const { candidates, next } = await get(`${evolutionApi(loopId)}/revisions`, { before, limit: PAGE });
      all.push(...candidates);
      before = next;
    } while (before);
    known = { active, specHash, all };
    return all;
  };
}
