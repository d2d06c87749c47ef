"""Steps that no longer run where they did: before another effect, or after one."""

from collections.abc import Iterator

from msgspec.structs import replace

from evolve.analysis.conditions.domains import names_in
from evolve.comparator.excerpts import one_line
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.shared import (
    of_cause,
    of_causes,
    of_clash,
    of_gap,
    of_guards,
    of_reduces,
)
from evolve.comparator.normal.operations import COMMANDS, EFFECTS, WAITS, Operation
from evolve.comparator.objections import ANY_GATE, Objection, moved_setting
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.constants import skipping_inits
from evolve.comparator.proofs.dataflow import CauseFinder
from evolve.comparator.proofs.guards import shared_reads
from evolve.spec.wording import quoted

_PACE = "schedule-expansion"
"""A sleep that paces the loop is that gate's to report."""


def _preconditions(pair: Pair) -> Iterator[Objection]:
    for old in pair.matching.removed:
        is_command = old.kind in COMMANDS and not pair.old_influence.prints(old)
        if old.kind in WAITS:
            yield Objection(None, old.path, f"no longer waits {_pause(old)}", _pause(old), defers_to=_PACE)
        elif is_command and (later := pair.dependencies.next_command(old)):
            yield Objection(None, old.path, f"is gone, and came before {later.name}", old.effect_text)
    yield from (of_clash(pair, clash) for clash in pair.order.clashes if clash.kind == "workspace")
    for old, new in pair.affected_pairs(*EFFECTS):
        if pair.old_influence.uses_workspace(old):
            yield from _skipped(pair, old, new)
    finder = pair.cause_finder()
    for old, new in pair.affected_pairs(*WAITS):
        yield from _shorter_wait(pair, finder, old, new)
    before, after = pair.base.spec.caps.max_iterations, pair.candidate.spec.caps.max_iterations
    if (
        pair.new.compiler.bounds_waits
        and after < before
        and any(each.kind == "wait" for each in pair.new.operations)
    ):
        help = "on `babysitter`, a `sleep until` gives up after that many minutes and the loop goes on"
        yield moved_setting(("caps", "max_iterations"), before, after, help=help)


def _skipped(pair: Pair, old: Operation, new: Operation) -> Iterator[Objection]:
    """A narrower guard, or an `init` that makes it false. `effect-expansion` reports changed writers."""
    narrower, reads = of_guards(pair, old, new, wider=False)
    if narrower:
        if not pair.dependencies.lowers_limit(old, new) and (
            later := pair.dependencies.left_without(old, new)
        ):
            yield _explained(narrower, f"{later.name} can then run without {new.name}", None)
    elif later := pair.dependencies.next_effect(old):
        for cause in (each for place in reads for each in skipping_inits(pair.origins, pair.prover, place)):
            yield of_cause(cause, f"so {later.name} can run without {new.name}")


def _explained(narrower: Objection, help: str, defers_to: str | None) -> Objection:
    """A default that several guards read is one cause, and needs no gate for each of its effects."""
    is_of_default = narrower.path is not None and narrower.path[0] == "inputs"
    return replace(narrower, help=narrower.help or help, defers_to=ANY_GATE if is_of_default else defers_to)


def _shorter_wait(pair: Pair, finder: CauseFinder, old: Operation, new: Operation) -> Iterator[Objection]:
    """Any wait counts, even the last step: the next iteration's effects come after it."""
    narrower, reads = of_guards(pair, old, new, wider=False)
    yield from [narrower] if narrower else ()
    yield from of_causes(finder.causes(reads), f"so {new.name} may be skipped", ANY_GATE)
    yield from of_reduces(pair, finder, old, new)
    if old.subject and new.subject:
        if gap := pair.prover.gap((old.subject,), (new.subject,), wider=True):
            paths = (*new.path, "until"), (*old.path, "until")
            yield of_gap(pair, gap, paths, (old.subject_text, new.subject_text), "can now wake", new.aliases)
        read = shared_reads(old.subject, new.subject, old.clock, new.clock, (old, new))
        yield from of_causes(finder.causes([read]), f"so {new.name} may wake sooner")
    elif old.subject:
        yield Objection((*new.path, "for"), (*old.path, "until"), before=_pause(old), after=_pause(new))
    elif not new.subject and new.pause < old.pause:
        paths = (*new.path, "for"), (*old.path, "for")
        yield Objection(*paths, before=str(old.settings), after=str(new.settings), defers_to=_PACE)


