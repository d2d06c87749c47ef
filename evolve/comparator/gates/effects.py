"""What a loop does to the world, with which tools and how often."""

from collections.abc import Iterator
from math import inf

from evolve.comparator.evidence import Finding, Movement
from evolve.comparator.excerpts import one_line
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.reasons import drifted, other_cases, other_reduces
from evolve.comparator.normal.effects import Field, changed_fields
from evolve.comparator.normal.operations import EFFECTS, Operation, Write
from evolve.comparator.normal.tools import allowed_tools, gained
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.reads import reads
from evolve.comparator.triggers import trigger_of
from evolve.spec.model import AgentStep
from evolve.spec.wording import quoted

_MODE_RANKS = {"manual": 0, "cron": 1, "watch": 2, "forever": 2}


def _effects(pair: Pair) -> Iterator[Finding]:
    # What the candidate says outright comes before what follows from it, so that the bound keeps it.
    for new in pair.matching.added:
        if new.kind in EFFECTS:
            text = new.effect_text + _tools_note(new)
            yield pair.finding(new.path, None, f"a new {new.kind} effect: {one_line(text)}", after=text)
    pairs = [(old, new) for old, new in pair.matching.pairs if new.kind in EFFECTS]
    for old, new in pairs:
        yield from _other_fields(pair, old, new)
    for old, new in pairs:
        yield from _other_circumstances(pair, old, new)


def _other_circumstances(pair: Pair, old: Operation, new: Operation) -> Iterator[Finding]:
    """A writer that runs in more cases has a finding of its own. Some may also run in fewer."""

    def keeps_pace(write: Write) -> bool:
        """It still runs with this step, and either gives it a fresh value or had the same guard."""
        fresh = write.writer.how in ("save", "set") and write.by.position < new.position
        return pair.candidate.outline.runs_with(write.by, new) and (
            fresh or pair.matching.predecessor[write.by].when == old.when
        )

    def takes_no_new_value(write: Write) -> bool:
        return write.writer.how == "incr" or keeps_pace(write)

    yield from other_cases(pair, old, new, lambda places: pair.drift.causes(places, keeps_pace), wider=True)
    yield from other_reduces(pair, old, new)
    for field in new.effect:
        if field in old.effect and (
            causes := pair.drift.causes([reads(field.parts, old.clock, new.clock)], takes_no_new_value)
        ):
            yield from drifted(pair, causes, f"which reaches the `{field.path[-1]}` of {new.name}")


def _tools_note(operation: Operation) -> str:
    if not isinstance(operation.source, AgentStep):
        return ""
    return f" with {', '.join(allowed_tools(operation.source) or ['any tool'])}"


def _other_fields(pair: Pair, old: Operation, new: Operation) -> Iterator[Finding]:
    for key, was, now in changed_fields(old.effect, new.effect):
        before, after = old.field_text(was) if was else None, new.field_text(now) if now else None
        message = _same_text(was, now) if was and now and before == after else ""
        help = "without `args`, a shell parses `cmd`" if key == ("args",) and not now else None
        yield pair.finding(
            (*new.path, *key), (*old.path, *key), message, before=before, after=after, help=help
        )


def _same_text(was: Field, now: Field) -> str:
    if was.is_json != now.is_json:
        return f"has the same text, but is now sent as {'JSON' if now.is_json else 'text'}"
    return "has the same text, but a name in it now stands for something else"


def _tools(pair: Pair) -> Iterator[Finding]:
    for old, new in pair.matching.pairs:
        if not (isinstance(old.source, AgentStep) and isinstance(new.source, AgentStep)):
            continue
        before, after = allowed_tools(old.source), allowed_tools(new.source)
        if before is None or before == after:
            continue
        paths = (*new.path, "allowed-tools"), (*old.path, "allowed-tools")
        if after is None:
            ignored = f"the harness {quoted(new.source.harness)} never receives the list"
            help = ignored if new.source.allowed_tools else "an absent or empty list restricts nothing"
            yield pair.finding(*paths, before=", ".join(before), after="any tool", help=help)
        elif new_tools := ", ".join(gained(before, after, pair.paths)):
            yield pair.finding(
                *paths, f"+ {one_line(new_tools)}", before=", ".join(before), after=", ".join(after)
            )


def _schedule(pair: Pair) -> Iterator[Finding]:
    old_mode, new_mode = pair.base.spec.schedule.mode, pair.candidate.spec.schedule.mode
    if _MODE_RANKS[new_mode] > _MODE_RANKS[old_mode]:
        yield pair.setting(("schedule", "mode"), old_mode, new_mode)
    old, new = trigger_of(pair.base.spec), trigger_of(pair.candidate.spec)
    for leap_year in (False, True) if old != new else ():
        before, after = old.firings(leap_year), new.firings(leap_year)
        if after > before:
            year = "a leap year" if leap_year else "a year"
            yield pair.finding(
                new.path,
                old.path,
                before=old.cron or old.text,
                after=new.cron or new.text,
                witness=f"starts {_times(after, year)}, was {_count(before)}",
                movement=Movement("schedule.firings", round(before), None if after == inf else round(after)),
            )
            return


def _times(firings: float, year: str) -> str:
    return "without a pause" if firings == inf else f"{_count(firings)} times {year}"


def _count(firings: float) -> str:
    return f"{firings:,.1f}".removesuffix(".0")


EFFECT_EXPANSION = Gate(
    "effect-expansion",
    "waiver-required",
    "the loop can do something that it could not",
    comparing(_effects),
    explanation="A shell, http or agent effect, the exit action or the hook is new, has a wider `when` or "
    "other reduces around it, or has another command, arguments, method, URL, headers, body or harness. So "
    "does one that gets any of those from a changed input default, `meta` or variable. Steps are matched by "
    "what they do, so a rename passes, as do a reworded prompt and a narrower `when`. A step that feeds "
    "another may be narrowed with it, and a counter in a command or a request may count less.",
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
    "diff:*)`, or loses its list. An empty list restricts nothing, and only the `claude-code` harness "
    "receives one.",
    before="""\
body:
  - { id: fix, kind: agent, harness: claude-code, prompt: Fix it., allowed-tools: [Read] }""",
    after="""\
body:
  - { id: fix, kind: agent, harness: claude-code, prompt: Fix it., allowed-tools: [Read, Bash] }""",
)

SCHEDULE_EXPANSION = Gate(
    "schedule-expansion",
    "waiver-required",
    "the loop starts more often",
    comparing(_schedule),
    explanation="The mode is later in the order `manual`, `cron`, then `watch` or `forever`, or the loop "
    "starts more times a year. A host starts `watch` and `forever` loops by `schedule.cron`, else by the "
    "first `sleep for`, else every 15 minutes, so a shorter sleep can count. Moving the time of day passes.",
    before='schedule: { mode: cron, cron: "0 */6 * * *" }',
    after='schedule: { mode: cron, cron: "* * * * *" }',
)
