// A modal that shows what a decision would do, with a name, a reason and its buttons under it.

import { fill, focusMain, h } from "../lib/dom.js";
import { attempts, clear, field, isFilled, nameInput, reasonInput } from "./forms.js";
import { icon } from "./icons.js";
import { errorNote, loading } from "./states.js";

const RETRY_MS = 1000;

/**
 * `preview()` resolves to what is shown. Each action is `{ selector, words, needsReason, allowed(), run(signature) }`,
 * and the dialog closes once one has run.
 */
export function openDecision({ title, advice, reasonLabel = "Reason", preview, actions }) {
  const [name, reason] = [nameInput(), reasonInput(title)];
  const body = h("div.dialog-body.stack", loading());
  const { errors, button } = attempts();
  const buttons = actions.map(({ selector, words, needsReason, run }) =>
    button(selector, words, async () => {
      await run({ actor: name.value, ...(needsReason && { reason: reason.value }) });
      clear(reason);
      dialog.close();
      focusMain();
    }),
  );
  function sync() {
    actions.forEach(({ allowed, needsReason }, at) => {
      buttons[at].disabled = !(allowed() && isFilled(name) && (!needsReason || isFilled(reason)));
    });
  }
  /** What is in the way, such as a run, may pass while the dialog is open. */
  async function show() {
    try {
      fill(body, await preview());
    } catch (error) {
      fill(body, errorNote(error));
      setTimeout(() => dialog.isConnected && show(), RETRY_MS);
    }
    sync();
  }
  const dialog = h(
    "dialog",
    { "aria-labelledby": "dialog-title", onclose: () => dialog.remove() },
    h(
      "header",
      h("h2", { id: "dialog-title" }, title),
      h(
        "button.quiet",
        { type: "button", "aria-label": "Close", onclick: () => dialog.close() },
        icon("close"),
      ),
    ),
    body,
    h(
      "footer.stack.tight",
      { oninput: sync },
      h("div.signature", field("Your name", name), field(reasonLabel, reason)),
      errors,
      h("div.actions", h("p.hint", advice), buttons),
    ),
  );
  sync();
  document.getElementById("view").append(dialog);
  dialog.showModal();
  show();
}
