// Arranges a diff's lines in rows.

/** Rows of `{ left, right }`: a removed line faces the one that it became. `gap` marks lines that were not sent. */
export const pairUp = (hunks) =>
  hunks.flatMap(({ lines }, index) => (index > 0 ? [{ gap: true }, ...rowsOf(lines)] : rowsOf(lines)));

/** Walks down both files at once. Pairs never cross, so a line that faces none can always go first. */
function rowsOf(lines) {
  const [lefts, rights] = ["added", "removed"].map((other) =>
    lines.filter(({ kind }) => kind !== other).reverse(),
  );
  const isAlone = (line) => line && line.kind !== "same" && !line.faces;
  const rows = [];
  while (lefts.length + rights.length > 0) {
    if (isAlone(lefts.at(-1))) rows.push({ left: lefts.pop() });
    else if (isAlone(rights.at(-1))) rows.push({ right: rights.pop() });
    else rows.push({ left: lefts.pop(), right: rights.pop() });
  }
  return rows;
}

export const isChanged = (row) => row.left !== row.right;
