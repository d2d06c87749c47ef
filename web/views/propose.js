// A new candidate: by editing the installed spec, by paste or by file.

import { evolutionApi, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { loopUrl } from "../lib/router.js";
import { cannotPropose } from "../loop/obstacles.js";
import { loopNotices } from "../loop/status.js";
import { watchLoop } from "../loop/watch.js";
import { attempts, disableIf } from "../parts/attempts.js";
import { card, heading } from "../parts/cards.js";
import { signatureFields } from "../parts/forms.js";
import { draftCheck } from "../propose/check.js";
import { keptDraft } from "../propose/draft.js";
import { specEditor } from "../propose/editor.js";
import { requireSendable } from "../propose/limits.js";
import { unseenTraits } from "../propose/line-ends.js";
import { openProposed } from "../propose/proposed.js";
import { draftSources } from "../propose/sources.js";

/** `from` names a revision to start from, in place of the installed one. */
export function proposeView(loopId, from) {
  const editor = specEditor(changed);
  const draft = keptDraft(loopId, from, editor);
  const sources = draftSources(loopId, editor, draft, changed);
  const check = draftCheck(loopId, editor, draft, {
    take: ({ yaml, baseSpecHash }) => sources.start({ label: "Merged", original: yaml, baseSpecHash }),
    decline() {
      draft.dropBase();
      changed();
    },
  });
  const notices = loopNotices(loopId);
  const signature = signatureFields(
    `propose ${loopId}`,
    "Reason (optional)",
    "Why this change? Reviewers see it, and it stays on record.",
  );
  const [label, traits, hint] = [h("span"), h("footer"), h("p.hint")];
  const { errors, button } = attempts();
  let loop;

  const submit = button("button.primary", "Propose", async () => {
    const body = requireSendable(loopId, { ...draft.request(), ...signature.value() });
    const { candidate } = await post(`${evolutionApi(loopId)}/candidates`, body);
    draft.forget();
    signature.clear();
    openProposed(candidate);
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
      ((!editor.text.trim() || draft.isCopyOf(loop.specHash)) && "There is nothing to propose yet.") ||
      signature.missing();
    disableIf(why, submit);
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
      heading("Propose a change", "Edit the installed spec, paste over it, or choose a file."),
      notices.element,
      h(
        "div.columns.wide-aside",
        h("div.stack", sources.errors, card(label, sources.buttons, editor.element, traits), sources.earlier),
        h(
          "aside.stack.sticky",
          check.summary,
          h(
            "section.card.padded.stack.tight",
            { oninput: sync },
            signature.reason,
            h("div.submit-row", signature.name, submit),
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
