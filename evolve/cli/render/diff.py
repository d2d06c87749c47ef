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
            if line.kind == "same":
                yield (f" {line.text}",)
            else:
                yield (
                    Styled(f"+{line.text}", "green")
                    if line.kind == "added"
                    else Styled(f"-{line.text}", "red"),
                )
