"""What a proposal would find, without recording one."""

from evolve.comparator.textdiff import hunks
from evolve.errors import Refused
from evolve.lifecycle.decide.drift import require_readable_source
from evolve.lifecycle.events import Merge, Reversal
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.queries import drafts
from evolve.service.queries.diffs import RevisionDiff, as_text
from evolve.service.queries.reviews import verdict_fields


class Preview(RevisionDiff, frozen=True, kw_only=True):
    undoes: tuple[Reversal, ...] = ()
    merged: Merge | None = None
    yaml: str | None = None
    """The merged text, to which the line numbers then refer."""


def preview(home: Home, loop_id: str, source: bytes | None, base: str | None = None) -> Preview:
    """With no draft, it judges the source on disk."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        if source is None:
            require_readable_source(loop)
            source = loop.source if loop.installed else None  # It may hold what was redacted from the store.
        if source is None:
            raise Refused("no-edit", f"the source of `{loop_id}` is missing, or not installed")
        draft = drafts.of_file(home, stream, loop, source, base)
    judged = drafts.judge(home, draft)
    text = as_text(judged.source)
    return Preview(
        **verdict_fields(judged.evidence),
        diff=hunks(as_text(draft.installed or b""), text),
        undoes=judged.undoes,
        merged=judged.merged,
        yaml=text if judged.merged else None,
    )
