"""Sets the edits beside the gates' objections, and raises `unproven-change` for what is left."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from evolve.comparator.accounts import settings, steps, values
from evolve.comparator.accounts.rule import Reason, unproven
from evolve.comparator.diff.edits import AccountedEdit, Edit, plain
from evolve.comparator.diff.fields import CONDITIONS
from evolve.comparator.diff.steps import edits_of
from evolve.comparator.evidence import Finding
from evolve.comparator.gates.oversight import APPROVAL_REMOVED
from evolve.comparator.gates.unproven import UNPROVEN_CHANGE
from evolve.comparator.normal.compilers import sees_inside
from evolve.comparator.normal.spelling import json_text
from evolve.comparator.objections import ANY_GATE, Objection
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.enums import RenamedMembers
from evolve.comparator.recording import Raised
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED, Value
from evolve.spec.walks import sites
from evolve.spec.wording import quoted

RULES = settings.RULES | values.RULES | steps.RULES
_NO_PROOF = unproven("no rule shows this change to be safe")


def settle(pair: Pair, raised: Raised) -> tuple[Raised, list[AccountedEdit]]:
    edits = list(edits_of(pair))
    index = _Index(pair, edits)
    kept, named_by = _without_repeats(raised, index)
    unfollowed = _unfollowed_read(pair)
    accounted = []
    for edit in edits:
        if gates := named_by.get(index.renamings.get(edit, edit)):
            accounted.append(
                AccountedEdit(edit, "gated", gates=tuple(gate for gate in raised if gate in gates))
            )
        elif (reason := unfollowed or _reason(pair, edit)).account != "gated":
            accounted.append(AccountedEdit(edit, reason.account, reason.why))
        else:
            accounted.append(AccountedEdit(edit, "gated", gates=(UNPROVEN_CHANGE.id,)))
            texts = _text(edit.before), _text(edit.after)
            objection = Objection(edit.path, edit.base_path, reason.why, *texts, help=reason.help)
            kept.setdefault(UNPROVEN_CHANGE.id, []).append(objection)
    return kept, accounted


def _reason(pair: Pair, edit: Edit) -> Reason:
    rule = RULES.get(edit.key)
    return (rule and rule(pair, edit)) or _NO_PROOF


def _unfollowed_read(pair: Pair) -> Reason | None:
    """No rule's proof holds while something reads the loop by a way that they do not know."""
    for name, readers in pair.new_influence.readers.items():
        if sees_inside(name):
            why = f"{readers[0].name} reads {quoted(name[0])}, through which any change may reach it"
            return unproven(why, "read each value by its own name there, as in `state.<name>`")
    return None


def _without_repeats(raised: Raised, index: "_Index") -> tuple[Raised, dict[Edit, tuple[str, ...]]]:
    """Drops each gate whose objections all defer to gates that name the same edits: one cause, one waiver."""
    named_by: dict[Edit, tuple[str, ...]] = defaultdict(tuple)

    def is_said(found: Objection | Finding) -> bool:
        if not isinstance(found, Objection) or not found.defers_to or not (edits := index.named(found)):
            return False
        return all(
            named_by[each] if found.defers_to == ANY_GATE else found.defers_to in named_by[each]
            for each in edits
        )

    def named_first_by(found: Objection | Finding) -> str | None:
        """For an objection to nothing but new names in an enum, the gate that already names those."""
        edits = index.named(found) if isinstance(found, Objection) else set()
        if len(edits) == 1 and (edit := edits.pop()) in index.renamings:
            return next(iter(named_by[edit]), None)
        return None

    def deference(gate: str) -> int:
        """A gate that defers to none is settled first, and one that defers to all last."""
        levels = {None: 0, ANY_GATE: 2}
        return min(levels.get(getattr(each, "defers_to", None), 1) for each in raised[gate])

    kept: Raised = {}
    for gate in sorted(raised, key=deference):
        unsaid = [(found, named_first_by(found)) for found in raised[gate] if not is_said(found)]
        # One waiver covers the new names, and shows each harm. A skipped question keeps a gate of its own.
        if all(other for _, other in unsaid) and gate != APPROVAL_REMOVED.id:
            for found, other in unsaid:
                kept[str(other)].append(found)
        elif unsaid:
            kept[gate] = list(raised[gate])
            for found in (each for each in raised[gate] if isinstance(each, Objection)):
                for edit in index.named(found):
                    named_by[edit] += (gate,) * (gate not in named_by[edit])
    return kept, named_by


class _Index:
    """The edits by their places in the candidate and in the base."""

    def __init__(self, pair: Pair, edits: Sequence[Edit]) -> None:
        self.renamings: dict[Edit, Edit] = {}
        """The edits that together give members of one enum other names. The first stands for them all."""
        for members in pair.renamed_members:
            together = [each for each in edits if _renames(members, each)]
            self.renamings |= dict.fromkeys(together, together[0])
        self._edits: dict[bool, dict[Path, list[Edit]]] = {True: {}, False: {}}
        """By whether the path is the candidate's."""
        for edit in (each for each in edits if each.kind != "renamed" or each.key != "state.vars.*"):
            for in_candidate, path in _places(pair, edit):
                self._edits[in_candidate].setdefault(path, []).append(self.renamings.get(edit, edit))

    def named(self, objection: Objection) -> set[Edit]:
        """The edits at its paths or around them. One to a step's field does not name the step's move."""
        found = set()
        places = [(True, path) for path in (objection.path or (), *objection.also)]
        for in_candidate, path in (*places, (False, objection.base_path or ())):
            for end in range(1, len(path) + 1):
                for edit in self._edits[in_candidate].get(path[:end], ()):
                    if end == len(path) or not (edit.old and edit.new and edit.key == "step"):
                        found.add(edit)
        return found


def _renames(members: RenamedMembers, edit: Edit) -> bool:
    path = edit.path or ()
    if edit.key in CONDITIONS:
        return members.explains(edit.before, edit.after, is_condition=True)
    if path[-2:] in (("set", members.variable), (members.variable, "init")):
        return members.explains(edit.before, edit.after, is_condition=False)
    return path == ("state", "vars", members.variable, "type")


def _places(pair: Pair, edit: Edit) -> Iterator[tuple[bool, Path]]:
    for in_candidate, path in ((True, edit.path), (False, edit.base_path)):
        if path and edit.kind == "renamed":
            yield in_candidate, (*path, "id") if edit.key == "step.id" else path
        elif path:
            # The gates take a request's headers as one field.
            yield in_candidate, path[:-1] if edit.key == "step.request.headers.*" else path
    if edit.key.startswith("meta."):
        # The gates see its value in place of its name, and so object where it is read.
        name = tuple(edit.key.split("."))
        for site in sites(pair.candidate.spec):
            if "meta" in site.text and any(each.names[:2] == name for each in site.references):
                yield True, site.path[:-1] if site.place in ("argument", "header") else site.path


def _text(value: Value) -> str | None:
    return None if value is UNDEFINED else value if isinstance(value, str) else json_text(plain(value))
