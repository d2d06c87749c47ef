// A new candidate: by editing the installed spec, by paste or by file.

import { evolutionApi, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { candidateUrl, loopUrl, navigate } from "../lib/router.js";
import { loopNotices } from "../loop/notices.js";
import { cannotPropose } from "../loop/obstacles.js";
import { watchLoop } from "../loop/watch.js";
import { attempts, unless } from "../parts/attempts.js";
import { card } from "../parts/cards.js";
import { clear, field, isFilled, nameInput, reasonInput } from "../parts/forms.js";
import { draftCheck } from "../propose/check.js";
import { keptDraft } from "../propose/draft.js";
import { editor } from "../propose/editor.js";
import { requireSendable } from "../propose/limits.js";
import { unseenTraits } from "../propose/line-ends.js";
import { draftSources } from "../propose/sources.js";

/** `from` names a revision to start from, in place of the installed one. */
export function proposeView(loopId, from) {
  const sheet = editor(changed);
  const draft = keptDraft(loopId, from, sheet);
  const sources = draftSources(loopId, sheet, draft, changed);
  const check = draftCheck(loopId, sheet, draft, {
    take: ({ yaml, baseSpecHash }) => sources.start({ label: "Merged", original: yaml, baseSpecHash }),
    decline() {
      draft.dropBase();
      changed();
    },
  });
  const notices = loopNotices(loopId);
  const [name, reason] = [
    nameInput(),
    reasonInput(`propose ${loopId}`, "Why this change? Reviewers see it, and it stays on record."),
  ];
  const [label, traits, hint] = [h("span"), h("footer"), h("p.hint")];
  const { errors, button } = attempts();
  let loop;

  const submit = button("button.primary", "Propose", async () => {
    const body = requireSendable(loopId, {
      ...draft.request(),
      actor: name.value,
      reason: isFilled(reason) ? reason.value : undefined,
    });
    const { candidate } = await post(`${evolutionApi(loopId)}/candidates`, body);
    draft.forget();
    clear(reason);
    navigate(candidateUrl(loopId, candidate.id));
  });

  function changed() {
    draft.save();
    fill(errors);
    sync();
    check.schedule();
  }

  function sync() {
    const kept = unseenTraits(draft.origin.original);
    const why =
      cannotPropose(loop) ||
      ((!sheet.text.trim() || draft.isCopyOf(loop.specHash)) && "There is nothing to propose yet.") ||
      (!isFilled(name) && "A proposal takes your name.");
    unless(why, submit);
    fill(hint, why || "Proposing changes nothing that runs.");
    fill(label, draft.origin.label);
    fill(traits, kept.length > 0 && h("p.hint", `The file keeps ${kept.join(" and ")}.`));
    sources.render();
  }

  const refresh = watchLoop(loopId, async (fresh) => {
    loop = fresh;
    notices.update(loop);
    if (!draft.origin && !draft.resume()) await sources.startFrom(from ?? "installed");
    sync();
    check.schedule();
  });

  return {
    title: `Propose · ${loopId}`,
    crumbs: [[loopId, loopUrl(loopId)], ["Propose"]],
    element: h(
      "div.stack",
      h(
        "header.heading",
        h(
          "div",
          h("h1", "Propose a change"),
          h("p.muted", "Edit the installed spec, paste over it, or choose a file."),
        ),
      ),
      notices.element,
      h(
        "div.columns.wide-aside",
        h("div.stack", sources.errors, card(label, sources.buttons, sheet.element, traits), sources.earlier),
        h(
          "aside.stack.sticky",
          check.summary,
          h(
            "section.card.padded.stack.tight",
            { oninput: sync },
            field("Reason (optional)", reason),
            h("div.submit-row", field("Your name", name), submit),
            hint,
            errors,
          ),
          check.findings,
        ),
        check.preview,
      ),
    ),
    refresh,
  };
}
