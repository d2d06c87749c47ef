// The waiver ids, typed exactly. They are never ticked off or filled in: typing one is the act of accepting it.

import { fill, h } from "../lib/dom.js";
import { field, remembered } from "../parts/forms.js";
import { icon } from "../parts/icons.js";

export function waiverField(key, required) {
  const attributes = {
    name: "waivers",
    rows: 2,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  };
  const input = remembered(
    `waivers ${key}`,
    h("textarea.mono", { ...attributes, placeholder: "Type each id, with commas between" }),
  );
  const list = h("ul.waivers");
  const typed = () => [...new Set(input.value.split(/[\s,]+/).filter(Boolean))];
  const unknown = () => typed().filter((id) => !required.includes(id));
  const missing = () => required.filter((id) => !typed().includes(id));

  function render() {
    const item = (tone, symbol, id, state) =>
      h(`li.${tone}`, icon(symbol), h("span.mono", id), h("span.waiver-state", state));
    // An id that is still being typed is no mistake yet.
    const isUnderway = (id) => input.value.endsWith(id) && missing().some((each) => each.startsWith(id));
    fill(
      list,
      required.map((id) =>
        missing().includes(id)
          ? item("neutral", "pending", id, "needed")
          : item("good", "passed", id, "waived"),
      ),
      unknown()
        .filter((id) => !isUnderway(id))
        .map((id) => item("bad", "rejected", id, "not raised")),
    );
  }
  input.addEventListener("input", render);
  render();

  return {
    element: h("div.stack.tight", field("Waivers", input), list),
    input,
    typed,
    /** Why these are not exactly the required ones, if they are not. */
    mismatch() {
      if (missing().length > 0) return "Type every waiver id to activate.";
      return unknown().length > 0 && "Remove the ids that this candidate did not raise.";
    },
  };
}
