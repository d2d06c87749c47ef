// Decisions that change no spec: holding a loop, releasing it, retiring a run, and keeping a revision for good.

import { evolutionApi, loopApi, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { shortId } from "../lib/format.js";
import { openDecision } from "../parts/dialog.js";
import { field, isFilled } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { toast } from "../parts/toasts.js";

/** `about` says what the decision does. `fields()` is the rest of its request, and `done` the confirmation. */
function ask({ title, about, path, fields, words, done, options, obstacle }) {
  async function run(signature) {
    const { notices } = await post(path, { ...signature, ...fields?.() });
    toast(done, notices);
  }
  openDecision({
    title,
    preview: () => about.map((paragraph) => h("p", paragraph)),
    options,
    actions: [{ selector: "button.primary", words, needsReason: true, obstacle, run }],
  });
}

const opener = (words, key, onclick) => h("button", { "data-key": key, onclick }, words);

export const holdButton = ({ id }) =>
  opener([icon("pause"), "Hold…"], "hold", () =>
    ask({
      title: `Hold ${id}`,
      about: [
        "No new run starts until the loop is released, and a live run is asked to stop at its next safe point.",
        "A hold cannot stop a step that is under way, nor a run that is started without loopyd or Loopy's scheduler.",
      ],
      path: `${loopApi(id)}/hold`,
      words: "Hold the loop",
      done: `${id} is on hold`,
    }),
  );

export const releaseButton = ({ id }) =>
  opener([icon("play"), "Release…"], "release", () =>
    ask({
      title: `Release ${id}`,
      about: ["Runs start again, from the next firing."],
      path: `${loopApi(id)}/release`,
      words: "Release the loop",
      done: `Released ${id}`,
    }),
  );

export const keepButton = ({ id, order: { candidate } }) =>
  opener([icon("check"), "Keep…"], `keep ${candidate}`, () =>
    ask({
      title: `Keep ${shortId(candidate)}`,
      about: ["The revision and its waivers become permanent. Nothing will roll it back by itself."],
      path: `${evolutionApi(id)}/keep`,
      fields: () => ({ expected: candidate }),
      words: "Keep it for good",
      done: `Kept ${shortId(candidate)}`,
    }),
  );

/** Without a `runId`, the person names the run. */
export const retireButton = ({ id }, runId = "") =>
  opener(runId ? "Retire…" : "Retire a run…", `retire ${runId}`, () => {
    const run = h("input.mono", {
      value: runId,
      placeholder: "default",
      spellcheck: "false",
      autocapitalize: "off",
    });
    ask({
      title: `Retire a run of ${id}`,
      about: [
        "The run is set aside whole, with its journal unchanged. It is never resumed, and the next firing starts afresh.",
      ],
      path: `${loopApi(id)}/retire`,
      fields: () => ({ run: run.value.trim() }),
      options: field("Run", run),
      obstacle: () => !isFilled(run) && "Fill in the run's id.",
      words: "Retire the run",
      done: "Retired the run",
    });
  });
