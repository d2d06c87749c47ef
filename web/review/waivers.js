// The waiver ids, typed exactly. They are never ticked off or filled in: typing one is the act of accepting it.

import { fill, h } from "../lib/dom.js";
import { field, remembered } from "../parts/forms.js";
import { icon } from "../parts/icons.js";

/** Not demanded once those runs have ended or are to be retired. */
const RUNS = "unfinished-runs";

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
  let excused = null;
  const missing = () => required.filter((id) => !typed().includes(id) && id !== excused);
  const lacksOnlyRuns = () => missing().join() === RUNS && unknown().length === 0;

  function render() {
    const item = (tone, symbol, id, state) =>
      h(`li.${tone}`, icon(symbol), h("span.mono", id), h("span.waiver-state", state));
    // An id that is still being typed is no mistake yet.
    const isUnderway = (id) => input.value.endsWith(id) && missing().some((each) => each.startsWith(id));
    fill(
      list,
      required.map((id) =>
        typed().includes(id)
          ? item("good", "passed", id, "waived")
          : item("neutral", "pending", id, id === excused ? "not needed" : "needed"),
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
    lacksOnlyRuns,
    excuseRuns(isExcused) {
      excused = isExcused ? RUNS : null;
      render();
    },
    /** Why these are not exactly the required ones, if they are not. */
    mismatch() {
      if (lacksOnlyRuns()) return `Type ${RUNS}, or let a dry run show that those runs have ended.`;
      if (missing().length > 0) return "Type every waiver id to activate.";
      return unknown().length > 0 && "Remove the ids that this candidate did not raise.";
    },
  };
}
