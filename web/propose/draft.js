// The text being edited, where it came from, and the drafts that it took the place of. All outlive a reload.

import { drafts } from "../lib/memory.js";
import { asSaved, forEditing } from "./line-ends.js";

/** `from` tells apart the drafts of one loop that were begun from different revisions. */
export function keptDraft(loopId, from, editor) {
  const [key, shelf] = [`spec ${loopId} ${from}`, `replaced ${loopId}`];
  /** `{ label, original, baseSpecHash, storedAs }`. `storedAs` is the original's hash, if the server has it too. */
  let origin;
  let replaced;

  const yaml = () => asSaved(editor.text, origin.original);
  const isCopyOf = (specHash) =>
    Boolean(specHash) && specHash === origin.storedAs && yaml() === origin.original;
  /** An untouched copy of a revision is no draft: next time, the page starts from what is installed then. */
  const isWorthKeeping = () => Boolean(origin && editor.text.trim() && !isCopyOf(origin.storedAs));

  function save() {
    if (isWorthKeeping()) drafts.keep(key, { origin, text: editor.text });
    else drafts.forget(key);
    drafts.keep(shelf, replaced);
  }
  function swapFor(next) {
    if (isWorthKeeping()) replaced.unshift({ origin, text: editor.text, at: Date.now() });
    ({ origin, text: editor.text } = next);
    discard(next);
  }
  function discard({ text }) {
    replaced = replaced.filter((each) => each.text !== text);
    save();
  }

  return {
    save,
    isCopyOf,
    discard,
    bringBack: swapFor,
    start: (fresh) => swapFor({ origin: fresh, text: forEditing(fresh.original) }),
    /** What a check or a proposal sends. */
    request: () => ({ yaml: yaml(), baseSpecHash: origin.baseSpecHash }),
    dropBase() {
      origin = { ...origin, baseSpecHash: undefined };
    },
    forget: () => drafts.forget(key),
    /** Returns whether there was a draft to carry on with. */
    resume() {
      replaced = drafts.recall(shelf) ?? [];
      const kept = drafts.recall(key);
      if (kept) ({ origin, text: editor.text } = kept);
      return Boolean(kept);
    },
    get origin() {
      return origin;
    },
    /** Newest first, each `{ origin, text, at }`. */
    get replaced() {
      return replaced;
    },
  };
}
