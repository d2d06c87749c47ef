// Users' text, made safe to read: whatever a reviewer could not see is spelled out.

const UNSEEN = /[[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]--[ \t\n]]/v;
/** A standard emoji may hold joiners, tags and a style selector, which are seen in how it is drawn. */
const EMOJI = String.raw`\p{RGI_Emoji}(?:(?<=\p{Extended_Pictographic})\uFE0F)?`;
const EMOJI_OR_UNSEEN = new RegExp(`${EMOJI}|(${UNSEEN.source}+)`, "gv");
const MAX_SPELLED = 6;

function spelled(run) {
  const characters = [...run];
  const codes = characters
    .slice(0, MAX_SPELLED)
    .map((each) => `U+${each.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`);
  const more = characters.length - codes.length;
  return codes.join(" ") + (more ? ` and ${more} more` : "");
}

/** The text in pieces, with `mark(spelling)` in place of each run of invisible characters. */
function marking(text, mark) {
  const pieces = [];
  let end = 0;
  // Looking for emoji is slow, and few texts need it.
  for (const { 1: run, index } of UNSEEN.test(text) ? text.matchAll(EMOJI_OR_UNSEEN) : []) {
    if (!run) continue;
    pieces.push(text.slice(end, index), mark(spelled(run)));
    end = index + run.length;
  }
  return [...pieces, text.slice(end)].filter(Boolean);
}

const marker = (textContent) =>
  Object.assign(document.createElement("span"), {
    className: "unseen",
    title: "Invisible characters",
    textContent,
  });

export const visibleNodes = (text) =>
  marking(text, marker).map((piece) => (piece instanceof Node ? piece : new Text(piece)));

/** For places that cannot hold elements. */
export const visibleText = (text) => marking(text, (spelling) => `‹${spelling}›`).join("");
