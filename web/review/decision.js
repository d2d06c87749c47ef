// The decision, beside the evidence. Its fields are built once, so an update never disturbs typing.

import { candidateApi, post } from "../lib/api.js";
import { fill, focusMain, h } from "../lib/dom.js";
import { shortId } from "../lib/format.js";
import { cannotAct } from "../loop/obstacles.js";
import { attempts, disableIf } from "../parts/attempts.js";
import { isWaiting } from "../parts/badges.js";
import { card } from "../parts/cards.js";
import { clear, signatureFields } from "../parts/forms.js";
import { notice } from "../parts/notices.js";
import { toast } from "../parts/toasts.js";
import { cannotActivate } from "./obstacles.js";
import { plannedEffects } from "./plan.js";
import { activationTerms } from "./terms.js";
import { waiverField } from "./waivers.js";

export function decisionPanel({ id, loopId, requiredWaivers }) {
  const path = `${candidateApi(loopId, id)}/actions`;
  const signature = signatureFields(id);
  const waivers = waiverField(id, requiredWaivers);
  const terms = activationTerms(id);
  const { errors, button } = attempts();
  const [hint, plannedNote] = [h("p.hint", { id: "decision-hint" }), h("div", { role: "status" })];
  let candidate;
  let loop;
  /** A dry run showed that no parked run is in the way any more. */
  let runsHaveEnded = false;

  const signed = (action) => ({ action, ...signature.value() });
  const activation = () => ({ ...signed("activate"), waivers: waivers.typed(), ...terms.fields() });
  function finish(verb, { notices }) {
    signature.clear();
    clear(waivers.input);
    terms.clear();
    focusMain();
    toast(`${verb} ${shortId(id)}`, notices);
  }
  const activate = button("button.primary", "Activate", async () =>
    finish("Activated", await terms.runs.send(path, activation())),
  );
  const reject = button("button.cautious", "Reject", async () =>
    finish("Rejected", await post(path, signed("reject"))),
  );
  const dryRun = button("button.quiet", "Dry run", async () => {
    fill(plannedNote);
    const plan = await post(path, { ...activation(), dryRun: true });
    runsHaveEnded = !plan.retiredRuns;
    sync();
    fill(
      plannedNote,
      notice("good", "passed", "It would be activated", [
        plannedEffects(plan),
        h("p", "Nothing was changed."),
      ]),
    );
    plannedNote.scrollIntoView({ block: "nearest" });
  });
  for (const each of [activate, reject, dryRun]) each.setAttribute("aria-describedby", hint.id);

  function sync() {
    const barred = cannotAct(loop, "approver");
    const unsigned = signature.missing(true);
    const blocked = cannotActivate(candidate, loop, signature.value().actor) || terms.mistake();
    waivers.excuseRuns(runsHaveEnded || terms.fields().retireRuns);
    const why = blocked || waivers.mismatch();
    disableIf(barred || why || unsigned, activate);
    disableIf(barred || blocked || (!waivers.lacksOnlyRuns() && why) || unsigned, dryRun);
    disableIf(barred || unsigned, reject);
    fields.hidden = Boolean(barred);
    fill(hint, barred ?? [why, unsigned].filter(Boolean).join(" "));
    fill(plannedNote);
  }

  const toActivate = h("div.stack", requiredWaivers.length > 0 && waivers.element, terms.element);
  const fields = h("div.stack", signature.name, signature.reason, toActivate);
  const form = card(
    "Decision",
    null,
    h(
      "div.padded.stack",
      { oninput: sync },
      fields,
      h("div.stack.tight", h("div.actions.decide", activate, reject, dryRun), hint, plannedNote),
    ),
  );

  return {
    // An error outlasts the form: a failed rebuild has rolled the candidate back by the time it is read.
    element: [form, terms.runs.status, errors],
    update(...fresh) {
      [candidate, loop] = fresh;
      form.hidden = !isWaiting(candidate);
      toActivate.hidden = candidate.verdictLapsed || candidate.fatalGates.length > 0;
      sync();
    },
  };
}
