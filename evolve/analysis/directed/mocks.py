"""Effect results and inputs of the declared types, built to give variables the values asked for."""

from collections.abc import Callable, Mapping

from evolve.analysis.conditions.domains import Name
from evolve.analysis.directed.flow import EACH, Flow
from evolve.analysis.running.limits import measure
from evolve.analysis.scenarios import Scenario, StepResults
from evolve.spec.limits import MAX_NESTING
from evolve.spec.members import parse_save_path, saved_value
from evolve.spec.model import EffectStep
from evolve.spec.values import UNDEFINED, Value, is_array_index, json_round_trip

Assignment = Mapping[Name, Value]
"""Values for saved variables, inputs and env names."""

_SAMPLES: dict[str, Value] = {
    "string": "x",
    "int": 0,
    "number": 0,
    "boolean": False,
    "list": ["x", "y"],
    "json": {},
}
_LONGEST_PADDING = 100
_LOOKUP_WORK = 4
_PLACING_WORK = 60


class Mocks:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self.misfits: set[Name] = set()
        """Variables to which some result gave no value of their type, since `save` paths were in conflict."""
        self.work = 0
        self._usual = self._results(flow.savers, {}, shaped=True)
        self._inputs = {
            name: self._sample(("inputs", name))
            for name, declared in flow.spec.inputs.items()
            if _is_blank(declared.default)
        }

    def results(self, values: Assignment, *, shaped: bool = True) -> StepResults:
        """If `shaped`, the values also get a list wherever a reduce looks for one."""
        savers = [step for name in values for step in self._flow.savers_of(name)]
        return self._usual | self._results(savers, values, shaped)

    def setting(self, values: Assignment) -> Scenario:
        """The inputs and env, with no results yet."""
        inputs = {name[1]: self._shaped(name, value) for name, value in values.items() if name[0] == "inputs"}
        env = {name[1]: value for name, value in values.items() if name[0] == "env" and type(value) is str}
        return Scenario(self._inputs | inputs, env, ())

    def _results(self, savers: list[EffectStep], values: Assignment, shaped: bool) -> dict[str, Value]:
        self.work += _LOOKUP_WORK * len(savers) + len(self._flow.savers) // 4
        results = {}
        by_saves: dict[object, Value] = {}
        for step in savers:
            saves = tuple(step.save.items())
            if saves not in by_saves:
                by_saves[saves] = self._result(step, values, shaped)
                self.work += _PLACING_WORK * len(saves) + measure(by_saves[saves])[1]
            results[step.id] = by_saves[saves]
        return results

    def _result(self, step: EffectStep, values: Assignment, shaped: bool) -> Value:
        paths = {variable: parse_save_path(path) for variable, path in step.save.items()}
        placeable = {
            name: path for name, path in paths.items() if path is not None and len(path) <= MAX_NESTING
        }
        result: Value = UNDEFINED
        # Wholes before their parts, so that `$.items.length` can follow from `$.items`.
        for variable in sorted(
            placeable, key=lambda each: (len(placeable[each]), ("state", each) not in values)
        ):
            name = ("state", variable)
            if name in values:
                value = self._shaped(name, values[name]) if shaped else json_round_trip(values[name])
            elif not self._gives(result, step, variable):
                value = self._sample(name)
            else:
                continue
            result = _placed(result, placeable[variable], value)
        self.misfits.update(
            ("state", name)
            for name, path in paths.items()
            if path is not None and not self._gives(result, step, name)
        )
        return {} if result is UNDEFINED else result

    def _gives(self, result: Value, step: EffectStep, variable: str) -> bool:
        value = saved_value(result, step.save[variable])
        return value is not UNDEFINED and self._flow.type_of(("state", variable)).fits(value)

    def _sample(self, name: Name) -> Value:
        """A variable's `init` seldom meets the exit condition, so it keeps the loop going."""
        declared = self._flow.type_of(name)
        init = self._flow.spec.state.vars[name[1]].init if name[0] == "state" else UNDEFINED
        blank = declared.members[0] if declared.members else _SAMPLES[declared.name]
        return self._shaped(name, blank if _is_blank(init) else init)

    def _shaped(self, name: Name, value: Value) -> Value:
        value = json_round_trip(value)
        for path in self._flow.lists_in.get(name, ()):
            value = changed(
                value, path, lambda found: found if type(found) is list else list(_SAMPLES["list"])
            )
        return value


def _is_blank(value: Value) -> bool:
    return value is UNDEFINED or value is None or value in ("", [], {})


def _placed(owner: Value, path: tuple[str, ...], value: Value) -> Value:
    return changed(owner, path, lambda _: value)


def changed(value: Value, path: tuple[str, ...], change: Callable[[Value], Value]) -> Value:
    """Applies `change` at the path, in place where it can, making what is missing on the way."""
    if not path:
        return change(value)
    key, rest = path[0], path[1:]
    if key == EACH:
        return [changed(item, rest, change) for item in (value if type(value) is list else [UNDEFINED])]
    if key == "length" and type(value) is list and not rest:
        length = change(len(value))
        fits = type(length) is int and 0 <= length <= _LONGEST_PADDING
        return json_round_trip(((value or ["x"]) * length)[:length]) if fits else value
    if is_array_index(key) and int(key) < _LONGEST_PADDING and type(value) is not dict:
        items = value if type(value) is list else []
        items += [None] * (int(key) + 1 - len(items))
        items[int(key)] = changed(items[int(key)], rest, change)
        return items
    mapping = value if type(value) is dict else {}
    mapping[key] = changed(mapping.get(key, UNDEFINED), rest, change)
    return mapping
