"""What no other gate describes. The ledger adds each change that nothing accounts for."""

from collections.abc import Iterator

from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.normal.compilers import escapes
from evolve.comparator.objections import Objection
from evolve.comparator.pair import Pair
from evolve.wording import visible


def _escapes(pair: Pair) -> Iterator[Objection]:
    found = list(escapes(pair.candidate.spec, pair.new.target))
    known = {(each.path[-1], each.text) for each in escapes(pair.base.spec, pair.old.target)} if found else ()
    for each in found:
        if (each.path[-1], each.text) not in known:
            also = (("target", "emit"), ("target", "runtime"))
            yield Objection(each.path, None, each.consequence, after=visible(each.text), also=also)


UNPROVEN_CHANGE = Gate(
    "unproven-change",
    "waiver-required",
    "nothing showed this change to be safe",
    comparing(_escapes),
    explanation="Every change must be the same, harmless, tighter or named by a gate, and this gate names "
    "the rest. Among them: a narrower type for an input or a saved variable, which nothing enforces; another "
    "`target.runtime`; a wait that is longer than the whole wallclock budget; text that a compiler copies "
    "unescaped into code or front matter; and a diff that could not be computed.",
    before="state: { vars: { errors: { type: number, init: 1 } } }",
    after="state: { vars: { errors: { type: int, init: 1 } } }",
)
