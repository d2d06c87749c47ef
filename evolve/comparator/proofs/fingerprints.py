"""Whether a new no-progress fingerprint can change while the old one stands still."""

from evolve.analysis.conditions.domains import Domain, DomainOf, Name
from evolve.analysis.conditions.shapes import is_boolean, joined_pieces, normalised, of_term, substituted
from evolve.comparator.proofs.implication import Gap, Prover
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, Unary
from evolve.spec.values import Value, same_json

_CHANGING = ("state", "iteration")


def finer_fingerprint(old: Expression, new: Expression, prover: Prover) -> Gap | None:
    if old == new:
        return None
    old, new = normalised(old, prover.domain_of), normalised(new, prover.domain_of)
    pieces = joined_pieces(old, prover.domain_of)
    follows = _follows(new, {old, *pieces}, prover.domain_of)
    if follows and len(pieces) == 1:
        return None

    trusted = prover.trusting((new,))

    def domain_of(name: Name) -> Domain:
        return trusted(_earlier(name))

    # Two states of one run, which share its inputs and its environment.
    answer = prover.satisfy([(_stands_still(new), False), (_stands_still(old), True)], domain_of)
    if answer.values is not None:
        return _gap(answer.values)
    return None if answer.impossible or follows else Gap()


def _follows(new: Expression, still: set[Expression], domain_of: DomainOf) -> bool:
    """Whether the text of `new` is settled by the text of each expression in `still`."""

    def settled(node: Expression) -> bool:
        if node in still:  # all mappings have one text, so theirs settles nothing else about them
            return of_term(node, domain_of).kinds.isdisjoint(("list", "object"))
        if isinstance(node, Binary):
            return settled(node.left) and settled(node.right)
        if isinstance(node, Unary):
            return settled(node.operand)
        return isinstance(node, Constant) or node.root not in _CHANGING

    return all(piece in still or settled(piece) for piece in joined_pieces(new, domain_of)) or new in still


def _stands_still(fingerprint: Expression) -> Expression:
    later = substituted(fingerprint, _later)
    if is_boolean(fingerprint):
        return Binary("==", fingerprint, later)
    return Binary("==", *(Binary("+", Constant(""), each) for each in (fingerprint, later)))


def _later(reference: Reference) -> Expression:
    if reference.root not in _CHANGING:
        return reference
    size = 2 if reference.root == "state" else 1
    return Reference((" ".join(("later", *reference.names[:size])), *reference.names[size:]))


def _earlier(name: Name) -> Name:
    return tuple(name[0].split(maxsplit=2)[1:]) or name


def _gap(values: dict[Name, Value]) -> Gap:
    first = {name: value for name, value in values.items() if _earlier(name) == name}
    second = {_earlier(name): value for name, value in values.items() if name not in first}
    return Gap(first, then={name: v for name, v in second.items() if not same_json(v, first[name])})
