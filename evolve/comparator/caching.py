"""Answers that several gates ask for."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

_Method = TypeVar("_Method", bound=Callable[..., Any])


def cached_method(method: _Method) -> _Method:
    """Keeps each answer in the instance. `cache(self.method)` would make a cycle, freed only later."""
    name = f"answers of {method.__name__}"

    @wraps(method)
    def cached(self: object, *arguments: Hashable) -> Any:
        answers = vars(self).setdefault(name, {})
        key = arguments[0] if len(arguments) == 1 else arguments  # a tuple for each step adds up
        if key not in answers:
            answers[key] = method(self, *arguments)
        return answers[key]

    return cast("_Method", cached)
