"""What a proposal would find, without recording one."""

from evolve.comparator.deployment import Deployment
from evolve.comparator.evaluate import evaluate
from evolve.comparator.evidence import Evidence
from evolve.comparator.textdiff import hunks
from evolve.errors import Refused
from evolve.lifecycle.loop import Loop
from evolve.service.copies import recorded_bytes
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.queries.checks import require_within_limit
from evolve.service.queries.diffs import Difference, as_text
from evolve.service.queries.reviews import verdict_fields
from evolve.service.runs import runs_of
from evolve.service.scenarios import load_fixtures


def preview(home: Home, loop_id: str, draft: bytes | None) -> Difference:
    """With the loop's own fixtures and runs. With no draft, it judges the source on disk."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        base = recorded_bytes(home, stream, loop)
    source = loop.source if draft is None else draft
    if source is None:
        raise Refused("no-edit", f"the source of `{loop_id}` is missing")
    evidence = judge(home, loop, base, source)
    return Difference(**verdict_fields(evidence), diff=hunks(as_text(base or b""), as_text(source)))


def judge(home: Home, loop: Loop, base: bytes | None, source: bytes) -> Evidence:
    require_within_limit(source)
    runs = runs_of(home, loop)
    deployment = Deployment(
        loop_id=loop.id,
        scheduled_by_loopy=loop.scheduled_by_loopy,
        fixtures=load_fixtures(home, loop.id, loop.state.fixtures),
        runs=runs.evidence(),
        count_unfinished=runs.unfinished,
    )
    return evaluate(base, source, deployment)
