"""What replacing a loop's source would do to its runs and its schedule.

Stored evidence answers the usual case, so a decision seldom has to read a spec, or load the comparator.
"""

from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

from evolve.comparator.evidence import Evidence
from evolve.comparator.runs import ResumeRisk, RunSummary
from evolve.host.runs import RunFolders
from evolve.lifecycle.decide.plan import Impact
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import NO_REBUILD
from evolve.service.home import now
from evolve.service.output import output_of

if TYPE_CHECKING:
    from evolve.spec.model import Caps, LoopSpec


class Replacement:
    """`evidence` is that of this very change, forwards or backwards, and `risk` is the one for this way."""

    def __init__(
        self,
        loop: Loop,
        runs: RunFolders,
        content: bytes | None,
        evidence: Evidence | None = None,
        risk: ResumeRisk | None = None,
    ) -> None:
        self._loop, self._runs, self._content = loop, runs, content
        self._evidence, self._risk = evidence, risk

    def impact(self) -> Impact:
        new_trigger, defaults = self._moves_trigger(), self._runs.defaults()
        broken = self._broken_runs()
        return Impact(
            broken_runs=tuple(run.run_id for run in broken),
            may_lack_key=any(run.may_lack_key for run in broken),
            dead_runs=tuple(run.run_id for run in defaults if self._is_dead(run)),
            completed_runs=tuple(run.run_id for run in defaults if run.status == "completed"),
            new_trigger=new_trigger,
            stops_scheduler=new_trigger and self._loop.scheduled_by_loopy and self._has_no_yearly_date(),
        )

    @cached_property
    def _specs(self) -> "tuple[LoopSpec, LoopSpec] | None":
        """Before and after. None unless they differ and both are valid: one that is not has run nothing."""
        source, content = self._loop.source, self._content
        if source is None or content is None or source == content:
            return None
        from evolve.spec.document import read_spec

        before, after = read_spec(source).spec, read_spec(content).spec
        return (before, after) if before and after else None

    def _broken_runs(self) -> list[RunSummary]:
        risk = self._risk
        if risk is not None and not risk:
            return []
        resumable = self._runs.resumable()
        if risk is None and resumable and self._specs and not self._is_uncompiled_edit():
            from evolve.comparator.evaluate import resume_risk

            risk = resume_risk(self._loop.source or b"", self._content or b"", self._loop.revision.target)
        return [run for run in resumable if risk and risk.strikes(run)]

    def _is_uncompiled_edit(self) -> bool:
        """Then the runs are those of the recorded revision, and putting that back cannot hurt them."""
        loop, output = self._loop, output_of(self._loop)
        tracked = (
            output.compiled and loop.state.output is not None and loop.state.policy.rebuild != NO_REBUILD
        )
        as_built = tracked and not (output.changed or output.out_of_date)
        return bool(loop.drift) and as_built and not loop.scheduled_by_loopy

    def _is_dead(self, run: RunSummary) -> bool:
        return (
            run.damaged
            or run.status in ("failed", "uncertain")
            or (run.resumable and self._falls_past_a_cap(run))
        )

    def _falls_past_a_cap(self, run: RunSummary) -> bool:
        """As when a budget that was raised has been spent, and is lowered again."""
        evidence = self._evidence
        listed = evidence and evidence.base and not evidence.omitted_changes
        if evidence and listed and not any(change.path.startswith("caps") for change in evidence.changes):
            return False
        if not self._specs:
            return False
        used = (run.iteration, run.tokens, run.usd, now() - (run.started_at or now()))
        before, after = (_ceilings(spec.caps) for spec in self._specs)
        return any(new <= amount < old for amount, old, new in zip(used, before, after, strict=True))

    def _moves_trigger(self) -> bool:
        if (evidence := self._evidence) and evidence.base and evidence.candidate:
            return evidence.base.trigger != evidence.candidate.trigger
        if not self._specs:
            return False
        from evolve.comparator.triggers import trigger_of

        before, after = (trigger_of(spec).text for spec in self._specs)
        return before != after

    def _has_no_yearly_date(self) -> bool:
        from evolve.comparator.triggers import trigger_of

        trigger = trigger_of(self._specs[1]) if self._specs else None
        return bool(trigger and trigger.mode == "cron" and not trigger.operator_firings(leap_year=False))


def _ceilings(caps: "Caps") -> tuple[float, float, float, float]:
    from evolve.spec.durations import duration_ms

    budget = caps.budget
    wallclock = duration_ms(budget.wallclock) if budget.wallclock else inf
    return caps.max_iterations, budget.tokens or inf, budget.usd or inf, wallclock
