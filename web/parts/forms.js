// Fields that remember what was typed, and buttons whose errors appear beside them.

import { fill, h } from "../lib/dom.js";
import { drafts, preferences } from "../lib/memory.js";
import { session } from "../lib/session.js";
import { visibleText } from "../lib/text.js";

export const field = (label, control) => h("label.field", h("span", label), control);
export const tick = (box, ...words) => h("label.tick", box, h("span", words));
export const isFilled = (control) => control.value.trim() !== "";
export const currentActor = () =>
  session.named ? session.actor : preferences.recall("actor") || session.actor;

/** A control whose text survives a reload or a visit to another view. */
export function remembered(key, control) {
  control.value = drafts.recall(key) ?? "";
  control.addEventListener("input", () => drafts.keep(key, control.value));
  control.addEventListener("forget", () => drafts.forget(key));
  return control;
}

export function clear(...controls) {
  for (const control of controls) {
    control.value = "";
    control.dispatchEvent(new Event("forget"));
  }
}

/** The name that goes on record. A named token fixes it. */
export function nameInput() {
  const input = h("input", { name: "actor", required: true, maxlength: 200, spellcheck: "false" });
  input.value = currentActor();
  input.readOnly = session.named;
  input.addEventListener("input", () => preferences.keep("actor", input.value));
  return input;
}

export function reasonInput(key, placeholder = "Why? This stays in the audit log.") {
  return remembered(`reason ${key}`, h("textarea", { name: "reason", rows: 3, placeholder }));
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
