// The terms of an activation: a trial, a time limit, and how it gets past the loop's runs.

import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { clear, field, isFilled, remembered } from "../parts/forms.js";
import { runOptions } from "../parts/run-options.js";

export function activationTerms(id) {
  const input = (name, attributes) =>
    remembered(`${name} ${id}`, h("input", { autocomplete: "off", autocapitalize: "off", ...attributes }));
  // Not a number field, which would read a slip of the finger as no trial at all.
  const trial = input("trial", { inputmode: "numeric", placeholder: "No trial" });
  const limit = input("for", { placeholder: "None" });
  const runs = runOptions();
  const summary = h("summary");

  const fields = () => ({
    ...(isFilled(trial) && { trial: Number(trial.value) }),
    ...(isFilled(limit) && { for: limit.value.trim() }),
    ...runs.fields(),
  });
  const mistake = () =>
    isFilled(trial) && !/^\s*[1-9]\d*\s*$/.test(trial.value) && "A trial is a number of runs, such as 3.";

  /** Folded away, it still says what is set. */
  function render() {
    const set = fields();
    const words = [
      set.trial > 0 && `trial of ${count(set.trial, "run")}`,
      set.for && `for ${set.for}`,
      set.wait && `wait ${set.wait}`,
      set.retireRuns && "retire runs",
    ].filter(Boolean);
    fill(summary, words.length > 0 ? `Terms: ${words.join(", ")}` : "Trial, time limit and runs");
  }
  render();

  return {
    element: h(
      "details.terms",
      { oninput: render },
      summary,
      h(
        "div.stack.tight",
        h("div.two-fields", field("Trial runs", trial), field("Time limit", limit)),
        h(
          "p.hint",
          "It is rolled back if a trial run fails or ends at a cap, or once a time such as 12h or 7d is up.",
        ),
        runs.controls,
      ),
    ),
    runs,
    fields,
    mistake,
    clear: () => clear(trial, limit),
  };
}
