// Arranges a diff's lines in rows, and finds what changed within a line.

const WORDS = /[\p{L}\p{N}_]+|./gsu;

/** Rows of `{ left, right }`: a removed line faces the added one in its place. `gap` marks lines that were not sent. */
export function pairUp(hunks) {
  return hunks.flatMap(({ lines }, index) => {
    const rows = index > 0 ? [{ gap: true }] : [];
    let unanswered = [];
    let answered = 0;
    for (const line of lines) {
      if (line.kind === "same") {
        rows.push({ left: line, right: line });
        [unanswered, answered] = [[], 0];
      } else if (line.kind === "removed") {
        rows.push({ left: line });
        unanswered.push(rows.at(-1));
      } else if (answered < unanswered.length) {
        unanswered[answered++].right = line;
      } else {
        rows.push({ right: line });
      }
    }
    return rows;
  });
}

export const isChanged = (row) => row.left !== row.right;

/** Splits `text` in three: the words that it starts with as `other` does, what differs, and the shared end. */
export function against(text, other) {
  const [ours, theirs] = [text.match(WORDS) ?? [], other.match(WORDS) ?? []];
  const shortest = Math.min(ours.length, theirs.length);
  let start = 0;
  while (start < shortest && ours[start] === theirs[start]) start++;
  let shared = 0;
  while (shared < shortest - start && ours.at(-1 - shared) === theirs.at(-1 - shared)) shared++;
  const end = ours.length - shared;
  return [ours.slice(0, start), ours.slice(start, end), ours.slice(end)].map((words) => words.join(""));
}
