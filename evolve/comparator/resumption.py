"""What a change would do to a run that began under the base, and its undoing to one that began after it."""

from collections.abc import Hashable, Iterator, Mapping, Set
from functools import cached_property

from evolve.comparator.normal.operations import Operation
from evolve.comparator.normal.outline import Outline
from evolve.comparator.normal.spelling import same_type
from evolve.comparator.objections import Objection
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.dataflow import CauseFinder
from evolve.comparator.proofs.guards import GuardGap, reads_of
from evolve.comparator.runs import ResumeRisk
from evolve.comparator.specfile import ValidSpec
from evolve.spec.expressions.tree import names_under
from evolve.spec.model import AgentStep, HttpStep, LoopSpec, ShellStep
from evolve.spec.paths import Path
from evolve.spec.walks import sites, writers
from evolve.spec.wording import quoted


class Resumption:
    def __init__(self, pair: Pair) -> None:
        self._pair = pair

    @property
    def risk(self) -> ResumeRisk:
        return ResumeRisk(bool(self.to_stored_state), self.to_replay is not None)

    @property
    def undo_risk(self) -> ResumeRisk:
        pair, (olds, news) = self._pair, self._journaled
        named_back = {new: old for old, new in pair.old.speller.renamed.items()}
        unstored = any(_unstored(pair.candidate.spec, pair.base.spec, named_back))
        return ResumeRisk(unstored, bool(self._first_difference or _other_end(news, olds)))

    @cached_property
    def to_stored_state(self) -> list[Objection]:
        pair = self._pair
        stored, renamed = pair.base.spec, pair.old.speller.renamed
        return list(_unstored(stored, pair.candidate.spec, renamed, maybe_missing=_unused(stored)))

    @property
    def to_replay(self) -> Objection | None:
        return self._first_difference or _other_end(*self._journaled)

    @cached_property
    def _journaled(self) -> tuple[list[Operation], list[Operation]]:
        olds, news = (
            [each for each in side.operations if each.role == "body" and each.kind != "reduce"]
            for side in (self._pair.old, self._pair.new)
        )
        return olds, news

    @cached_property
    def _first_difference(self) -> Objection | None:
        """A run replays its iteration by position, so it gets no further than the first that differs."""
        pair = self._pair
        affected, finder = dict(pair.affected.pairs), pair.cause_finder()
        for old, new in zip(*self._journaled, strict=False):
            is_partner = pair.matching.successor.get(old) is new
            difference = _other_identity(pair, old, new, is_partner)
            if not difference and (old in affected or not is_partner):
                difference = _other_circumstances(pair, finder, old, new)
            if difference:
                key, change = difference
                return Objection(
                    (*new.path, *key), (*old.path, *key), f"a run that replays {old.name} {change}"
                )
        return None


def _unused(spec: LoopSpec) -> set[str]:
    """A run can be older than the installed spec, which was let in with these since nothing needed them.

    A saved variable is not among them, as any save can leave it undefined.
    """
    saved = (writer.variable for writer in writers(spec) if writer.how == "save")
    return spec.state.vars.keys() - {*saved, *_needed_variables(spec)}


def _unstored(
    stored: LoopSpec, resuming: LoopSpec, renamed: Mapping[str, str], maybe_missing: Set[str] = frozenset()
) -> Iterator[Objection]:
    """A run resumes from its stored state, never from `init`."""
    before, after = stored.state.vars, resuming.state.vars
    unstored = {
        name
        for name, each in after.items()
        if name not in before or name in renamed or not same_type(before[name].type, each.type)
    }
    for name in dict.fromkeys(_needed_variables(resuming)) if unstored or maybe_missing else ():
        path, variable = ("state", "vars", name), quoted(f"state.{name}")
        if name in unstored:
            old = None if name in renamed else before.get(name)
            if old:
                held = f"holds it as {quoted(old.type)}"
            elif name in before:
                held = "holds another variable under that name"
            else:
                held = "does not hold it, and ignores its `init`"
            message = f"the candidate uses {variable}, but a run that resumes {held}"
            yield Objection(path, path if old else None, message, old.type if old else None, after[name].type)
        elif name in maybe_missing:
            held = "a run that began before it was declared does not hold it"
            yield Objection(path, path, f"the candidate is the first to use {variable}, and {held}")


def _needed_variables(spec: LoopSpec) -> Iterator[str]:
    yield from (writer.variable for writer in writers(spec) if writer.how in ("incr", "append"))
    for site in sites(spec):
        yield from names_under("state", *site.parts) if "state" in site.text else ()


def _other_end(recorded: list[Operation], replaying: list[Operation]) -> Objection | None:
    if len(recorded) > len(replaying):
        return Objection(None, recorded[len(replaying)].path, "a run that replays this effect finds it gone")
    if recorded and len(recorded) < len(replaying):
        # Effects added at the end come after all that a run has recorded, unless they are inside its reduce.
        last, extra = replaying[len(recorded) - 1 : len(recorded) + 1]
        if not set(extra.lineage()).isdisjoint(last.lineage()):
            return Objection(
                extra.path, None, "a run that replays this reduce meets an effect that it never had"
            )
    return None


def _other_identity(pair: Pair, old: Operation, new: Operation, is_partner: bool) -> tuple[Path, str] | None:
    if old.kind != new.kind or (old.effect != new.effect and not is_partner):
        return (), f"meets {new.name} in its place"
    if old.kind != "agent" and old.source == new.source and old.effect == new.effect:
        return None
    before, after = _identity(pair.base, pair.old, old), _identity(pair.candidate, pair.new, new)
    key = next((key for key in after if before[key] != after[key]), None)
    return (key, f"meets another `{key[-1]}`") if key else None


def _identity(side: ValidSpec, outline: Outline, operation: Operation) -> dict[Path, Hashable]:
    """What the runtime compares with its journal: the text as it is sent, where no spelling is forgiven."""
    text = outline.speller.inside(operation.aliases).template
    match operation.source:
        case ShellStep(cmd=cmd, args=args):
            return {("cmd",): text(cmd), ("args",): None if args is None else tuple(map(text, args))}
        case AgentStep(harness=harness, allowed_tools=tools):
            listed = tools or side.states((*operation.path, "allowed-tools"))
            return {("harness",): harness, ("prompt",): operation.words, ("allowed-tools",): listed}
        case HttpStep(request=request, envelope=envelope):
            fields = {field.path: field for field in operation.effect}
            return {
                **{("request", key): fields.get(("request", key)) for key in ("method", "url", "body")},
                ("request", "headers"): frozenset((name, text(v)) for name, v in request.headers.items()),
                ("envelope",): envelope,
            }
    return {}


def _other_circumstances(
    pair: Pair, finder: CauseFinder, old: Operation, new: Operation
) -> tuple[Path, str] | None:
    if (places := pair.guards.reduced(old, new)) is None:
        return (), "meets it inside other reduces"
    for wider in (True, False):
        if isinstance(found := pair.guards.compare(old, new, wider=wider), GuardGap):
            return ("when",), "may find that other steps run"
        places += found
    sent = (*new.effect_parts, *(new.words if new.kind == "agent" else ()))
    causes = finder.causes([*places, reads_of((*sent, new.subject or ""), old, new)])
    # Its state is stored and its inputs are given, so no `init` or `default` reaches it.
    cause = next((each for each in causes if not each.is_of_start), None)
    return ((), f"may see other values, since {cause.message}") if cause else None
