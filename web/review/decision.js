// The decision, beside the evidence. Its fields are built once, so an update never disturbs typing.

import { candidateApi, post } from "../lib/api.js";
import { fill, focusMain, h } from "../lib/dom.js";
import { sentence, shortId } from "../lib/format.js";
import { candidateUrl, loopUrl, navigate } from "../lib/router.js";
import { may, session } from "../lib/session.js";
import { card } from "../parts/cards.js";
import { attempts, clear, currentActor, field, isFilled, nameInput, reasonInput } from "../parts/forms.js";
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
    const why = obstacle(candidate, loop, name.value) || waivers.mismatch();
    activate.disabled = rehearse.disabled = Boolean(why || unsigned);
    reject.disabled = Boolean(unsigned);
    fill(hint, [why, unsigned].filter(Boolean).join(" "));
    fill(rehearsal);
  }

  const form = h(
    "div.stack",
    { oninput: sync },
    field("Your name", name),
    field("Reason", reason),
    requiredWaivers.length > 0 && fatalGates.length === 0 && waivers.element,
    h("div.stack.tight", h("div.actions.decide", activate, reject, rehearse), hint, rehearsal),
  );
  const title = h("span");
  const element = card(title, null, h("div.padded.stack.tight", form, errors, next));

  function update(freshCandidate, freshLoop) {
    [candidate, loop] = [freshCandidate, freshLoop];
    const pending = candidate.status === "candidate";
    const reusable = may("proposer") && loop.installed && !candidate.redacted && !candidate.damaged;
    const outdated = candidate.stale || ["rejected", "rolled-back"].includes(candidate.status);
    form.hidden = !(pending && may("approver"));
    waivers.element.hidden = candidate.stale;
    name.readOnly = session.named;
    if (session.named) name.value = session.actor;
    fill(title, pending ? "Decision" : "Next steps");
    fill(
      next,
      pending &&
        !may("approver") &&
        h("p.muted", `Your token has the ${session.role} role. Deciding takes an approver's.`),
      reusable &&
        outdated &&
        !loop.drifted &&
        button("button", [icon("again"), "Propose afresh"], proposeAfresh),
      reusable &&
        h(
          "a.button",
          { href: loopUrl(loopId, `propose?from=${id}`) },
          icon("pencil"),
          "Edit as a new proposal",
        ),
    );
    element.hidden = form.hidden && !next.hasChildNodes();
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
