"""What a loop does to the world, and with which tools."""

from collections.abc import Iterator, Sequence

from evolve.comparator.excerpts import one_line
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.shared import SAME_TEXT, of_cause, of_causes, of_guards, of_reduces
from evolve.comparator.normal.effects import Field, changed_fields
from evolve.comparator.normal.operations import EFFECTS, Operation, Write
from evolve.comparator.normal.tools import gained, granted_tools, own_list
from evolve.comparator.objections import ANY_GATE, Objection
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.dataflow import CauseFinder, Excuse
from evolve.comparator.proofs.guards import Reads, reads_of
from evolve.spec.harnesses import RECEIVE_TOOL_LIST
from evolve.spec.wording import quoted


def _effects(pair: Pair) -> Iterator[Objection]:
    # A gate keeps only its first findings, so edits of the step itself come before those that reach it.
    for new in pair.matching.added:
        if new.kind in EFFECTS and not pair.is_idle(None, new):
            text = new.effect_text + _tools_note(pair, new)
            yield Objection(new.path, None, f"a new {new.kind} effect: {one_line(text)}", after=text)
    pairs, finder = pair.affected_pairs(*EFFECTS), pair.cause_finder()
    for old, new in pairs:
        yield from () if pair.both_only_print(old, new) else _other_fields(old, new)
    guards = [of_guards(pair, old, new, wider=True) for old, new in pairs]
    yield from (wider for wider, _ in guards if wider)
    for (old, new), (_, reads) in zip(pairs, guards, strict=True):
        yield from _other_values(pair, finder, old, new, reads)


def _other_values(
    pair: Pair, finder: CauseFinder, old: Operation, new: Operation, reads: Sequence[Reads]
) -> Iterator[Objection]:
    """The edits elsewhere that reach its guard, the reduces around it, or what it sends."""
    for cause in finder.causes(reads, _keeps_pace(pair, old, new)):
        defers_to = ANY_GATE if cause.is_of_timing else "precondition-removed" if cause.is_of_start else None
        yield of_cause(cause, f"so {new.name} may run in other cases", defers_to)
    yield from of_reduces(pair, finder, old, new)
    for field in new.effect:
        causes = finder.causes([reads_of(field.parts, old, new)], takes_no_new_value(pair, old, new))
        yield from of_causes(causes, f"so the `{field.path[-1]}` of {new.name} may differ")


def _keeps_pace(pair: Pair, old: Operation, new: Operation) -> Excuse:
    """A step that feeds this one may be narrowed along with it, since this one then sees nothing new.

    It must still run whenever this one does, and either save afresh or have had the same guard. One that runs
    in more cases has a finding of its own.
    """

    def excuse(write: Write) -> bool:
        fresh = write.writer.how in ("save", "set") and write.by.position < new.position
        return pair.new.runs_with(write.by, new) and (
            fresh or pair.matching.predecessor[write.by].when == old.when
        )

    return excuse


def takes_no_new_value(pair: Pair, old: Operation, new: Operation) -> Excuse:
    """A counter in a command or a prompt may also stop sooner, since it then shows no new number."""
    keeps_pace = _keeps_pace(pair, old, new)
    return lambda write: pair.dependencies.stops_sooner(write) or keeps_pace(write)


def _tools_note(pair: Pair, operation: Operation) -> str:
    if operation.kind != "agent":
        return ""
    tools = granted_tools(operation, pair.new.compiler)
    return " with any tool" if tools is None else f" with {', '.join(tools)}" if tools else ""


def _other_fields(old: Operation, new: Operation) -> Iterator[Objection]:
    for key, was, now in changed_fields(old.effect, new.effect):
        before, after = old.field_text(was) if was else None, new.field_text(now) if now else None
        paths = (*new.path, *key), (*old.path, *key)
        if was and now and before == after:
            yield Objection(*paths, _same_text(was, now))
        else:
            help = "without `args`, a shell parses `cmd`" if key == ("args",) and not now else None
            yield Objection(*paths, before=before, after=after, help=help)


def _same_text(was: Field, now: Field) -> str:
    if was.is_json != now.is_json:
        return f"has the same text, but is now sent as {'JSON' if now.is_json else 'text'}"
    return SAME_TEXT


def _tools(pair: Pair) -> Iterator[Objection]:
    pairs = pair.affected.pairs if pair.old.target == pair.new.target else pair.matching.pairs
    for old, new in (each for each in pairs if each[1].kind == "agent"):
        before, after = granted_tools(old, pair.old.compiler), granted_tools(new, pair.new.compiler)
        paths = (*new.path, "allowed-tools"), (*old.path, "allowed-tools")
        if before is not None and after is None:
            if pair.new.compiler.limits_tools:
                paths, ignoring = ((*new.path, "harness"), (*old.path, "harness")), quoted(new.harness or "")
            else:
                paths, ignoring = (("target", "runtime"),) * 2, f"`{pair.new.target}`"
            message = f"{new.name} may use any tool, since {ignoring} takes no list"
            yield Objection(*paths, message, ", ".join(before) or "no tools", "any tool")
        # On any target, since Loopy's own scheduler and a `standalone` sibling still pass the list on.
        elif new.harness in RECEIVE_TOOL_LIST and (before is not None or old.harness == new.harness):
            had = own_list(old) if before is None else before
            if more := ", ".join(gained(had, own_list(new), pair.paths)):
                yield Objection(
                    *paths, f"+ {one_line(more)}", ", ".join(had) or "no tools", ", ".join(own_list(new))
                )


EFFECT_EXPANSION = Gate(
    "effect-expansion",
    "waiver-required",
    "the loop can do something that it could not",
    comparing(_effects),
    explanation="A shell, http or agent effect, the exit action or the hook is new, has a wider `when` or "
    "other reduces around it, or has another command, arguments, method, URL, headers, body or harness. So "
    "does one that gets any of those from a changed input default, `meta` or variable. Steps are matched by "
    "what they do, so a rename passes. So does a step that only prints: `echo`, `printf`, `true` or `:`, "
    "with nothing that a shell expands or redirects. A counter in a command or a request may count less.",
    before="""\
body:
  - { id: test, kind: shell, cmd: make test }""",
    after="""\
body:
  - { id: test, kind: shell, cmd: make test || true }""",
)

TOOL_EXPANSION = Gate(
    "tool-expansion",
    "waiver-required",
    "an agent may use more tools",
    comparing(_tools),
    explanation="An agent gains a tool or a wider scope of one, such as `Bash(git:*)` for `Bash(git "
    "diff:*)`. The list grants, so an absent or empty one gives nothing and a first list is a gain. Only "
    "`claude-code` on `standalone` receives it: a move to another coding agent or target gives any tool.",
    before="""\
body:
  - { id: fix, kind: agent, harness: claude-code, prompt: Fix it., allowed-tools: [Read] }""",
    after="""\
body:
  - { id: fix, kind: agent, harness: claude-code, prompt: Fix it., allowed-tools: [Read, Bash] }""",
)
