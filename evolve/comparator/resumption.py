"""What a change would do to a run that began under the base."""

from collections.abc import Iterator

from evolve.comparator.evidence import Finding
from evolve.comparator.normal.effects import changed_fields
from evolve.comparator.normal.operations import Operation
from evolve.comparator.normal.spelling import same_type
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.guards import Breach
from evolve.comparator.proofs.reads import reads
from evolve.spec.expressions.parser import ExpressionError
from evolve.spec.expressions.tree import names_under
from evolve.spec.model import LoopSpec
from evolve.spec.paths import Path
from evolve.spec.walks import sites, writers
from evolve.spec.wording import quoted


def unstored_variables(pair: Pair) -> Iterator[Finding]:
    """A run resumes from its stored state, never from `init`."""
    before, after = pair.base.spec.state.vars, pair.candidate.spec.state.vars
    unstored = {
        name
        for name, each in after.items()
        if name not in before or not same_type(before[name].type, each.type)
    }
    if not unstored:
        return
    for name in dict.fromkeys(_needed_variables(pair.candidate.spec)):
        if name in unstored:
            old, path = before.get(name), ("state", "vars", name)
            stored = f"holds it as {quoted(old.type)}" if old else "does not hold it, and ignores its `init`"
            message = f"the candidate uses {quoted(f'state.{name}')}, but a run that resumes {stored}"
            yield pair.finding(
                path, path if old else None, message, before=old.type if old else None, after=after[name].type
            )


def _needed_variables(spec: LoopSpec) -> Iterator[str]:
    yield from (writer.variable for writer in writers(spec) if writer.how in ("incr", "append"))
    for site in sites(spec):
        try:
            yield from names_under("state", *site.parts)
        except ExpressionError:  # a hook that does not parse may read anything
            yield from spec.state.vars


def replay_differences(pair: Pair) -> Iterator[Finding]:
    """A run replays its iteration by position, so it reaches nothing after the first effect that differs."""
    olds, news = (
        [each for each in side.outline.operations if each.role == "body" and each.kind != "reduce"]
        for side in (pair.base, pair.candidate)
    )
    for old, new in zip(olds, news, strict=False):
        if difference := _difference(pair, old, new):
            key, change = difference
            yield pair.finding(
                (*new.path, *key), (*old.path, *key), f"a run that replays {old.name} {change}"
            )
            return
    if len(olds) > len(news):
        yield pair.finding(None, olds[len(news)].path, "a run that replays this effect finds it gone")
    elif olds and len(olds) < len(news):
        # Effects added at the end come after all that a run has recorded, unless they are inside its reduce.
        extra = news[len(olds)]
        if extra.parent and not set(extra.lineage()).isdisjoint(news[len(olds) - 1].lineage()):
            yield pair.finding(
                extra.path, None, "a run that replays this reduce meets an effect that it never had"
            )


def _difference(pair: Pair, old: Operation, new: Operation) -> tuple[Path, str] | None:
    if old.kind != new.kind or (old.effect != new.effect and pair.matching.successor.get(old) is not new):
        return (), f"meets {new.name} in its place"
    if old.effect != new.effect:
        key, _, _ = changed_fields(old.effect, new.effect)[0]
        return key, f"meets another `{key[-1]}`"
    if old.kind == "agent" and old.words != new.words:
        return ("prompt",), "meets another prompt"
    if old.kind == "agent" and old.settings != new.settings:
        return ("allowed-tools",), "meets another tool list"
    if (places := pair.guards.reduced(old, new)) is None:
        return (), "meets it inside other reduces"
    for wider in (True, False):
        if isinstance(found := pair.guards.compare(old, new, wider=wider), Breach):
            return ("when",), "may find that other steps run"
        places += found
    places.append(
        reads((*new.effect_parts, *(new.words if new.kind == "agent" else ())), old.clock, new.clock)
    )
    causes = pair.drift.causes(places)
    return ((), f"may see other values, since {causes[0].message}") if causes else None
