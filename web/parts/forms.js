// Labelled fields, those that remember what was typed, and the name and reason that go on record.

import { fill, h } from "../lib/dom.js";
import { drafts, preferences } from "../lib/memory.js";
import { session } from "../lib/session.js";
import { visibleText } from "../lib/text.js";

export const field = (label, control) => h("label.field", h("span", label), control);
export const checkboxField = (box, ...words) => h("label.checkbox", box, h("span", words));
export const isFilled = (control) => control.value.trim() !== "";
export const currentActor = () =>
  session.named ? session.actor : preferences.recall("actor") || session.actor;

/** A control whose text survives a reload or a visit to another view. */
export function remembered(key, control) {
  control.value = drafts.recall(key) ?? "";
  control.addEventListener("input", () => drafts.keep(key, control.value));
  return control;
}

export function clear(...controls) {
  for (const control of controls) {
    control.value = "";
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** The name and the reason that go on record. A named token fixes the name. */
export function signatureFields(key, label = "Reason", placeholder = "Why? This stays in the audit log.") {
  const name = h("input", { name: "actor", required: true, maxlength: 200, spellcheck: "false" });
  Object.assign(name, { value: currentActor(), readOnly: session.named });
  name.addEventListener("input", () => preferences.keep("actor", name.value));
  const reason = remembered(`reason ${key}`, h("textarea", { name: "reason", rows: 3, placeholder }));
  return {
    name: field("Your name", name),
    reason: field(label, reason),
    value: () => ({ actor: name.value, reason: isFilled(reason) ? reason.value : undefined }),
    /** What is still to be filled in, if anything. */
    missing(needsReason) {
      if (!isFilled(name)) return "Fill in your name.";
      return needsReason && !isFilled(reason) && "Give a reason.";
    },
    clear: () => clear(reason),
  };
}

/** Each choice is `[value, words]`. One that an address names is offered even if it is not among them. */
export function fillChoices(select, choices, chosen = "") {
  const offered = new Map(choices);
  if (!offered.has(chosen)) offered.set(chosen, chosen);
  fill(
    select,
    [...offered].map(([value, words]) => h("option", { value }, visibleText(words))),
  );
  select.value = chosen;
}
