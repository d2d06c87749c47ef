// What else can be done with a candidate: propose it afresh, edit it, compare it or withdraw it.

import { candidateApi, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { shortId } from "../lib/format.js";
import { compareUrl, loopUrl, navigate } from "../lib/router.js";
import { session } from "../lib/session.js";
import { attempts, offer } from "../parts/attempts.js";
import { isWaiting } from "../parts/badges.js";
import { openDecision } from "../parts/dialog.js";
import { currentActor } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { toast } from "../parts/toasts.js";
import { openProposed } from "../propose/proposed.js";
import { cannotReuse, cannotWithdraw, firstProposerOf } from "./obstacles.js";

export function nextSteps(loopId, id) {
  const api = candidateApi(loopId, id);
  const { errors, button } = attempts();
  const steps = h("div.stack.tight");
  let candidate;
  let loop;
  let conflictsWith;

  async function proposeAfresh(exact) {
    try {
      openProposed((await post(`${api}/repropose`, { actor: currentActor(), exact })).candidate);
    } catch (error) {
      if (error.code === "merge-conflict") conflictsWith = loop.specHash;
      render();
      throw error;
    }
  }

  function openWithdrawal() {
    const withdraw = {
      selector: "button.danger",
      words: "Withdraw",
      obstacle: (actor) => cannotWithdraw(candidate, loop, actor),
      async run(signature) {
        toast(`Withdrew ${shortId(id)}`, (await post(`${api}/withdraw`, signature)).notices);
      },
    };
    const preview = () =>
      h("p", "It stops waiting for a decision, and stays on record. A reason is optional.");
    openDecision({ title: `Withdraw ${shortId(id)}`, preview, actions: [withdraw] });
  }

  function render() {
    const { status, stale, outdated, successor, baseRedacted } = candidate;
    const isOver = ["rejected", "rolled-back"].includes(status) || (!successor && (stale || outdated));
    const onclick = () => navigate(loopUrl(loopId, "propose", { from: id }));
    // The owner's token goes by any name, and the dialog asks for one.
    const actor = session.named ? session.actor : firstProposerOf(candidate);
    fill(
      steps,
      offer(
        cannotReuse(candidate, loop),
        isOver &&
          !baseRedacted &&
          button("button", [icon("again"), "Propose afresh"], () => proposeAfresh(false)),
        ((isOver && baseRedacted) || conflictsWith === loop.specHash) &&
          button("button", "Propose its old text, unmerged", () => proposeAfresh(true)),
        h("button", { onclick }, icon("pencil"), "Edit as a new proposal"),
      ),
      isWaiting(candidate) &&
        offer(cannotWithdraw(candidate, loop, actor), h("button", { onclick: openWithdrawal }, "Withdraw…")),
      status !== "active" &&
        h("a.hint", { href: compareUrl(loopId, "installed", id) }, "Compare with the installed spec"),
    );
  }
  return {
    element: h("section.card.padded.stack.tight.next-steps", { "aria-label": "Next steps" }, errors, steps),
    update(...fresh) {
      [candidate, loop] = fresh;
      render();
    },
  };
}
