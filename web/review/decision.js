// The decision, beside the evidence. Its fields are built once, so an update never disturbs typing.

import { candidateApi, post } from "../lib/api.js";
import { fill, focusMain, h } from "../lib/dom.js";
import { sentence, shortId } from "../lib/format.js";
import { candidateUrl, loopUrl, navigate } from "../lib/router.js";
import { cannotAct, cannotPropose } from "../loop/obstacles.js";
import { attempts, offer, offerLink, unless } from "../parts/attempts.js";
import { card } from "../parts/cards.js";
import { clear, currentActor, field, isFilled, nameInput, reasonInput } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { notice } from "../parts/states.js";
import { toast } from "../parts/toasts.js";
import { obstacle } from "./obstacles.js";
import { waiverField } from "./waivers.js";

export function decisionPanel({ id, loopId, requiredWaivers, fatalGates }) {
  const api = candidateApi(loopId, id);
  const [name, reason] = [nameInput(), reasonInput(id)];
  const waivers = waiverField(id, requiredWaivers);
  const { errors, button } = attempts();
  const [hint, rehearsal, next] = [
    h("p.hint", { id: "decision-hint" }),
    h("div", { role: "status" }),
    h("div.stack.tight"),
  ];
  let candidate;
  let loop;

  const send = (action, more) =>
    post(`${api}/actions`, { action, actor: name.value, reason: reason.value, ...more });
  function finish(verb, { notices }) {
    clear(reason, waivers.input);
    sync();
    focusMain();
    toast(`${verb} ${shortId(id)}`, notices);
  }
  const activate = button("button.primary", "Activate", async () =>
    finish("Activated", await send("activate", { waivers: waivers.typed() })),
  );
  const reject = button("button.cautious", "Reject", async () => finish("Rejected", await send("reject")));
  const rehearse = button("button.quiet", "Dry run", async () => {
    fill(rehearsal);
    fill(rehearsal, rehearsed(await send("activate", { waivers: waivers.typed(), dryRun: true })));
  });
  async function proposeAfresh() {
    const reply = await post(`${api}/repropose`, { actor: currentActor() });
    navigate(candidateUrl(loopId, reply.candidate.id));
  }
  activate.setAttribute("aria-describedby", hint.id);

  function sync() {
    const unsigned = !(isFilled(name) && isFilled(reason)) && "A decision takes your name and a reason.";
    const barred = cannotAct(loop, "approver");
    const why = obstacle(candidate, loop, name.value) || waivers.mismatch();
    for (const each of [activate, rehearse]) unless(barred || why || unsigned, each);
    unless(barred || unsigned, reject);
    fields.hidden = Boolean(barred);
    fill(hint, barred ?? [why, unsigned].filter(Boolean).join(" "));
    fill(rehearsal);
  }

  const fields = h(
    "div.stack",
    field("Your name", name),
    field("Reason", reason),
    requiredWaivers.length > 0 && fatalGates.length === 0 && waivers.element,
  );
  const form = h(
    "div.stack",
    { oninput: sync },
    fields,
    h("div.stack.tight", h("div.actions.decide", activate, reject, rehearse), hint, rehearsal),
  );
  const title = h("span");
  const element = card(title, null, h("div.padded.stack.tight", form, errors, next));

  function update(freshCandidate, freshLoop) {
    [candidate, loop] = [freshCandidate, freshLoop];
    const pending = candidate.status === "candidate";
    const unusable = (candidate.redacted || candidate.damaged) && "Its files cannot be read.";
    const outdated = candidate.stale || ["rejected", "rolled-back"].includes(candidate.status);
    const why = unusable || cannotPropose(loop);
    form.hidden = !pending;
    waivers.element.hidden = candidate.stale;
    fill(title, pending ? "Decision" : "Next steps");
    fill(
      next,
      outdated && offer(why, button("button", [icon("again"), "Propose afresh"], proposeAfresh)),
      offerLink(why, "", loopUrl(loopId, `propose?from=${id}`), icon("pencil"), "Edit as a new proposal"),
    );
    sync();
  }
  return { element, update };
}

function rehearsed({ rebuild, notices }) {
  return notice("good", "passed", "It would be activated", [
    h("p", "Nothing was changed.", rebuild && [" It would then run ", h("code", rebuild), "."]),
    notices.map((each) => h("p", sentence(each))),
  ]);
}
