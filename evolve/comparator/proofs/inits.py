"""What another `init` does to a guard that reads it."""

from collections.abc import Iterator
from functools import reduce

from evolve.analysis.conditions.domains import Name, name_of
from evolve.analysis.conditions.shapes import substituted
from evolve.comparator.proofs.implication import Prover
from evolve.comparator.proofs.origins import Cause, Origins
from evolve.comparator.proofs.reads import Reads
from evolve.spec.expressions.tree import Constant, Expression, Reference
from evolve.spec.members import member
from evolve.spec.values import Value


def skipping_inits(origins: Origins, prover: Prover, guard: Reads) -> Iterator[Cause]:
    """The new `init` values under which a guard is false where it was true under the old ones."""
    when = guard.readers[1].when if guard.readers else None
    for name in (each for each in guard.names if each[0] == "state"):
        if when and (cause := origins.starts.get(name)) and origins.sees_start(name, guard):
            before, after = (_with_value(when, name, value) for value in origins.inits(name[1]))
            if not prover.implies((before,), (after,)):
                yield cause


def _with_value(condition: Expression, name: Name, value: Value) -> Expression:
    def replace(reference: Reference) -> Expression:
        if name_of(reference) != name:
            return reference
        if isinstance(held := reduce(member, reference.names[2:], value), list | dict):
            return Reference((f"#{id(held)}",))  # no constant holds these, so it stands for any value
        return Constant(held)

    return substituted(condition, replace)
