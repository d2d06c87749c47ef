// Users' text, made safe to read: whatever a reviewer could not see is spelled out.

const UNSEEN = String.raw`(?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
const EMOJI_STYLE = String.raw`(?<=\p{Extended_Pictographic})\uFE0F`;
const UNSEEN_RUN = new RegExp(`((?:(?!${EMOJI_STYLE})${UNSEEN})+)`, "u");
const MAX_SPELLED = 6;

function spelled(run) {
  const characters = [...run];
  const codes = characters
    .slice(0, MAX_SPELLED)
    .map((each) => `U+${each.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`);
  const more = characters.length - codes.length;
  return codes.join(" ") + (more ? ` and ${more} more` : "");
}

/** Text nodes, with a marker for each run of invisible characters. */
export function visible(text) {
  return text.split(UNSEEN_RUN).flatMap((piece, index) => {
    if (index % 2 === 0) return piece ? [document.createTextNode(piece)] : [];
    const marker = document.createElement("span");
    marker.className = "unseen";
    marker.title = "Invisible characters";
    marker.textContent = spelled(piece);
    return [marker];
  });
}

/** The same, for places that cannot hold elements. */
export function plain(text) {
  return text
    .split(UNSEEN_RUN)
    .map((piece, index) => (index % 2 ? `‹${spelled(piece)}›` : piece))
    .join("");
}
