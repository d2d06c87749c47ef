"""What a proposal would find, without recording one."""

from evolve.comparator.textdiff import hunks
from evolve.errors import Refused
from evolve.service.copies import recorded_bytes
from evolve.service.home import Home
from evolve.service.proposals import Submission, judge
from evolve.service.queries.diffs import Difference, as_text
from evolve.service.queries.reviews import verdict_fields
from evolve.service.site import inspect


def preview(home: Home, loop_id: str, draft: bytes | None) -> Difference:
    """With the loop's own fixtures and runs. With no draft, it judges the source on disk."""
    with home.database.reading() as stream:
        site = inspect(home, stream, loop_id)
        base = recorded_bytes(home, stream, site)
    source = site.source if draft is None else draft
    if source is None:
        raise Refused("no-edit", f"the source of `{loop_id}` is missing")
    evidence = judge(home, site, Submission(base, source))
    return Difference(**verdict_fields(evidence), diff=hunks(as_text(base or b""), as_text(source)))
