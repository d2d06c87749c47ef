"""A text diff, in the unified form."""

from collections.abc import Iterator, Sequence

from evolve.cli.output import Line, Styled
from evolve.comparator.textdiff import Hunk


def unified(hunks: Sequence[Hunk], before: str, after: str) -> Iterator[Line]:
    yield ()
    if not hunks:
        yield ("The text is the same.",)
        return
    yield (Styled(f"--- {before}", "bold"),)
    yield (Styled(f"+++ {after}", "bold"),)
    for hunk in hunks:
        old = [line.base_line for line in hunk.lines if line.base_line]
        new = [line.line for line in hunk.lines if line.line]
        yield (Styled(f"@@ -{min(old, default=0)},{len(old)} +{min(new, default=0)},{len(new)} @@", "cyan"),)
        for line in hunk.lines:
            yield (f" {line.text}",) if line.kind == "same" else _changed(line.text, line.kind == "added")


def _changed(text: str, added: bool) -> Line:
    """Trailing spaces are marked, since they may be all that differs."""
    body = text.rstrip(" ")
    start = Styled(f"+{body}", "green") if added else Styled(f"-{body}", "red")
    return (start,) if body == text else (start, Styled(text[len(body) :], "inverse"))
