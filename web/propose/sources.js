// Where a draft can come from: a revision, a file, the clipboard, or the drafts that those replaced.

import { candidateApi, evolutionApi, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { age, count, shortId } from "../lib/format.js";
import { attempts } from "../parts/attempts.js";
import { card } from "../parts/cards.js";
import { icon } from "../parts/icons.js";
import { readSpecFile } from "./limits.js";

export function draftSources(loopId, editor, draft, changed) {
  const { errors, run, button } = attempts();
  const earlier = h("div");
  /** The draft that was just replaced. Setting the text wipes the browser's undo history, so Ctrl+Z is ours. */
  let undoable;

  function start(origin) {
    const before = draft.replaced[0];
    draft.start(origin);
    undoable = draft.replaced[0] !== before && draft.replaced[0];
    changed();
  }
  function bringBack(replaced) {
    draft.bringBack(replaced);
    undoable = null;
    changed();
    editor.goTo(1);
  }
  async function startFrom(revision) {
    const { yaml, specHash } = await get(`${evolutionApi(loopId)}/revisions/${encodeURIComponent(revision)}`);
    const origin = {
      label: "From the installed spec",
      original: yaml,
      storedAs: specHash,
      baseSpecHash: specHash,
    };
    if (revision !== "installed") {
      Object.assign(origin, {
        label: `From ${shortId(revision)}`,
        baseSpecHash: await baseOf(loopId, revision),
      });
    }
    start(origin);
  }
  const load = (file) =>
    file && run(choose, async () => start({ label: file.name, original: await readSpecFile(loopId, file) }));

  const picker = h("input", { type: "file", hidden: true, "aria-label": "Spec file" });
  const choose = h("button.small", { onclick: () => picker.click() }, icon("file"), "Choose a file");
  const reset = button("button.small", [icon("undo"), "Start over"], () => startFrom("installed"));
  picker.addEventListener("change", () => {
    load(picker.files[0]);
    picker.value = "";
  });

  const handlers = {
    dragover: (event) => event.preventDefault(),
    drop(event) {
      if (event.dataTransfer.files.length > 0) event.preventDefault();
      load(event.dataTransfer.files[0]);
    },
    // Pasted over everything, the text is another file, with line ends of its own.
    paste(event) {
      const original = event.clipboardData.getData("text/plain");
      if (!original || !editor.isAllSelected()) return;
      event.preventDefault();
      start({ label: "Pasted text", original });
    },
    keydown(event) {
      if (!(undoable && event.key === "z" && (event.ctrlKey || event.metaKey))) return;
      event.preventDefault();
      bringBack(undoable);
    },
    input() {
      undoable = null;
      fill(errors);
    },
  };
  for (const [type, handler] of Object.entries(handlers)) editor.element.addEventListener(type, handler);

  function row(replaced) {
    const { origin, text, at } = replaced;
    const action = (selector, words, onclick) =>
      h(selector, { "data-key": `${words} ${at}`, onclick }, words);
    function discard() {
      draft.discard(replaced);
      render();
    }
    return h(
      "li.row",
      h(
        "div.row-main",
        origin.label,
        h("div.row-meta", count(text.trimEnd().split("\n").length, "line"), " · replaced ", age(at)),
      ),
      h(
        "div.actions",
        action("button.small", "Bring back", () => bringBack(replaced)),
        action("button.small.quiet", "Discard", discard),
      ),
    );
  }
  function render() {
    fill(
      earlier,
      draft.replaced.length > 0 && card("Your earlier drafts", null, h("ul.rows", draft.replaced.map(row))),
    );
  }
  return { buttons: [choose, reset, picker], errors, earlier, start, startFrom, render };
}

/** A candidate stands for its change, which can be merged. A revision that stayed installed stands for its text. */
async function baseOf(loopId, revision) {
  if (revision === "original") return undefined;
  const { candidate } = await get(candidateApi(loopId, revision), { diff: false });
  return ["active", "superseded"].includes(candidate.status) ? undefined : candidate.baseSpecHash;
}
