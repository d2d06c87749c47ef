"""On what proof the loop stops."""

from collections.abc import Iterator
from typing import get_args

from evolve.analysis.grounding import STRONGEST_FIRST
from evolve.comparator.evidence import Finding, Movement
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.reasons import drifted, unproved
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.reads import shared_reads
from evolve.spec.expressions.tree import show
from evolve.spec.model import Signal

_UNTIL = ("terminate", "until")


def _weaker_signal(pair: Pair) -> Iterator[Finding]:
    before, after = pair.base.spec.terminate.signal, pair.candidate.spec.terminate.signal
    if get_args(Signal).index(after) > get_args(Signal).index(before):
        yield pair.setting(("terminate", "signal"), before, after)


def _weaker_grounding(pair: Pair) -> Iterator[Finding]:
    before, after = pair.base.facts.grounding, pair.candidate.facts.grounding
    if STRONGEST_FIRST.index(after) > STRONGEST_FIRST.index(before):
        help = "let only shell and http steps save the variables that the exit rests on"
        movement = Movement("grounding", before, after)
        yield pair.finding(_UNTIL, _UNTIL, before=before, after=after, movement=movement, help=help)


def _easier_exit(pair: Pair) -> Iterator[Finding]:
    old, new = pair.base.outline.until, pair.candidate.outline.until
    if gap := pair.prover.gap((old,), (new,), wider=True):
        yield unproved(pair, gap, (_UNTIL, _UNTIL), (show(old), show(new)), "can now finish")
    causes = pair.strict_drift.causes([shared_reads((old,), (new,), 0, 0)])
    yield from drifted(pair, causes, "and the exit depends on that")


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
    "or, for an agent that saves the variable, its prompt. A stricter or respelled exit passes.",
    before="terminate: { signal: oracle, until: state.errors < 5 }",
    after="terminate: { signal: oracle, until: state.errors <= 5 }",
)
