"""Did it get better? How the runs that started under each revision ended, from summaries only."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from evolve.comparator.runs import RunSummary
from evolve.host.runs import RunFolders
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.state import LoopState, evolve_loop
from evolve.lifecycle.values import Revision
from evolve.service.home import Home
from evolve.service.inspection import ORIGINAL, inspect
from evolve.service.records import Record


class Tally(Record, frozen=True, kw_only=True):
    runs: int
    completed: int
    capped: int
    failed: int
    other: int
    """Still waiting, stopped by hand, or unreadable."""
    iterations: int
    tokens: int
    usd: float


class RevisionOutcome(Tally, frozen=True, kw_only=True):
    revision: str
    """A candidate id, or `original`."""
    spec_hash: str
    score: int | None = None
    first_live_at: int
    active: bool


class Outcomes(Record, frozen=True):
    revisions: tuple[RevisionOutcome, ...]
    """Oldest first."""
    earlier: Tally
    """Runs that started before the record does, or that give no start time."""


def outcomes(home: Home, loop_id: str, progress: Callable[[int, int], None] | None = None) -> Outcomes:
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        events = list(stream.history(loop_id, (ev.Outcome, ev.Rebuilt, ev.PolicySet)))
    starts, revisions = zip(*_reigns(loop, events), strict=True)

    folders = RunFolders(loop.revision.path)
    runs: dict[Revision | None, list[RunSummary]] = defaultdict(list)
    for done, name in enumerate(folders.names):
        summary = folders.summary(name)
        reign = bisect_right(starts, summary.started_at or -1) - 1
        runs[revisions[reign] if reign >= 0 else None].append(summary)
        if progress:
            progress(done, len(folders.names))

    scores, first_live = _scores(events), dict(zip(revisions[::-1], starts[::-1], strict=True))
    rows = (
        RevisionOutcome(
            **_tally(runs[revision]),
            revision=revision.active or ORIGINAL,
            spec_hash=revision.spec_hash,
            score=scores.get(revision.spec_hash),
            first_live_at=first_live[revision],
            active=revision == _identity(loop.revision),
        )
        for revision in dict.fromkeys(revisions)
    )
    return Outcomes(tuple(rows), Tally(**_tally(runs[None])))


def _reigns(loop: Loop, events: Iterable[ev.Event]) -> list[tuple[int, Revision]]:
    """From when each revision ran. Compiled output stays on the old one until it is rebuilt."""
    reigns: list[tuple[int, Revision]] = []
    state = LoopState()
    for event in events:
        state = evolve_loop(state, event)
        if state.revision and not state.out_of_date:
            # The stream's order stands even where the clock stepped back.
            reigns.append((max(event.at, reigns[-1][0]) if reigns else event.at, _identity(state.revision)))
    registered = loop.disk.installed_at or 0
    if not reigns:
        return [(registered, _identity(loop.revision))]
    # Loopy may have registered it long before we first recorded it.
    return [(min(registered or reigns[0][0], reigns[0][0]), reigns[0][1]), *reigns[1:]]


def _identity(revision: Revision) -> Revision:
    return Revision("", "", revision.spec_hash, revision.active)


def _scores(events: Iterable[ev.Event]) -> dict[str | None, int | None]:
    scores: dict[str | None, int | None] = {}
    for fact in (event.fact for event in events):
        if isinstance(fact, ev.Activated):
            scores[fact.replaced] = fact.base_score
        if isinstance(fact, ev.Activated | ev.Installed) and fact.score is not None:
            scores[fact.revision.spec_hash] = fact.score
    return scores


def _tally(runs: Sequence[RunSummary]) -> dict[str, Any]:
    completed = sum(run.status == "completed" for run in runs)
    capped = sum(run.capped and run.status != "completed" for run in runs)
    failed = sum(run.status == "failed" and not run.capped for run in runs)
    return {
        "runs": len(runs),
        "completed": completed,
        "capped": capped,
        "failed": failed,
        "other": len(runs) - completed - capped - failed,
        "iterations": sum(run.iteration for run in runs),
        "tokens": sum(run.tokens for run in runs),
        "usd": round(sum(run.usd for run in runs), 6),
    }
