// A textarea over a backdrop that numbers its lines and shows findings beside them.

import { h } from "../lib/dom.js";
import { visibleText } from "../lib/text.js";

export function specEditor(onInput) {
  const backdrop = h("div.editor-lines", { "aria-hidden": "true" });
  const attributes = {
    "aria-label": "Candidate YAML",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
  };
  const input = h("textarea", {
    ...attributes,
    placeholder: "Paste a complete LoopSpec, or drop a file here",
  });
  const element = h("div.editor", h("div.editor-sheet", backdrop, input));
  let shown = [];

  /** Only the edited lines are drawn again, so a note moves with its line. */
  function mirror() {
    const lines = input.value.split("\n");
    const shortest = Math.min(lines.length, shown.length);
    let start = 0;
    while (start < shortest && lines[start] === shown[start]) start++;
    let shared = 0;
    while (shared < shortest - start && lines.at(-1 - shared) === shown.at(-1 - shared)) shared++;
    for (const old of [...backdrop.children].slice(start, shown.length - shared)) old.remove();
    const fresh = document.createDocumentFragment();
    for (const line of lines.slice(start, lines.length - shared))
      fresh.appendChild(h("div")).textContent = line;
    backdrop.insertBefore(fresh, backdrop.children[start] ?? null);
    shown = lines;
  }
  input.addEventListener("input", () => {
    mirror();
    onInput();
  });
  // The sheet scrolls, and the textarea never does: the browser nudges it before the backdrop has grown.
  input.addEventListener("scroll", () => input.scrollTo(0, 0));
  mirror();

  return {
    element,
    get text() {
      return input.value;
    },
    set text(value) {
      input.value = value;
      mirror();
    },
    isAllSelected: () =>
      (input.value.slice(0, input.selectionStart) + input.value.slice(input.selectionEnd)).trim() === "",
    /** Each is `{ line, tone, message }`. The first for a line is the one shown. */
    annotate(notes) {
      for (const marked of backdrop.querySelectorAll("[data-note]")) {
        marked.removeAttribute("data-note");
        marked.className = "";
      }
      for (const { line, tone, message } of notes.toReversed()) {
        const row = backdrop.children[Math.min(line, shown.length) - 1];
        row.className = tone;
        row.dataset.note = visibleText(message);
      }
    },
    goTo(line, column = 1) {
      const at = Math.min(line, shown.length) - 1;
      const offset = shown.slice(0, at).reduce((sum, each) => sum + each.length + 1, column - 1);
      input.setSelectionRange(offset, offset);
      input.focus({ preventScroll: true });
      backdrop.children[at].scrollIntoView({ block: "center", inline: "start" });
    },
  };
}
