// A rollback: first what it would restore, from a dry run, then the decision.

import { evolutionApi, get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, shortHash, shortId } from "../lib/format.js";
import { openDecision } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { errorNote, notice } from "../parts/notices.js";
import { runOptions } from "../parts/run-options.js";
import { toast } from "../parts/toasts.js";
import { difference } from "../review/difference.js";
import { plannedEffects } from "../review/plan.js";

/** `to` is an earlier revision; without it, the loop goes back one. */
export function rollbackButton(loop, to, words = "Roll back…") {
  const key = `roll back ${loop.active} ${to}`;
  const onclick = () => openRollback(loop, to);
  return h("button", { "data-key": key, onclick }, icon("undo"), words);
}

function openRollback(loop, to) {
  const api = evolutionApi(loop.id);
  const runs = runOptions();
  // Naming the revision that was seen keeps two people from undoing one each.
  const target = { to, expected: loop.active };

  async function preview() {
    const plan = await post(`${api}/rollback`, {
      ...target,
      ...runs.fields(),
      reason: "preview",
      dryRun: true,
    });
    // A damaged copy of what is being undone cannot be compared, and must not block the way back.
    const compared = await get(`${api}/diff`, { base: "installed", to: plan.active ?? "original" }).then(
      (comparison) =>
        comparison.candidateSpecHash === plan.specHash
          ? difference(comparison, ["Now", "After the rollback"])
          : null,
      errorNote,
    );
    return [summary(loop, plan), compared];
  }
  const confirm = {
    selector: "button.danger",
    words: "Roll back",
    needsReason: true,
    async run(signature) {
      const done = await runs.send(`${api}/rollback`, { ...target, ...signature });
      toast(`Rolled back to ${named(done.active)}`, done.notices);
    },
  };
  openDecision({
    title: `Roll back ${loop.id}`,
    advice: "The earlier spec comes back byte for byte. Journals stay as they are.",
    wide: true,
    preview,
    options: [runs.controls, runs.status],
    actions: [confirm],
  });
}

const named = (id) => (id ? `revision ${shortId(id)}` : "the original spec");

function summary(loop, plan) {
  const undone = [loop.active, ...(plan.alsoRolledBack ?? [])];
  return notice("violet", "undo", `This restores ${named(plan.active)}`, [
    h(
      "p",
      `It undoes ${count(undone.length, "revision")} (${undone.map(shortId).join(", ")}) and installs the spec with hash `,
      h("code", shortHash(plan.specHash)),
      ".",
    ),
    plannedEffects(plan),
  ]);
}
