"""Two valid specs, with all that the gates and the diff share about them. Each part is worked out once."""

from functools import cached_property

from evolve.comparator.deployment import Deployment
from evolve.comparator.globs import PathSearch
from evolve.comparator.normal.compilers import COMPILERS
from evolve.comparator.normal.influence import Influence
from evolve.comparator.normal.operations import Operation
from evolve.comparator.normal.outline import Outline
from evolve.comparator.proofs.dataflow import Affected, CauseFinder, affected_by
from evolve.comparator.proofs.dependencies import Dependencies
from evolve.comparator.proofs.enums import RenamedMembers, renamed_members
from evolve.comparator.proofs.guards import Guards
from evolve.comparator.proofs.implication import Prover
from evolve.comparator.proofs.matching import Matching
from evolve.comparator.proofs.order import Ordering
from evolve.comparator.proofs.origins import Origins
from evolve.comparator.proofs.renaming import renamed_variables
from evolve.comparator.proofs.stops import Stops
from evolve.comparator.specfile import ValidSpec


class Pair:
    def __init__(self, base: ValidSpec, candidate: ValidSpec, deployment: Deployment) -> None:
        self.base, self.candidate, self.deployment = base, candidate, deployment
        self.paths = PathSearch()

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return renamed_variables(self.base.spec, self.candidate.spec, self._target(self.candidate))

    @cached_property
    def renamed_members(self) -> list[RenamedMembers]:
        return list(renamed_members(self.base.spec, self.candidate.spec, self._renamed))

    @cached_property
    def old(self) -> Outline:
        """It goes by the candidate's names for variables, and for enum members that stay inside the loop."""
        spec, target = self.base.spec, self._target(self.base)
        for each in self.renamed_members:
            if each.is_private(spec, COMPILERS[target]):
                spec = each.applied_to(spec)
        if self._renamed or spec is not self.base.spec:
            return Outline(spec, target, self._renamed)
        if target not in self.base.outlines:
            self.base.outlines[target] = Outline(spec, target, {})
        return self.base.outlines[target]

    @cached_property
    def new(self) -> Outline:
        return Outline(self.candidate.spec, self._target(self.candidate), {})

    @cached_property
    def old_influence(self) -> Influence:
        return Influence(self.old)

    @cached_property
    def new_influence(self) -> Influence:
        return Influence(self.new)

    @cached_property
    def matching(self) -> Matching:
        return Matching(self.old.operations, self.new.operations)

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.old, self.new)

    @cached_property
    def guards(self) -> Guards:
        return Guards(self.old, self.new, self.matching, self.prover)

    @cached_property
    def order(self) -> Ordering:
        return Ordering(self.old_influence, self.new_influence, self.matching, self.prover)

    @cached_property
    def stops(self) -> Stops:
        return Stops(self.old, self.new, self.matching, self.guards, self.order, self.prover)

    @cached_property
    def dependencies(self) -> Dependencies:
        return Dependencies(self.old_influence, self.new_influence, self.matching, self.prover)

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.old, self.new, self.matching, self.order)

    @cached_property
    def affected(self) -> Affected:
        return affected_by(self.origins.starts, self.matching, self.new_influence)

    def affected_pairs(self, *kinds: str) -> list[tuple[Operation, Operation]]:
        """The operations of these kinds that a change can reach, unless they do nothing in both specs."""
        pairs = ((old, new) for old, new in self.affected.pairs if old.kind in kinds)
        return [(old, new) for old, new in pairs if not self.is_idle(old, new)]

    def is_idle(self, old: Operation | None, new: Operation | None) -> bool:
        return (not old or self.old_influence.is_idle(old)) and (not new or self.new_influence.is_idle(new))

    def both_only_print(self, old: Operation, new: Operation) -> bool:
        """It only prints in both specs and saves nothing, so that its text decides nothing."""
        saves = any(write.writer.how == "save" for write in (*old.writes, *new.writes))
        return self.old_influence.prints(old) and self.new_influence.prints(new) and not saves

    def cause_finder(self, *, strict: bool = False) -> CauseFinder:
        return CauseFinder(self.origins, self.guards, self.affected, self.both_only_print, strict=strict)

    def _target(self, side: ValidSpec) -> str:
        compiled_for = self.deployment.target
        return compiled_for if compiled_for and compiled_for in COMPILERS else side.spec.target.runtime
