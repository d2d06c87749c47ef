// A new candidate: by editing the installed spec, by paste or by file.

import { evolutionApi, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { shortId } from "../lib/format.js";
import { drafts } from "../lib/memory.js";
import { candidateUrl, loopUrl, navigate } from "../lib/router.js";
import { may, session } from "../lib/session.js";
import { loopNotices } from "../loop/notices.js";
import { watchLoop } from "../loop/watch.js";
import { card } from "../parts/cards.js";
import { attempts, field, isFilled, nameInput } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { notice } from "../parts/states.js";
import { draftCheck } from "../propose/check.js";
import { editor } from "../propose/editor.js";
import { readSpecFile, requireSendable } from "../propose/limits.js";
import { asSaved, forEditing, unseenTraits } from "../propose/line-ends.js";

const INSTALLED = "From the installed spec";

/** `from` names a revision to start from, in place of the installed one. */
export function proposeView(loopId, from) {
  const api = evolutionApi(loopId);
  const key = `spec ${loopId} ${from}`;
  /** `{ label, original, installedHash }`: where the text came from, and what was installed at the time. */
  let origin;
  /** The draft that a file or a fresh start took the place of, until the new one is edited. */
  let replaced;
  let loop;
  let name;
  const sheet = editor(() => {
    replaced = null;
    changed();
  });
  const yaml = () => asSaved(sheet.text, origin.original);
  const check = draftCheck(loopId, sheet, yaml);
  const notices = loopNotices(loopId);
  const [label, traits, moved, signature, hint] = [h("span"), h("footer"), h("div"), h("div"), h("p.hint")];
  const [loads, proposal] = [attempts(), attempts()];

  function start(original, words) {
    if (origin && !isUntouched()) replaced = { origin, text: sheet.text };
    origin = { label: words, original, installedHash: loop.specHash };
    sheet.text = forEditing(original);
    changed();
  }
  function bringBack() {
    ({ origin, text: sheet.text } = replaced);
    replaced = null;
    changed();
    sheet.goTo(1);
  }
  async function startFrom(revision) {
    const source = await get(`${api}/revisions/${encodeURIComponent(revision)}`);
    start(source.yaml, revision === "installed" ? INSTALLED : `From ${shortId(revision)}`);
  }
  const load = (file) =>
    file && loads.run(choose, async () => start(await readSpecFile(loopId, file), file.name));

  const isUntouched = () => origin.label === INSTALLED && yaml() === origin.original;

  function changed() {
    // An untouched copy is no draft: next time, the page starts from what is installed then.
    if (isUntouched()) drafts.forget(key);
    else drafts.keep(key, { origin, text: sheet.text });
    check.schedule();
    sync();
  }

  function sync() {
    const kept = unseenTraits(origin.original);
    const overtaken = "It is compared with the new one, so make sure that it does not undo that change.";
    submit.disabled = !(may("proposer") && isFilled(name) && sheet.text.trim());
    undo.hidden = !replaced;
    fill(label, origin.label);
    fill(traits, kept.length > 0 && h("p.hint", `The file keeps ${kept.join(" and ")}.`));
    fill(
      moved,
      origin.installedHash !== loop.specHash &&
        notice("warn", "stale", "Another revision was installed since you began this draft", overtaken),
    );
    fill(
      hint,
      may("proposer")
        ? "Proposing changes nothing that runs."
        : `Your token has the ${session.role} role, which cannot propose.`,
    );
  }

  const picker = h("input", { type: "file", hidden: true, "aria-label": "Spec file" });
  picker.addEventListener("change", () => {
    load(picker.files[0]);
    picker.value = "";
  });
  const choose = h(
    "button.small",
    { type: "button", onclick: () => picker.click() },
    icon("file"),
    "Choose a file",
  );
  const reset = loads.button("button.small", [icon("undo"), "Start over"], () => startFrom("installed"));
  const undo = h("button.small.quiet", { type: "button", onclick: bringBack }, "Bring back my draft");
  const submit = proposal.button("button.primary", "Propose", async () => {
    const { candidate } = await post(
      `${api}/candidates`,
      requireSendable(loopId, { yaml: yaml(), actor: name.value }),
    );
    drafts.forget(key);
    navigate(candidateUrl(loopId, candidate.id));
  });
  sheet.element.addEventListener("dragover", (event) => event.preventDefault());
  sheet.element.addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length > 0) event.preventDefault();
    load(event.dataTransfer.files[0]);
  });

  const refresh = watchLoop(loopId, async (fresh) => {
    loop = fresh;
    notices.update(loop);
    if (!name || session.named) {
      name = nameInput();
      name.addEventListener("input", sync);
      signature.replaceChildren(field("Your name", name));
    }
    const draft = !origin && drafts.recall(key);
    if (draft) ({ origin, text: sheet.text } = draft);
    if (origin) changed();
    else await startFrom(from ?? "installed");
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
      moved,
      h(
        "div.columns.wide-aside",
        h("div.stack", loads.errors, card(label, [undo, choose, reset, picker], sheet.element, traits)),
        h(
          "aside.stack.sticky",
          check.summary,
          h("section.card.padded.stack.tight", h("div.submit-row", signature, submit), hint, proposal.errors),
          check.findings,
        ),
        check.preview,
      ),
    ),
    refresh,
  };
}
