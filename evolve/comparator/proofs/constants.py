"""What a guard makes of the constants that a spec puts in a variable: by `init`, and by `set`."""

from collections.abc import Iterator, Sequence
from functools import reduce

from evolve.analysis.conditions.domains import Name, name_of, names_in
from evolve.analysis.conditions.shapes import substituted
from evolve.analysis.conditions.witnesses import scope_of
from evolve.comparator.normal.operations import Write
from evolve.comparator.proofs.domains import fixed_value, is_computed, tests_by_name
from evolve.comparator.proofs.guards import Reads
from evolve.comparator.proofs.implication import Prover
from evolve.comparator.proofs.origins import Cause, Origins
from evolve.spec.expressions.evaluator import compile_expression
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference
from evolve.spec.members import member
from evolve.spec.values import Value, truthy


def skipping_inits(origins: Origins, prover: Prover, guard: Reads) -> Iterator[Cause]:
    """The new `init` values under which a guard is false where it was true under the old ones."""
    when = guard.readers[1].when if guard.readers else None
    for name in (each for each in guard.names if each[0] == "state"):
        if when and (cause := origins.starts.get(name)) and origins.sees_start(name, guard):
            before, after = (with_value(when, name, value) for value in origins.inits(name[1]))
            if not prover.implies((before,), (after,)):
                yield cause


def unnoticed_writes(name: Name, writes: Sequence[tuple[Write, Write]], guard: Reads) -> set[Write]:
    """The candidate's writes that cannot change the guard's answer, in either spec, whenever they happen.

    A step that takes `phase` from 'canary' to 'live' is nothing to a guard that asks `phase == 'new'`.
    """
    transitions = {new: (was, now) for old, new in writes if (was := _moves(old)) and (now := _moves(new))}
    # After an `incr` or an `append`, the value depends on the one before, which the guard did not tell apart.
    if not transitions or any(new.writer.how in ("incr", "append") for _, new in writes):
        return set()
    tests = tests_by_name(guard.conditions).get(name)
    if not tests or names_in(*tests) != (name,):
        return set()
    compiled = [compile_expression(test) for test in tests]

    def answers(value: Value) -> list[bool]:
        return [truthy(test(scope_of({name: value}))) for test in compiled]

    return {new for new, both in transitions.items() if all(answers(a) == answers(b) for a, b in both)}


def _moves(write: Write) -> tuple[Value, Value] | None:
    """From which value to which, for a step that sets a constant and runs only while `x == constant`."""
    step = write.by
    if write.writer.how != "set" or is_computed(write):
        return None
    if any(each.variable == write.variable and each is not write for each in step.writes):
        return None
    for term in step.terms:
        match term:
            case Binary("==", Reference(write.name), Constant(value)):
                return value, fixed_value(write)
            case Binary("==", Constant(value), Reference(write.name)):
                return value, fixed_value(write)
    return None


def with_value(condition: Expression, name: Name, value: Value) -> Expression:
    def replace(reference: Reference) -> Expression:
        if name_of(reference) != name:
            return reference
        if isinstance(held := reduce(member, reference.names[2:], value), list | dict):
            return Reference((f"#{id(held)}",))  # no constant holds these, so it stands for any value
        return Constant(held)

    return substituted(condition, replace)
