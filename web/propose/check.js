// Checks the draft whenever typing pauses. Nothing is recorded until it is proposed.

import { evolutionApi, post } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { severityOf } from "../parts/badges.js";
import { errorNote, notice } from "../parts/notices.js";
import { changesCard } from "../review/changes.js";
import { diffCard } from "../review/diff.js";
import { gatesCard, warningsCard } from "../review/gates.js";
import { gatesVerdict, takenBack } from "../review/verdict.js";
import { requireSendable } from "./limits.js";

const PAUSE_MS = 350;
const RETRY_MS = 1000;

/** `merges` has the two ways on once another revision is installed: `take(comparison)` and `decline()`. */
export function draftCheck(loopId, editor, draft, merges) {
  const summary = h("div.stack.tight", { role: "status" });
  const [findings, preview] = [h("div.stack"), h("div.stack")];
  let timer;
  let checking = false;
  let again = false;

  function toEditor({ line, column }) {
    const onclick = () => editor.goTo(line, column);
    return line && h("button.link.line-link", { "data-key": `${line}:${column}`, onclick }, `line ${line}`);
  }

  function show(verdict, comparison) {
    const diff =
      comparison?.diff.length > 0
        ? diffCard(comparison.diff, ["Installed", comparison.merged ? "Merged" : "Draft"])
        : null;
    // The lines of a merge are not the editor's, and nor is one that was deleted.
    const link = (place) => (!comparison.merged && toEditor(place)) || diff?.link(place);
    redraw(summary, verdict);
    redraw(findings, comparison && [gatesCard(comparison.gates, link), warningsCard(comparison, link)]);
    redraw(preview, diff && [changesCard(comparison, link), diff.element]);
    editor.annotate(comparison && !comparison.merged ? notesOf(comparison) : []);
  }

  function verdictOn(comparison) {
    const untouched =
      comparison.baseSpecHash === comparison.candidateSpecHash && comparison.gates.length === 0;
    const take = h("button", { onclick: () => merges.take(comparison) }, "Edit the merged text");
    return [
      takenBack(loopId, comparison),
      untouched
        ? notice("neutral", "pencil", "No changes yet", "The gates are checked as you type.")
        : gatesVerdict(comparison),
      comparison.merged &&
        notice(
          "accent",
          "merge",
          "Another revision was installed since you began",
          "Your change will be merged with it.",
          take,
        ),
    ];
  }

  async function evaluate(request) {
    if (request.yaml.trim() === "")
      return [notice("neutral", "info", "Nothing to check yet", "Paste a spec, or choose a file.")];
    try {
      const comparison = await post(`${evolutionApi(loopId)}/check`, requireSendable(loopId, request));
      return [verdictOn(comparison), comparison];
    } catch (error) {
      if (error.isTransient) {
        if (summary.isConnected) timer = setTimeout(run, RETRY_MS);
        return [notice("neutral", "offline", "Not checked yet", "It will be, once the server answers.")];
      }
      const decline = h("button", { onclick: merges.decline }, "Keep my text, unmerged");
      return [[errorNote(error), ["merge-conflict", "unknown-base"].includes(error.code) && decline]];
    }
  }

  /** One check at a time, and only the latest text's result is shown. */
  async function run() {
    again = checking;
    if (checking) return;
    checking = true;
    const request = draft.request();
    const result = await evaluate(request);
    checking = false;
    if (again) return run();
    if (request.yaml !== draft.request().yaml) return;
    show(...result);
    summary.classList.remove("checking");
  }

  function schedule() {
    summary.classList.add("checking");
    clearTimeout(timer);
    timer = setTimeout(run, PAUSE_MS);
  }
  return { summary, findings, preview, schedule };
}

function notesOf({ gates, warnings }) {
  const findings = gates.flatMap(({ code, severity, findings }) =>
    findings.map(({ line, message }) => ({
      line,
      tone: severityOf({ severity }).tone,
      message: code === "candidate-invalid" ? message : `${code}: ${message}`,
    })),
  );
  const remarks = warnings.map(({ line, message }) => ({ line, tone: "neutral", message }));
  return [...findings, ...remarks].filter(({ line }) => line);
}
