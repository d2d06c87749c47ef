"""Did it get better? Each iteration, its cost and each run's ending, under the revision that ran it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from evolve.comparator.runs import RunSummary
from evolve.host.journal import Reading
from evolve.host.operator_log import OperatorRuns
from evolve.host.run_directory import DEFAULT_RUN, RunFolder
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import ORIGINAL
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.output import edited_at, output_of
from evolve.service.queries.periods import PERIOD_FACTS, Live, Periods, Recorded, periods_of
from evolve.service.records import Record
from evolve.service.runs import runs_of

NEVER_TOLD = -1


class Tally(Record, frozen=True, kw_only=True):
    runs: int
    """A run that went on across a change counts on both sides, and its ending on the later one."""
    completed: int
    capped: int
    failed: int
    other: int
    """Still waiting, carried on under another revision, stopped by hand, or unreadable."""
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
    """From before the record, or from a time that a damaged journal does not tell."""
    hand_edited: Tally
    """From while the files stood changed outside loopyd."""


class Totals:
    def __init__(self) -> None:
        self.endings = dict.fromkeys(("completed", "capped", "failed", "other"), 0)
        self.iterations = 0
        self.tokens = self.usd = 0.0

    def add(self, iterations: int, tokens: float, usd: float) -> None:
        self.iterations += iterations
        self.tokens += tokens
        self.usd += usd

    def fields(self) -> dict[str, Any]:
        costs = {"iterations": self.iterations, "tokens": int(self.tokens), "usd": round(self.usd, 6)}
        return {"runs": sum(self.endings.values()), **self.endings, **costs}


def outcomes(home: Home, loop_id: str, progress: Callable[[int, int], None] | None = None) -> Outcomes:
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        events = list(stream.history(loop_id, PERIOD_FACTS))
    source, output = periods_of(loop, events, edited_at(loop, output_of(loop)))

    totals: dict[Live, Totals] = defaultdict(Totals)
    by_operator = OperatorRuns(home.root, loop.id)
    for run, reading in runs_of(home, loop).history(progress):
        summary = reading.summary
        if summary.integrity == "missing":
            continue
        start, end = _span(run, summary)
        if (live := source.throughout(start, end)) and live == output.throughout(start, end):
            totals[live].endings[_ending(summary)] += 1
            totals[live].add(summary.iteration, summary.tokens, summary.usd)
        else:
            ran_the_source = run.by_loopc or run.original_name in by_operator
            _count_across(totals, reading, source if ran_the_source else output, start, end)

    scores = _scores(events)
    first_live: dict[Recorded, int] = {}
    for start, live in zip(source.starts, source.live[1:], strict=True):
        if isinstance(live, Recorded):
            first_live.setdefault(live, start)
    rows = (
        RevisionOutcome(
            **totals[revision].fields(),
            revision=revision.candidate or ORIGINAL,
            spec_hash=revision.spec_hash,
            score=scores.get(revision.spec_hash),
            first_live_at=start,
            active=revision == (loop.revision.active, loop.revision.spec_hash),
        )
        for revision, start in first_live.items()
    )
    return Outcomes(tuple(rows), Tally(**totals["unknown"].fields()), Tally(**totals["hand-edit"].fields()))


def _span(run: RunFolder, summary: RunSummary) -> tuple[int, int]:
    """Its first and last times. Without a journal to tell, only `default` is taken to span many firings."""
    end = summary.last_event_at or summary.updated_at or NEVER_TOLD
    return summary.started_at or (NEVER_TOLD if run.original_name == DEFAULT_RUN else end), end


def _count_across(
    totals: dict[Live, Totals], reading: Reading, periods: Periods, start: int, end: int
) -> None:
    run, ended_under = reading.summary, periods.at(end)
    totals[ended_under].endings[_ending(run)] += 1
    took_part = {periods.at(start)}
    told = Totals()
    for at, iterations, tokens, usd in reading.work:
        took_part.add(live := periods.at(at))
        totals[live].add(iterations, tokens, usd)
        told.add(iterations, tokens, usd)
    # Of a damaged journal, `meta.json` gives the totals and no times.
    untold = (run.iteration - told.iterations, run.tokens - int(told.tokens), round(run.usd - told.usd, 6))
    if any(untold):
        took_part.add(live := periods.throughout(start, end) or "unknown")
        totals[live].add(*untold)
    for live in took_part - {ended_under}:
        totals[live].endings["other"] += 1


def _ending(run: RunSummary) -> str:
    if run.status == "completed":
        return "completed"
    return "capped" if run.capped else "failed" if run.status == "failed" else "other"


def _scores(events: Iterable[ev.Event]) -> dict[str | None, int | None]:
    scores: dict[str | None, int | None] = {}
    for fact in (event.fact for event in events):
        if isinstance(fact, ev.Activated):
            scores[fact.replaced] = fact.base_score
        if isinstance(fact, ev.Activated | ev.Installed) and fact.score is not None:
            scores[fact.revision.spec_hash] = fact.score
    return scores
