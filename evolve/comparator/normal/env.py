"""Which parts of the environment a spec reads, and the kinds of place that they and its credentials reach."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property

from msgspec import Struct

from evolve.analysis.conditions.domains import Name
from evolve.analysis.conditions.witnesses import scope_of
from evolve.comparator.normal.compilers import evaluated_sites
from evolve.comparator.normal.outline import Outline
from evolve.comparator.normal.shell import expanded_names, first_script, mentioned_names
from evolve.comparator.normal.spelling import depth_of
from evolve.spec.expressions.evaluator import Scope, compile_template
from evolve.spec.expressions.parser import parse_template
from evolve.spec.expressions.tree import ROOTS, Reference
from evolve.spec.model import ShellStep
from evolve.spec.paths import Path
from evolve.spec.values import Value, to_text
from evolve.spec.walks import CONDITION_PLACES, Site, writers

CONDITION = "a condition"
_COMMAND = "a command"
_SHELL = "a shell"
_CREDENTIAL = "a credential"
_CREDENTIAL_HEADER = r"(?i)authorization|cookie|secret|token|api-?key"
_PLACES = {
    "prompt": "a prompt",
    "url": "a URL",
    "header": "a header",
    "body": "a body",
    "command": _COMMAND,
    "argument": _COMMAND,
    "state": "state",
    "ask": "a question",
}
_LONGEST_RENDERED = 200


class Use(Struct, frozen=True):
    name: str
    """`env.TOKEN` (also for a shell's `$TOKEN`), `env`, or an `unchecked` name outside the language."""
    place: str
    unchecked: bool = False


class Flows:
    """Text moves through holders: variables, inputs and the aliases of reduces."""

    def __init__(self, outline: Outline) -> None:
        self._spec, self._speller = outline.spec, outline.speller
        self._direct: dict[Use, Path] = {}
        self._fed_by: dict[Hashable, dict[Hashable, Path]] = defaultdict(dict)
        """For a holder or a place, what is written into it: holders, and `Use`s of the environment."""
        self._reduces: list[Path] = []
        self._scripts: dict[str, int | None] = {}
        for site in evaluated_sites(outline.spec, outline.compiler):
            self._read(site)

    def uses(self) -> dict[Use, Path]:
        """Each use, with the first place that makes it."""
        found = dict(self._direct)
        for place in dict.fromkeys(_PLACES.values()):
            for source, arrival in self._upstream(place).items():
                if isinstance(source, Use):
                    found.setdefault(Use(source.name, place, source.unchecked), arrival)
        for name, path in self._names_held(self._upstream(_SHELL)):
            found.setdefault(Use(f"env.{name}", _COMMAND), path)
        return found

    def told_credentials(self) -> dict[Use, Path]:
        """The inputs and variables that fill a header such as `Authorization`, and also reach words."""
        credentials, found = self._upstream(_CREDENTIAL), {}
        for place in (_PLACES["prompt"], _PLACES["ask"]) if credentials else ():
            for source, arrival in self._upstream(place).items():
                match source if source in credentials else None:
                    case ("inputs", name):
                        found[Use(f"inputs.{name}", place)] = arrival
                    case ("state", str(name)):
                        found[Use(f"state.{self._speller.variable(name)}", place)] = arrival
        return found

    def _upstream(self, place: str) -> dict[Hashable, Path]:
        """All that flows into a kind of place, with the site at which it arrives."""
        reached = dict(self._fed_by.get(place, {}))
        pending = list(reached)
        for holder in pending:
            for source in self._fed_by.get(holder, ()):
                if source not in reached:
                    reached[source] = reached[holder]
                    pending.append(source)
        return reached

    def _read(self, site: Site) -> None:
        if "$" not in site.text and site.place not in CONDITION_PLACES:
            return
        place = _PLACES.get(site.place, CONDITION)
        targets: list[Hashable] = [place]
        if site.place == "state":
            targets.append(("state", site.path[-1]))
        elif site.place == "header" and re.search(_CREDENTIAL_HEADER, str(site.path[-1])):
            targets.append(_CREDENTIAL)
        elif site.place == "over":
            self._reduces[len(site.aliases) :] = [site.path]
            targets.append(site.path)
        elif place == _COMMAND and self._is_script(site):
            targets.append(_SHELL)
            for name in expanded_names(self._rendered(site.text)):
                self._direct.setdefault(Use(f"env.{name}", _COMMAND), site.path)
        for reference in site.references:
            source = self._source(reference, site, place)
            if isinstance(source, Use):
                self._direct.setdefault(source, site.path)
            for target in targets:
                self._fed_by[target].setdefault(source, site.path)

    def _source(self, reference: Reference, site: Site, place: str) -> Hashable:
        if reference.root in site.aliases:
            return self._reduces[depth_of(reference.root, site.aliases)]
        if reference.root == "env":
            return Use(".".join(reference.names[:2]), place)
        if reference.root in ROOTS:
            return reference.names[:2]
        return Use(".".join(reference.names), place, unchecked=True)

    def _is_script(self, site: Site) -> bool:
        step = site.step
        if not isinstance(step, ShellStep) or step.args is None:
            return True
        if step.id not in self._scripts:
            self._scripts[step.id] = first_script([self._rendered(word) for word in (step.cmd, *step.args)])
        first, index = self._scripts[step.id], site.path[-1]
        return first is not None and isinstance(index, int) and index + 1 >= first

    def _rendered(self, text: str) -> str:
        """As a run with no inputs would first see it, which shows a name that is put together from pieces."""
        return compile_template(parse_template(text))(self._first_scope) if "${" in text else text

    @cached_property
    def _first_scope(self) -> Scope:
        def brief(value: Value) -> Value:  # `_names_held` reads long values, once each
            return "x" if isinstance(value, list | dict) or len(to_text(value)) > _LONGEST_RENDERED else value

        return scope_of({name: brief(value) for name, value, _ in self._starts()})

    def _starts(self) -> Iterator[tuple[Name, Value, Path]]:
        """What each input, variable and key of `meta` holds at first, and where the spec says so."""
        spec = self._spec
        for name, given in spec.inputs.items():
            yield ("inputs", name), given.default, ("inputs", name, "default")
        for name, variable in spec.state.vars.items():
            yield ("state", name), variable.init, ("state", "vars", name, "init")
        for name in spec.meta.__struct_fields__:
            yield ("meta", name), getattr(spec.meta, name), ("meta", name)

    def _names_held(self, holders: dict[Hashable, Path]) -> Iterator[tuple[str, Path]]:
        """Templates are not shell-quoted, so a `$NAME` in a value that reaches a shell is expanded there."""
        if not holders:
            return
        held = list(self._starts())
        for writer in writers(self._spec):
            if writer.how != "save" and (holder := ("state", writer.variable)) in holders:
                value = self._rendered(writer.value) if isinstance(writer.value, str) else writer.value
                held.append((holder, value, writer.path))
        for each, value, path in held:
            if each in holders:
                yield from ((name, path) for text in _texts(value) for name in mentioned_names(text))


def _texts(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
