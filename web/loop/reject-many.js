// Rejects several waiting candidates as one decision: exactly those that were shown and left ticked.

import { evolutionApi, get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, person, shortId } from "../lib/format.js";
import { offer } from "../parts/attempts.js";
import { gatesBadge, traitBadges } from "../parts/badges.js";
import { openDecision } from "../parts/dialog.js";
import { checkboxField, field, fillChoices } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { cannotAct } from "./obstacles.js";

/** The ids of this many fit in a request. */
const AT_ONCE = 1000;

export function rejectManyButton(loop) {
  const attributes = {
    "data-key": `reject ${loop.id}`,
    onclick: () => openRejectMany(loop.id),
  };
  return (
    loop.pending + loop.stale > 1 &&
    offer(cannotAct(loop, "approver"), h("button.small", attributes, "Reject many…"))
  );
}

function openRejectMany(loopId) {
  const api = evolutionApi(loopId);
  const which = h("select");
  const unticked = new Set();
  let listed = [];
  const ticked = () => listed.map(({ id }) => id).filter((id) => !unticked.has(id));

  function row(candidate) {
    const { id, proposer, summary } = candidate;
    const oninput = () => unticked.delete(id) || unticked.add(id);
    const box = h("input", { type: "checkbox", checked: !unticked.has(id), oninput });
    return h(
      "li.located",
      checkboxField(box, summary, h("span.row-meta", h("span.mono", shortId(id)), " · ", person(proposer))),
      h("span.row-side", traitBadges(candidate), gatesBadge(candidate)),
    );
  }
  async function preview() {
    const { candidates, next } = await get(`${api}/candidates`, {
      lean: true,
      status: "candidate",
      limit: AT_ONCE,
    });
    const groups = new Map([
      ["All that wait", candidates],
      ["The stale ones", candidates.filter(({ stale }) => stale)],
      ...Map.groupBy(candidates, ({ proposer }) => `Proposed by ${proposer}`),
    ]);
    const choices = [...groups].map(([words, members]) => [words, `${words} (${members.length})`]);
    fillChoices(which, choices, which.value || choices[0][0]);
    listed = groups.get(which.value) ?? [];
    return [
      listed.length > 0 ? h("ul.stack.tight", listed.map(row)) : h("p.muted", "There are none."),
      next && h("p.hint", "Older candidates wait too. They are listed once these are decided."),
    ];
  }
  const reject = {
    selector: "button.danger",
    words: "Reject the ticked ones",
    needsReason: true,
    obstacle: () => ticked().length === 0 && "None is ticked.",
    async run(signature) {
      const { rejected, notices } = await post(`${api}/reject`, { ...signature, candidates: ticked() });
      toast(`Rejected ${count(rejected.length, "candidate")}`, notices);
    },
  };
  openDecision({
    title: `Reject candidates of ${loopId}`,
    preview,
    options: field("Which", which),
    actions: [reject],
  });
}
