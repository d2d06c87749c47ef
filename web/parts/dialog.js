// A modal that shows what a decision would do, with a name, a reason and its buttons under it.

import { fill, focusMain, h, redraw } from "../lib/dom.js";
import { attempts, disableIf } from "./attempts.js";
import { isFilled, signatureFields } from "./forms.js";
import { icon } from "./icons.js";
import { errorNote, loading } from "./notices.js";

const RETRY_MS = 1000;

/**
 * `preview()` resolves to what is shown, and is asked again after a refusal or when one of the `options` changes.
 * Each action is `{ selector, words, needsReason, obstacle?(name), run(signature) }`.
 */
export function openDecision({ title, advice, preview, options, actions, wide }) {
  const signature = signatureFields(title);
  const [body, hint] = [h("div.dialog-body.stack", loading()), h("p.hint")];
  const { errors, button } = attempts();
  let noPreview = "It has to be shown first.";
  let showing = Promise.resolve();
  let retry;

  async function decide({ run }) {
    try {
      await run(signature.value());
    } catch (error) {
      await show();
      throw error;
    }
    signature.clear();
    dialog.close();
    focusMain();
  }
  const buttons = actions.map((action) => button(action.selector, action.words, () => decide(action)));

  function sync() {
    const reasons = actions.map((action, at) => {
      const why =
        action.obstacle?.(signature.value().actor) || noPreview || signature.missing(action.needsReason);
      disableIf(why, buttons[at]);
      return why && h("span", actions.length > 1 && h("strong", `${action.words}: `), why, " ");
    });
    fill(hint, reasons);
  }
  async function draw() {
    clearTimeout(retry);
    try {
      redraw(body, await preview());
      noPreview = null;
    } catch (error) {
      fill(body, errorNote(error));
      noPreview = "It cannot go ahead for the reason above.";
      // What is in the way, such as a run, may pass while the dialog is open.
      retry = setTimeout(() => dialog.isConnected && show(), RETRY_MS);
    }
    sync();
  }
  /** One preview at a time, so the one on show is the one that was read last. */
  function show() {
    showing = showing.then(draw);
    return showing;
  }
  const dialog = h(
    wide ? "dialog.wide" : "dialog",
    { "aria-labelledby": "dialog-title", oninput: sync, onclose: () => dialog.remove() },
    h(
      "header",
      h("h2", { id: "dialog-title" }, title),
      h("button.quiet", { "aria-label": "Close", onclick: () => dialog.close() }, icon("close")),
    ),
    body,
    h(
      "footer.stack.tight",
      advice && h("p.muted", advice),
      options && h("div.stack.tight", { onchange: show }, options),
      h("div.signature", signature.name, signature.reason),
      errors,
      h("div.actions", hint, buttons),
    ),
  );
  sync();
  document.getElementById("view").append(dialog);
  dialog.showModal();
  // A wide one has a diff to be read first.
  if (!wide)
    [...dialog.querySelectorAll("input, textarea")]
      .find((each) => !isFilled(each))
      ?.focus({ preventScroll: true });
  show();
}
