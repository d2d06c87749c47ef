"""Compiled expressions that count their work, which grows with the text and lists that they read."""

from collections.abc import Callable

from evolve.analysis.running.limits import CONVERSION_WORK, MAX_SIZE, is_bulky, measure
from evolve.analysis.running.run import Fault, Run
from evolve.spec.expressions.evaluator import Evaluator, compile_expression, compile_template
from evolve.spec.expressions.parser import parse_condition, parse_template
from evolve.spec.expressions.tree import Constant, Reference, Template, nodes
from evolve.spec.members import member
from evolve.spec.values import Value

Metered = Callable[[Run], Value]

_CONVERT_NOTHING = ("&&", "||", "!", "==", "!=")
# Characters for one operation. Each `+` may copy all the text before it, and other operators may parse it.
_COPIED = 256
_SCANNED = 16


def metered_condition(text: str) -> Metered:
    expression = parse_condition(text)
    return _metered(compile_expression(expression), (expression,), as_text=False)


def metered_fingerprint(text: str) -> Metered:
    template = (parse_condition(text),)
    return _metered(compile_template(template), template, as_text=True)


def metered_template(text: str) -> Metered:
    template = parse_template(text)
    return _metered(compile_template(template), template, as_text=True)


def _metered(evaluate: Evaluator, parts: Template, *, as_text: bool) -> Metered:
    reads: list[tuple[str, ...]] = []
    work = conversions = literal_size = 0
    for part in parts:
        work += as_text * (1 if isinstance(part, str) else CONVERSION_WORK)
        for node in nodes(Constant(part) if isinstance(part, str) else part):
            work += 1
            if isinstance(node, Constant):
                literal_size += len(node.value) if isinstance(node.value, str) else 0
            elif isinstance(node, Reference):
                reads.append(node.names)
                work += CONVERSION_WORK * max(len(node.names) - 2, 0) // 2
            else:
                conversions += node.operator not in _CONVERT_NOTHING
    character_work = 1 / _COPIED + min(conversions, 128) / _SCANNED
    work += CONVERSION_WORK * conversions + int(literal_size * character_work)
    walks_lists = as_text or conversions > 0
    variables = {names[1] for names in reads if names[0] == "state"}
    always_measured = any(names[0] not in ("state", "iteration", "env") for names in reads)

    def metered(run: Run) -> Value:
        run.work += work
        if always_measured or (run.sizes and not run.sizes.keys().isdisjoint(variables)):
            run.spend(int(_size_read(run, reads, walks_lists) * character_work))
        return evaluate(run.scope)

    return metered


def _size_read(run: Run, reads: list[tuple[str, ...]], walks_lists: bool) -> int:
    """Measured before evaluating, so that text which is too long is never built."""
    total = 0
    for names in reads:
        value: Value = run.scope
        work = len(names)
        for name in names:
            if type(value) is str and (name != "length" or not value.isascii()):
                work += len(value) // _SCANNED  # counted in UTF-16 units
            value = value.get(name) if type(value) is dict else member(value, name)
        if is_bulky(value) and (walks_lists or type(value) is str):
            size, visits = measure(value)
            total, work = total + size, work + 2 * visits
        if total > MAX_SIZE:
            raise Fault("size-limit", f"reads more than the size limit of {MAX_SIZE:,} characters at once")
        run.spend(work)
    return total