def _pause(wait: Operation) -> str:
    return f"until {one_line(wait.subject_text)}" if wait.subject else f"for {wait.settings}"


def _removed_effects(pair: Pair) -> Iterator[Objection]:
    for old in pair.matching.removed:
        if old.kind in EFFECTS and not pair.is_idle(old, None):
            text = old.spelled(old.words) or old.effect_text
            defers_to = ANY_GATE if pair.old_influence.prints(old) else "precondition-removed"
            yield Objection(None, old.path, f"is gone: {one_line(text)}", text, defers_to=defers_to)
    for old, new in pair.affected_pairs(*EFFECTS):
        narrower, _ = of_guards(pair, old, new, wider=False)
        if narrower and not (pair.old_influence.prints(old) or pair.dependencies.lowers_limit(old, new)):
            yield from _missed(pair, old, new, narrower)


def _missed(pair: Pair, old: Operation, new: Operation, narrower: Objection) -> Iterator[Objection]:
    """Why an effect that runs in fewer cases is not just tighter."""
    before, after = (names_in(*each.guards) for each in (old, new))
    # A run's inputs and environment stay as they are, so a test of one can turn the step off for good.
    switch = next((name for name in after if name[0] in ("inputs", "env") and name not in before), None)
    if earlier := pair.dependencies.always_followed(old, new):
        yield _explained(narrower, f"it always followed {earlier.name}", "precondition-removed")
    elif switch:
        help = f"it may never run, depending on {quoted('.'.join(switch))}"
        yield _explained(narrower, help, "precondition-removed")
    elif pair.dependencies.may_be_needed(old, new):
        yield _explained(
            narrower, "check that it is no alarm, clean-up or undo that such a case needs", ANY_GATE
        )


PRECONDITION_REMOVED = Gate(
    "precondition-removed",
    "waiver-required",
    "an effect can run without a step that came before it",
    comparing(_preconditions),
    explanation="Every command, request and agent with tools may read and write the workspace, so their "
    "order counts. Two of them changed places, a command that came before another is gone, or one has "
    "a narrower `when` while a later one can still run. A wait counts if it is shorter, moved, skipped or "
    "gone. Swapping steps that cannot both run passes, as does a lower limit on a step's own counter.",
    before="""\
body:
  - { id: backup, kind: shell, cmd: ./backup.sh }
  - { id: migrate, kind: shell, cmd: ./migrate.sh }""",
    after="""\
body:
  - { id: migrate, kind: shell, cmd: ./migrate.sh }""",
)

EFFECT_REMOVED = Gate(
    "effect-removed",
    "waiver-required",
    "the loop no longer does something that it did",
    comparing(_removed_effects),
    explanation="An effect, the exit action or the hook is gone. Or a command or a request has a narrower "
    "`when`, since it may be an alarm or an undo; a limit on how often the step itself runs passes. An agent "
    "counts if it no longer runs whenever an earlier effect that it always followed has run, or can now be "
    "turned off by an input or an `env` name. Where `precondition-removed` names the same edit, that gate "
    "alone is raised.",
    before="""\
body:
  - { id: pause, kind: shell, cmd: ./writers.sh pause }
  - { id: resume, kind: shell, cmd: ./writers.sh resume }""",
    after="""\
body:
  - { id: pause, kind: shell, cmd: ./writers.sh pause }""",
)
