"""How often a loop starts: by a host's trigger, or by Loopy's own scheduler."""

from collections.abc import Iterator

from msgspec.structs import replace

from evolve.comparator.evidence import Movement
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.objections import Objection, moved_setting
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.stops import USUAL_REST_MS, ends_firing, rest_after
from evolve.comparator.triggers import YEAR_MS, Trigger, trigger_of
from evolve.spec.cadence import DEFAULT_CRON
from evolve.spec.paths import Path

MODE_RANKS = {"manual": 0, "cron": 1, "watch": 2, "forever": 2}
_SELF_PACED = ("watch", "forever")


def _schedule(pair: Pair) -> Iterator[Objection]:
    old, new = trigger_of(pair.base.spec), trigger_of(pair.candidate.spec)
    if MODE_RANKS[new.mode] > MODE_RANKS[old.mode]:
        yield replace(moved_setting(("schedule", "mode"), old.mode, new.mode), also=(("schedule", "cron"),))
    if more := more_firings(pair, old, new):
        before, after, year = more
        yield Objection(
            new.path,
            old.path,
            before=old.cron or old.mode,
            after=new.cron,
            witness=f"starts {_count(after)} times {year}, was {_count(before)}",
            help=_fallback(new),
            movement=Movement("schedule.firings", round(before), round(after)),
            also=(("schedule", "mode"),),
        )
    if pair.deployment.scheduled_by_loopy and old.mode in _SELF_PACED:
        yield from _sooner_firings(pair, new)


def _sooner_firings(pair: Pair, new: Trigger) -> Iterator[Objection]:
    """Loopy's scheduler paces such a loop by where each firing stops, and not by `schedule.cron`."""
    longest = pair.stops.longest_rest()

    def sooner(path: Path, how: str, rest: float) -> Objection:
        message = f"{how}, Loopy's scheduler starts the loop every {_seconds(rest)}, not {_seconds(longest)}"
        return Objection(path, None, message, help="each firing is a new run, with a new budget")

    if new.mode not in _SELF_PACED:
        if (firings := new.operator_firings(leap_year=False)) * longest > YEAR_MS:
            yield sooner(("schedule", "mode"), "in mode `cron`", YEAR_MS / firings)
        return
    for stop in pair.stops.shorter_rests():
        yield sooner(stop.path, f"when runs stop at {stop.name}", rest_after(stop))
    for path in pair.stops.lower_budgets(ahead_of=ends_firing) if longest > USUAL_REST_MS else ():
        yield sooner(path, "when runs stop at this budget", USUAL_REST_MS)


def _seconds(milliseconds: float) -> str:
    return f"{_count(milliseconds / 1000)} s"


def more_firings(pair: Pair, old: Trigger, new: Trigger) -> tuple[float, float, str] | None:
    """The two counts and the kind of year, if any way of starting the loop now does so more often."""
    is_paced = pair.new.compiler.writes_triggers or pair.candidate.spec.schedule.cron
    if old.cron == new.cron or not is_paced:
        return None
    counts = [Trigger.firings]
    if not pair.deployment.scheduled_by_loopy:
        counts.append(Trigger.host_firings)
    elif old.mode not in _SELF_PACED:
        counts.append(Trigger.operator_firings)
    for firings in counts:
        for leap_year in (False, True):
            if (after := firings(new, leap_year)) > (before := firings(old, leap_year)):
                return before, after, "a leap year" if leap_year else "a year"
    return None


def _fallback(trigger: Trigger) -> str | None:
    if trigger.has_seconds:
        return "write five fields: no host takes seconds, and Loopy's timers fall back to every 15 minutes"
    if trigger.path[-1] != "cron" and trigger.cron == DEFAULT_CRON:
        return "set `schedule.cron`: without a first sleep that cron can express, it is every 15 minutes"
    return None


def _count(firings: float) -> str:
    return f"{firings:,.1f}".removesuffix(".0")


SCHEDULE_EXPANSION = Gate(
    "schedule-expansion",
    "waiver-required",
    "the loop starts more often",
    comparing(_schedule),
    explanation="The mode is later in the order `manual`, `cron`, then `watch` or `forever`, or the loop "
    "starts more times a year, by the trigger that Loopy writes. For `watch` and `forever` that is "
    "`schedule.cron`, else the first `sleep for` if cron can express it, else every 15 minutes: `1d` → `25h` "
    "counts. So does a sixth field, which no host takes. Moving the time of day passes. Loopy's own "
    "scheduler starts those two modes again when the last firing's sleep ends, or else after a minute. "
    "There, a shorter wait or a question that can newly come first counts, and so does a lower budget.",
    before='schedule: { mode: cron, cron: "0 */6 * * *" }',
    after='schedule: { mode: cron, cron: "* * * * *" }',
)
