// Checks the draft whenever typing pauses. Nothing is recorded until it is proposed.

import { evolutionApi, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { errorNote, notice } from "../parts/states.js";
import { changesCard } from "../review/changes.js";
import { diffCard } from "../review/diff.js";
import { gatesCard, warningsCard } from "../review/gates.js";
import { gatesVerdict } from "../review/verdict.js";
import { requireSendable } from "./limits.js";

const PAUSE_MS = 350;
const RETRY_MS = 1000;

export function draftCheck(loopId, editor, currentYaml) {
  const summary = h("div", { role: "status" });
  const [findings, preview] = [h("div.stack"), h("div.stack")];
  let timer;
  let checking = false;
  let waiting = false;

  function link({ line, column }) {
    const onclick = () => editor.goTo(line, column);
    return (
      line &&
      h("button.link.line-link", { type: "button", "data-key": `${line}:${column}`, onclick }, `line ${line}`)
    );
  }

  function show(verdict, found) {
    fill(summary, verdict);
    fill(findings, found && [gatesCard(found.gates, link), warningsCard(found, link)]);
    const changed = found?.diff.length > 0;
    preview.replaceChildren(
      h(
        "div.stack",
        changed && [changesCard(found, link), diffCard(found.diff, ["Installed", "Draft"]).element],
      ),
    );
    editor.annotate(found ? notesOf(found) : []);
  }

  async function evaluate(yaml) {
    if (yaml.trim() === "")
      return [notice("neutral", "info", "Nothing to check yet", "Paste a spec, or choose a file.")];
    try {
      const found = await post(`${evolutionApi(loopId)}/check`, requireSendable(loopId, { yaml }));
      const untouched = found.baseSpecHash === found.candidateSpecHash && found.gates.length === 0;
      return [
        untouched
          ? notice("neutral", "pencil", "No changes yet", "The gates are checked as you type.")
          : gatesVerdict(found),
        found,
      ];
    } catch (error) {
      if (!error.isPassing) return [errorNote(error)];
      if (summary.isConnected) timer = setTimeout(run, RETRY_MS);
      return [notice("neutral", "offline", "Not checked yet", "It will be, once the server answers.")];
    }
  }

  /** One check at a time, and only the latest text's result is shown. */
  async function run() {
    waiting = checking;
    if (checking) return;
    checking = true;
    const yaml = currentYaml();
    const result = await evaluate(yaml);
    checking = false;
    if (waiting) return run();
    if (yaml !== currentYaml()) return;
    show(...result);
    summary.classList.remove("outdated");
  }

  function schedule() {
    summary.classList.add("outdated");
    clearTimeout(timer);
    timer = setTimeout(run, PAUSE_MS);
  }
  return { summary, findings, preview, schedule };
}

function notesOf({ gates, warnings }) {
  const findings = gates.flatMap(({ code, severity, findings }) =>
    findings.map(({ line, message }) => ({
      line,
      tone: severity === "fatal" ? "bad" : "warn",
      message: code === "candidate-invalid" ? message : `${code}: ${message}`,
    })),
  );
  const remarks = warnings.map(({ line = 1, message }) => ({ line, tone: "neutral", message }));
  return [...findings, ...remarks].filter(({ line }) => line);
}
