"""On what proof the loop stops."""

from collections.abc import Iterator
from typing import get_args

from evolve.analysis.score import STRONGEST_FIRST
from evolve.comparator.evidence import Movement
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.shared import of_cause, of_gap
from evolve.comparator.objections import ANY_GATE, Objection, moved_setting
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.guards import shared_reads
from evolve.spec.expressions.tree import show
from evolve.spec.model import Signal
from evolve.spec.paths import Path
from evolve.spec.walks import UNTIL_PATH


def _weaker_signal(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.spec.terminate.signal, pair.candidate.spec.terminate.signal
    if get_args(Signal).index(after) > get_args(Signal).index(before):
        yield moved_setting(("terminate", "signal"), before, after)


def _weaker_grounding(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.facts.grounding, pair.candidate.facts.grounding
    if STRONGEST_FIRST.index(after) > STRONGEST_FIRST.index(before):
        help = "let only shell and http steps save the variables that the exit rests on"
        movement = Movement("grounding", before, after)
        yield Objection(UNTIL_PATH, UNTIL_PATH, before=before, after=after, movement=movement, help=help)


def _easier_exit(pair: Pair) -> Iterator[Objection]:
    old, new = pair.old.until, pair.new.until
    if gap := pair.prover.gap((old,), (new,), wider=True):
        yield of_gap(pair, gap, (UNTIL_PATH, UNTIL_PATH), (show(old), show(new)), "can now finish")
    for cause in pair.cause_finder(strict=True).causes([shared_reads(old, new, 0, 0)]):
        yield of_cause(cause, "and the exit depends on that")
    yield from _exit_at_a_cap(pair)


def _exit_at_a_cap(pair: Pair) -> Iterator[Objection]:
    """Where a clean stop goes on to the exit action, a tighter cap is an easier exit."""
    before, after = pair.base.spec.caps, pair.candidate.spec.caps
    leaves = pair.new.compiler.leaves_loop_at_cap and after.on_cap_exceeded == "exit-clean"
    if not (leaves and pair.candidate.spec.terminate.on_exit):
        return
    was, now = before.no_progress, after.no_progress
    sooner: dict[Path, object] = {
        ("on_cap_exceeded",): before.on_cap_exceeded != after.on_cap_exceeded,
        ("max_iterations",): after.max_iterations < before.max_iterations,
        ("no_progress", "max_repeats"): now and (not was or now.max_repeats < was.max_repeats),
        ("no_progress", "fingerprint"): now and was and pair.old.fingerprint != pair.new.fingerprint,
    }
    message = "on `babysitter`, a clean stop at a cap runs the exit action although the exit does not hold"
    for path in (("caps", *key) for key, holds in sooner.items() if holds):
        yield Objection(path, path, message, help="use `on_cap_exceeded: fail`", defers_to=ANY_GATE)


TERMINATION_SIGNAL = Gate(
    "termination-signal",
    "waiver-required",
    "the exit claims a weaker kind of proof",
    comparing(_weaker_signal),
    explanation="From the strongest, the signals are `oracle`, `state-predicate`, `llm-judge` and "
    "`self-assess`.",
    before="terminate: { signal: oracle, until: state.errors == 0 }",
    after="terminate: { signal: state-predicate, until: state.errors == 0 }",
)

TERMINATION_GROUNDING = Gate(
    "termination-grounding",
    "waiver-required",
    "the exit rests on a less independent source",
    comparing(_weaker_grounding),
    explanation="Grounding says who writes the variables in `until`, whatever the signal claims. From the "
    "strongest: `external` (shell and http steps), `structural` (the loop's own counting), `mixed` and "
    "`agent`.",
    before="""\
body:
  - { id: check, kind: shell, cmd: ./check.sh, save: { errors: $.errors } }""",
    after="""\
body:
  - { id: check, kind: agent, harness: llm, prompt: Count the errors., save: { errors: $.errors } }""",
)

TERMINATION_PREDICATE = Gate(
    "termination-predicate",
    "waiver-required",
    "the loop can finish where it would not have",
    comparing(_easier_exit),
    explanation="The new `until` must imply the old one, also under changed input defaults and `meta`. Each "
    "variable that both rest on, directly or through its writers' guards and templates, must keep its "
    "`init` and its writers. A writer changes with its value, its guard, its order, its command or request, "
    "or, for an agent that saves the variable, its prompt. Any input may be undefined. A stricter or "
    "respelled exit passes.",
    before="terminate: { signal: oracle, until: state.errors < 5 }",
    after="terminate: { signal: oracle, until: state.errors <= 5 }",
)
