// A modal that shows what a decision would do, with a name, a reason and its buttons under it.

import { fill, focusMain, h, redraw } from "../lib/dom.js";
import { attempts, unless } from "./attempts.js";
import { clear, field, isFilled, nameInput, reasonInput } from "./forms.js";
import { icon } from "./icons.js";
import { errorNote, loading } from "./states.js";

const RETRY_MS = 1000;

/**
 * `preview()` resolves to what is shown, and is asked again after a refusal or when one of the `options` changes.
 * Each action is `{ selector, words, needsReason, obstacle?(name), run(signature) }`.
 */
export function openDecision({ title, advice, preview, options, actions, wide }) {
  const [name, reason] = [nameInput(), reasonInput(title)];
  const [body, hint] = [h("div.dialog-body.stack", loading()), h("p.hint")];
  const { errors, button } = attempts();
  let unseen = "It has to be shown first.";
  let showing = Promise.resolve();
  let retry;

  async function decide({ run }) {
    try {
      await run({ actor: name.value, ...(isFilled(reason) && { reason: reason.value }) });
    } catch (error) {
      await show();
      throw error;
    }
    clear(reason);
    dialog.close();
    focusMain();
  }
  const buttons = actions.map((action) => button(action.selector, action.words, () => decide(action)));

  function unsigned({ needsReason }) {
    if (!isFilled(name)) return "It takes your name.";
    return needsReason && !isFilled(reason) && "It takes a reason.";
  }
  function sync() {
    const reasons = actions.map((action, at) => {
      const why = action.obstacle?.(name.value) || unseen || unsigned(action);
      unless(why, buttons[at]);
      return why && h("span", actions.length > 1 && h("strong", `${action.words}: `), why, " ");
    });
    fill(hint, reasons);
  }
  async function draw() {
    clearTimeout(retry);
    try {
      redraw(body, await preview());
      unseen = null;
    } catch (error) {
      fill(body, errorNote(error));
      unseen = "It cannot go ahead for the reason above.";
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
      h(
        "button.quiet",
        { type: "button", "aria-label": "Close", onclick: () => dialog.close() },
        icon("close"),
      ),
    ),
    body,
    h(
      "footer.stack.tight",
      advice && h("p.muted", advice),
      options && h("div.stack.tight", { onchange: show }, options),
      h("div.signature", field("Your name", name), field("Reason", reason)),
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
