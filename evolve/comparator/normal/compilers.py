"""Where Loopy's five compilers part from what a spec says, as far as that bears on a comparison."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct, json

from evolve.spec.expressions.parser import ExpressionError, parse_condition, parse_template
from evolve.spec.expressions.tree import Constant, nodes
from evolve.spec.model import LoopSpec, ReduceStep
from evolve.spec.paths import Path
from evolve.spec.walks import CONDITION_PLACES, UNTIL_PATH, Site, mapping_body, sites, steps, writers


class Compiler(Struct, frozen=True, kw_only=True):
    """The defaults are those of `standalone`, which runs a spec as it is written."""

    asks_gates: bool = True
    """It emits `gates` entries, and not only breakpoint steps."""
    evaluates: bool = True
    """It follows `when` and fills in templates. n8n runs every step, and sends a template as it stands."""
    fills_mappings: bool = False
    """It fills in `${ }` inside a body that is a mapping or a list."""
    limits_tools: bool = True
    """An agent gets no more than its harness and its list give it."""
    writes_triggers: bool = True
    """It paces a `watch` or `forever` loop by its first sleep."""
    is_prose: bool = False
    """The output is a guide that an agent follows, so all of the spec's text is part of its orders."""
    leaves_loop_at_cap: bool = False
    """A clean stop at a cap goes on to the exit action."""
    bounds_waits: bool = False
    """A `sleep until` gives up after `max_iterations` minutes."""


COMPILERS = {
    "standalone": Compiler(),
    "babysitter": Compiler(
        fills_mappings=True,
        limits_tools=False,
        writes_triggers=False,
        leaves_loop_at_cap=True,
        bounds_waits=True,
    ),
    "claude-code": Compiler(limits_tools=False, writes_triggers=False, is_prose=True),
    "claude-native": Compiler(asks_gates=False, limits_tools=False, is_prose=True),
    "n8n": Compiler(asks_gates=False, evaluates=False, writes_triggers=False),
}


_COMPILED_NAMES = frozenset(
    "arguments ctx fingerprint initialState iterate onComplete onExit runtime spec terminate".split()  # noqa: SIM905
)
_CALLED_NAMES = {"toJSON": "store all of the state", "then": "end a `babysitter` process"}
_BABYSITTER_PREFIXES = ("__", "MAX_ITERATIONS")


def evaluated_sites(spec: LoopSpec, compiler: Compiler) -> Iterator[Site]:
    """Every condition and template, and the mapping bodies that this compiler takes for templates."""
    for site in sites(spec):
        yield site
        is_request = compiler.fills_mappings and site.place == "url"
        if is_request and site.step and (body := mapping_body(site.step, site.path[:-2], site.aliases)):
            with suppress(ExpressionError):  # it would not compile, and so reads nothing
                parse_template(body.text)
                yield body


def sees_inside(name: tuple[str, ...]) -> bool:
    """Loopy checks no name in a hook or a mapping body. These show the loop where no proof follows."""
    return name == ("state",) or name[0] in _COMPILED_NAMES or name[0].startswith(_BABYSITTER_PREFIXES)


class Escape(Struct, frozen=True):
    """Text that a compiler copies as it stands, and that means something else where it lands."""

    path: Path
    text: str
    consequence: str


def breaks_line(text: str) -> bool:
    return any(each in text for each in "\n\r\x85\u2028\u2029")


def escapes(spec: LoopSpec, target: str) -> Iterator[Escape]:
    # On any target, since `--target all` puts a babysitter folder beside it and no honest exit has these.
    if "\u2028" in (until := spec.terminate.until) or "\u2029" in until:
        consequence = (
            "holds a line separator: the babysitter compiler would run what follows it as JavaScript"
        )
        yield Escape(UNTIL_PATH, until, consequence)
    if breaks_line(cron := spec.schedule.cron or ""):
        yield Escape(("schedule", "cron"), cron, "holds a line break, which splits the compiled crontab line")
    for each in () if _CALLED_NAMES.keys().isdisjoint(spec.state.vars) else writers(spec):
        if each.how == "save" and (purpose := _CALLED_NAMES.get(each.variable)):
            consequence = f"can save a function, which JavaScript would call to {purpose}"
            yield Escape(each.path, str(each.value), consequence)
    if COMPILERS[target].is_prose or (target == "standalone" and "skill" in spec.target.emit):
        for path, text in _copied_into_skill(spec, COMPILERS[target]):
            if breaks_line(text.rstrip()):
                yield Escape(
                    path, text, "holds a line break: what follows becomes a line of the compiled skill"
                )
            elif "!`" in text:
                yield Escape(
                    path, text, "holds !`…`, which runs as a command when the compiled skill is loaded"
                )
    if target in ("babysitter", "n8n"):
        yield from _taken_names(spec, target)


def _copied_into_skill(spec: LoopSpec, compiler: Compiler) -> Iterator[tuple[Path, str]]:
    """The text that no gate reads. A line break between the terms of a condition can add no words."""
    yield ("meta", "name"), spec.meta.name or ""
    yield ("meta", "description"), spec.meta.description or ""
    if compiler.is_prose:
        yield from ((each.path, str(each.value)) for each in writers(spec) if each.how == "save")
        yield from ((("inputs", name, "type"), given.type) for name, given in spec.inputs.items())
        for name, variable in spec.state.vars.items():
            if isinstance(variable.init, str | list | dict):
                yield ("state", "vars", name, "init"), json.encode(variable.init).decode()
        conditions = [site for site in sites(spec) if site.place in CONDITION_PLACES]
    else:
        conditions = [Site(spec.terminate.until, "until", UNTIL_PATH)]
    for site in conditions:
        for node in nodes(parse_condition(site.text)):
            if isinstance(node, Constant) and isinstance(node.value, str) and node.value in site.text:
                yield site.path, f"'{node.value}'"


def _taken_names(spec: LoopSpec, target: str) -> Iterator[Escape]:
    for placed in steps(spec):
        step = placed.step
        if target == "n8n" and step.id in ("Start", "Schedule", "trigger", "exit"):
            yield Escape(
                (*placed.path, "id"), step.id, "names a node of the n8n workflow, and takes its links"
            )
        elif (
            target == "babysitter"
            and isinstance(step, ReduceStep)
            and step.alias.startswith(_BABYSITTER_PREFIXES)
        ):
            yield Escape((*placed.path, "as"), step.alias, "can hide a name in the compiled process")
