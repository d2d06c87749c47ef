// The decision, beside the evidence. Its fields are built once, so an update never disturbs typing.

import { candidateApi, post } from "../lib/api.js";
import { fill, focusMain, h } from "../lib/dom.js";
import { shortId } from "../lib/format.js";
import { cannotAct } from "../loop/obstacles.js";
import { attempts, unless } from "../parts/attempts.js";
import { isWaiting, verdictHolds } from "../parts/badges.js";
import { card } from "../parts/cards.js";
import { clear, field, isFilled, nameInput, reasonInput } from "../parts/forms.js";
import { notice } from "../parts/states.js";
import { toast } from "../parts/toasts.js";
import { cannotActivate } from "./obstacles.js";
import { plannedEffects } from "./plan.js";
import { activationTerms } from "./terms.js";
import { waiverField } from "./waivers.js";

export function decisionPanel({ id, loopId, requiredWaivers }) {
  const path = `${candidateApi(loopId, id)}/actions`;
  const [name, reason] = [nameInput(), reasonInput(id)];
  const waivers = waiverField(id, requiredWaivers);
  const terms = activationTerms(id);
  const { errors, button } = attempts();
  const [hint, rehearsal] = [h("p.hint", { id: "decision-hint" }), h("div", { role: "status" })];
  let candidate;
  let loop;
  /** A dry run showed that no parked run is in the way any more. */
  let runsHaveEnded = false;

  const signed = (action) => ({ action, actor: name.value, reason: reason.value });
  const activation = () => ({ ...signed("activate"), waivers: waivers.typed(), ...terms.fields() });
  function finish(verb, { notices }) {
    clear(reason, waivers.input);
    terms.clear();
    sync();
    focusMain();
    toast(`${verb} ${shortId(id)}`, notices);
  }
  const activate = button("button.primary", "Activate", async () =>
    finish("Activated", await terms.runs.send(path, activation())),
  );
  const reject = button("button.cautious", "Reject", async () =>
    finish("Rejected", await post(path, signed("reject"))),
  );
  const rehearse = button("button.quiet", "Dry run", async () => {
    fill(rehearsal);
    const plan = await post(path, { ...activation(), dryRun: true });
    runsHaveEnded = !plan.retiredRuns;
    sync();
    fill(
      rehearsal,
      notice("good", "passed", "It would be activated", [
        plannedEffects(plan),
        h("p", "Nothing was changed."),
      ]),
    );
    rehearsal.scrollIntoView({ block: "nearest" });
  });
  for (const each of [activate, reject, rehearse]) each.setAttribute("aria-describedby", hint.id);

  function sync() {
    const barred = cannotAct(loop, "approver");
    const unsigned = !(isFilled(name) && isFilled(reason)) && "A decision takes your name and a reason.";
    const blocked = cannotActivate(candidate, loop, name.value) || terms.mistake();
    waivers.spareRuns(runsHaveEnded || terms.fields().retireRuns);
    const why = blocked || waivers.mismatch();
    unless(barred || why || unsigned, activate);
    unless(barred || blocked || (!waivers.lacksOnlyRuns() && why) || unsigned, rehearse);
    unless(barred || unsigned, reject);
    fields.hidden = Boolean(barred);
    fill(hint, barred ?? [why, unsigned].filter(Boolean).join(" "));
    fill(rehearsal);
  }

  const toActivate = h("div.stack", requiredWaivers.length > 0 && waivers.element, terms.element);
  const fields = h("div.stack", field("Your name", name), field("Reason", reason), toActivate);
  const form = card(
    "Decision",
    null,
    h(
      "div.padded.stack",
      { oninput: sync },
      fields,
      h("div.stack.tight", h("div.actions.decide", activate, reject, rehearse), hint, rehearsal),
    ),
  );

  return {
    // An error outlasts the form: a failed rebuild has rolled the candidate back by the time it is read.
    element: [form, terms.runs.status, errors],
    update(...fresh) {
      [candidate, loop] = fresh;
      form.hidden = !isWaiting(candidate);
      toActivate.hidden = !verdictHolds(candidate) || candidate.fatalGates.length > 0;
      sync();
    },
  };
}
