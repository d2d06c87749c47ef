"""Where a dry run gives up. Each limit is a count, so the same spec always gets the same answer."""

from evolve.spec.values import Value

MAX_ITERATIONS = 1000
MAX_ITERATION_WORK = 2_000_000
"""Operations. Reading a name or a list element is about one, and a busy step about forty."""
MAX_SIZE = 8_000_000
"""Characters in the state, and in what one expression reads. Each value counts for a few more."""

CONVERSION_WORK = 8
"""Turning a value into text or a number."""
_VALUE_SIZE = 8
_SHORT_TEXT = 64


def max_run_work(steps: int, iteration: int) -> int:
    """Grows with each iteration, so that a long loop of many steps can finish while a runaway stops early."""
    return min(8_000_000 + 100 * steps * iteration, 20_000_000)


def is_bulky(value: Value) -> bool:
    """Any other value is as cheap as a number, so it is never measured."""
    kind = type(value)
    return kind is list or kind is dict or (kind is str and len(value) > _SHORT_TEXT)


def measure(value: Value) -> tuple[int, int]:
    """The size of a value, and the work of visiting each value in it."""
    if type(value) is str:
        return _VALUE_SIZE + len(value), 1
    if type(value) is dict:
        return measure([*value, *value.values()])
    if type(value) is not list:
        return _VALUE_SIZE, CONVERSION_WORK
    lengths = [len(item) for item in value if type(item) is str]
    size, work = _VALUE_SIZE * (1 + len(lengths)) + sum(lengths), 2 * CONVERSION_WORK + len(lengths)
    if len(lengths) < len(value):
        for item in value:
            if type(item) is not str:
                item_size, item_work = measure(item)
                size, work = size + item_size, work + item_work
    return size, work
