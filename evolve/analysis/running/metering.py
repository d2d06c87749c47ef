"""Compiled expressions that count their work, which grows with the text and lists that they read."""

from collections.abc import Callable

from evolve.analysis.running.limits import CONVERSION_WORK, MAX_SIZE, is_bulky, measure
from evolve.analysis.running.run import Fault, Run
from evolve.spec.caching import cached_by_text
from evolve.spec.expressions.evaluator import Evaluator, compile_expression, compile_template
from evolve.spec.expressions.parser import parse_condition, parse_template
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, Template
from evolve.spec.members import member
from evolve.spec.values import Value

Metered = Callable[[Run], Value]
_Read = tuple[tuple[str, ...], float]
"""A dotted name, and the operations that each character of its value costs."""

# Operations for each character of an operand, by what is done with it. `==` never looks into a list.
_COMPARED = 1 / 1024
_COPIED = 1 / 256
_SCANNED = 1 / 12
_PARSED = 1 / 3

_MEMBER_WORK = 3


@cached_by_text
def metered_condition(text: str) -> Metered:
    expression = parse_condition(text)
    cost = _Cost()
    cost.add(expression, _COMPARED)
    return cost.charged(compile_expression(expression))


@cached_by_text
def metered_fingerprint(text: str) -> Metered:
    return _metered_text((parse_condition(text),))


def metered_template(text: str) -> Metered:
    return _metered_text(parse_template(text))


def _metered_text(template: Template) -> Metered:
    cost = _Cost()
    for part in template:
        cost.add(Constant(part) if isinstance(part, str) else part, _COPIED)
        cost.fixed += 0 if isinstance(part, str) else CONVERSION_WORK
    return cost.charged(compile_template(template))


class _Cost:
    def __init__(self) -> None:
        self.fixed = 0.0
        self._reads: list[_Read] = []

    def add(self, expression: Expression, rate: float) -> None:
        """`rate` says what is done with the expression's value."""
        self.fixed += 1
        if isinstance(expression, Constant):
            self.fixed += len(expression.value) * rate if isinstance(expression.value, str) else 0
        elif isinstance(expression, Reference):
            self.fixed += _MEMBER_WORK * len(expression.names[2:])
            self._reads.append((expression.names, rate))
        else:
            operator = expression.operator
            if operator in ("!", "==", "!="):
                self.fixed += 1
                rate = _COMPARED
            elif operator not in ("&&", "||"):  # which give an operand as it is
                self.fixed += CONVERSION_WORK
                rate = {"+": rate + _COPIED, "in": _SCANNED}.get(operator, _PARSED)
            if isinstance(expression, Binary):
                self.add(expression.left, rate)
                self.add(expression.right, rate)
            else:
                self.add(expression.operand, rate)

    def charged(self, evaluate: Evaluator) -> Metered:
        work, reads = int(self.fixed), tuple(self._reads)
        variables = tuple(names[1] for names, _ in reads if names[0] == "state")
        always_measured = any(names[0] not in ("state", "iteration") for names, _ in reads)

        def metered(run: Run) -> Value:
            run.work += work
            if always_measured or (run.sizes and not run.sizes.keys().isdisjoint(variables)):
                _charge_reads(run, reads)
            return evaluate(run.scope)

        return metered


def _charge_reads(run: Run, reads: tuple[_Read, ...]) -> None:
    """Comes before evaluating, so that text which is too long is never built."""
    total = 0
    for names, rate in reads:
        value: Value = run.scope
        work: float = len(names)
        for name in names:
            if type(value) is str and (name != "length" or not value.isascii()):
                work += len(value) * _SCANNED  # it is counted in UTF-16 units
            value = value.get(name) if type(value) is dict else member(value, name)
        if rate == _COMPARED:
            work += len(value) * rate if type(value) is str else 0
        elif is_bulky(value):
            size, visits = measure(value)
            total += size
            work += 2 * visits + size * rate
        if total > MAX_SIZE:
            raise Fault("size-limit", f"reads more than the size limit of {MAX_SIZE:,} characters at once")
        run.spend(int(work))
