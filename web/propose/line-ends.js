// A textarea turns every line end into LF and hides a byte order mark. These put them back.

const BOM = "\uFEFF";
const LINE_END = /(\r\n|\n|\r)/;

export const forEditing = (original) => original.replace(/^\uFEFF/, "").replaceAll(/\r\n?/g, "\n");

/** A line that was there keeps its own end, and a new one gets the end that most lines have. */
export function asSaved(edited, original) {
  const pieces = original.replace(/^\uFEFF/, "").split(LINE_END);
  const endsOf = new Map();
  const uses = new Map([["\n", 0]]);
  for (let at = pieces.length - 3; at >= 0; at -= 2) {
    const [line, end] = [pieces[at], pieces[at + 1]];
    if (!endsOf.has(line)) endsOf.set(line, []);
    endsOf.get(line).push(end);
    uses.set(end, (uses.get(end) ?? 0) + 1);
  }
  const [usual] = [...uses].reduce((most, each) => (each[1] > most[1] ? each : most));
  const lines = edited.split("\n");
  const last = lines.pop();
  const text = lines.map((line) => line + (endsOf.get(line)?.pop() ?? usual)).join("") + last;
  return original.startsWith(BOM) ? BOM + text : text;
}

/** What is being kept that the editor cannot show. */
export const unseenTraits = (original) =>
  [original.includes("\r") && "its line ends", original.startsWith(BOM) && "its byte order mark"].filter(
    Boolean,
  );
