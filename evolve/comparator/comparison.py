"""An installed spec and a candidate for its place."""

from functools import cached_property

from evolve.comparator.evidence import Finding
from evolve.comparator.pair import Pair
from evolve.comparator.resumption import replay_differences, unstored_variables
from evolve.comparator.runs import ResumeRisk
from evolve.comparator.specfile import read_file


class Comparison:
    def __init__(self, base: bytes | None, candidate: bytes, loop_id: str | None = None) -> None:
        """`base` is None when no copy of the installed spec exists. `loop_id` is the registered id."""
        self.base = None if base is None else read_file(base)
        self.candidate = self.base if self.base and base == candidate else read_file(candidate)
        self.loop_id = (self.base and self.base.stated("id")) or loop_id
        old, new = self.base and self.base.valid, self.candidate.valid
        self.pair = Pair(old, new) if old and new else None
        """None unless both are valid."""

    @cached_property
    def resume_risk(self) -> ResumeRisk:
        if self.pair is None:
            return ResumeRisk()
        try:
            return ResumeRisk(bool(self.breaks_resuming), bool(self.breaks_replay))
        except Exception:  # the gate meets the same error, and reports it
            return ResumeRisk(True, True)

    @cached_property
    def breaks_resuming(self) -> list[Finding]:
        return list(unstored_variables(self.pair)) if self.pair else []

    @cached_property
    def breaks_replay(self) -> list[Finding]:
        return list(replay_differences(self.pair)) if self.pair else []
