"""Why an edit of an input, a variable or a write is safe."""

from evolve.analysis.conditions.domains import Name, names_in
from evolve.comparator.accounts.rule import Reason, Rule, always, harmless, has_only, same, tighter, unproven
from evolve.comparator.diff.edits import Edit
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.guards import Reads
from evolve.spec.types import parse_type

_WIDER = {"int": ("number", "json"), "enum": ("string", "json")}


def _name(pair: Pair, edit: Edit) -> Name:
    """Of the input or the variable whose declaration has the edit."""
    if edit.key.startswith("inputs"):
        return "inputs", str((edit.path or edit.base_path or ())[1])
    if edit.path:
        return "state", str(edit.path[2])
    return "state", pair.old.speller.variable(str((edit.base_path or ())[2]))


def _steers_nothing(pair: Pair, name: Name) -> Reason | None:
    """A read that only the candidate makes is an edit of its own, and was judged for any value."""
    if not pair.new_influence.steers(name):
        return harmless("nothing steers by it")
    return None if pair.old_influence.steers(name) else harmless("only what is new steers by it")


def _declaration(pair: Pair, edit: Edit) -> Reason | None:
    if edit.kind == "renamed":
        return same("only its name differs")
    if edit.kind == "added" and not has_only(
        edit.after, "type", "required", "default", "init", "description"
    ):
        return None
    return _steers_nothing(pair, _name(pair, edit))


def _type(pair: Pair, edit: Edit) -> Reason:
    old, new, name = parse_type(edit.before), parse_type(edit.after), _name(pair, edit)
    has_more_members = old.name == new.name == "enum" and set(old.members) <= set(new.members)
    if has_more_members or new.name in _WIDER.get(old.name, ("json",)):
        return harmless("a wider type, so that proofs allow for more values")
    if name[0] == "state" and all(write.writer.how != "save" for write in pair.new.writes.get(name[1], ())):
        return harmless("only the spec's own values reach it")
    why = "nothing enforces a type, and later proofs would trust this one"
    return _steers_nothing(pair, name) or unproven(why, "check that every real value is of the new type")


def _init(pair: Pair, edit: Edit) -> Reason | None:
    name = _name(pair, edit)
    if reason := _steers_nothing(pair, name):
        return reason
    olds = ((pair.matching.predecessor.get(new), new) for new in pair.new_influence.readers.get(name, ()))
    places = [Reads((name,), old.clock, new.clock, (old, new)) for old, new in olds if old]
    if name in names_in(pair.new.fingerprint or ""):
        places.append(Reads((name,), pair.old.clock, pair.new.clock))
    is_seen = name in names_in(pair.new.until) or any(pair.origins.sees_start(name, each) for each in places)
    return None if is_seen else same("a step always overwrites it before it is read")


def _default(pair: Pair, edit: Edit) -> Reason | None:
    """The gates compared each condition under both defaults. A read anywhere else has no such proof."""
    name = _name(pair, edit)
    if name in pair.new_influence.read_outside_conditions:
        return _steers_nothing(pair, name)
    return _steers_nothing(pair, name) or tighter("no condition that reads it lets more through")


def _writes(pair: Pair, edit: Edit) -> Reason | None:
    """One `save`, `set` or `append`, or both variables of an `incr`, or all that an envelope reshapes."""
    olds, news = pair.old.writes_at.get(edit.base_path, ()), pair.new.writes_at.get(edit.path, ())
    reason: Reason | None = same("nothing saves its result")
    for write in (*olds, *news):
        if not (reason := _steers_nothing(pair, write.name)) or pair.new_influence.can_crash(write.variable):
            return None
    return reason


RULES: dict[str, Rule] = {
    **dict.fromkeys(("inputs.*", "state.vars.*"), _declaration),
    **dict.fromkeys(("inputs.*.type", "state.vars.*.type"), _type),
    **dict.fromkeys(("step.save.*", "step.envelope", "step.on_done.incr"), _writes),
    **dict.fromkeys(("step.on_done.set.*", "step.on_done.append.*"), _writes),
    "inputs.*.required": always(same("nothing enforces it")),
    "inputs.*.default": _default,
    "state.vars.*.init": _init,
}
