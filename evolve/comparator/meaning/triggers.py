"""When a host starts a loop, and how often that is."""

from math import inf

from msgspec import Struct

from evolve.comparator.meaning.spelling import milliseconds
from evolve.spec.cron import Cron, parse_cron
from evolve.spec.model import LoopSpec, SleepStep
from evolve.spec.paths import Path
from evolve.spec.walks import steps

_DAY_MS = 86_400_000
_DEFAULT_INTERVAL = "15m"
_MONTH_DAYS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


class Trigger(Struct, frozen=True):
    path: Path
    """What sets the pace."""
    cron: str | None = None
    interval: str | None = None

    @property
    def text(self) -> str:
        """Equal only where the host's trigger can stay."""
        if self.interval:
            return f"every {milliseconds(self.interval) / 1000:.15g}s"
        return f"cron {' '.join(self.cron.split())}" if self.cron else "manual"

    def firings(self, leap_year: bool) -> float:
        """In a year, averaged over the weekdays that it may start on."""
        if self.interval:
            pause = milliseconds(self.interval)
            return (365 + leap_year) * _DAY_MS / pause if pause else inf
        if not self.cron:
            return 0
        cron = parse_cron(self.cron)
        return (
            len(cron.seconds)
            * len(cron.minutes)
            * len(cron.hours)
            * _days_in_seven_years(cron, leap_year)
            / 7
        )


def trigger_of(spec: LoopSpec) -> Trigger:
    if spec.schedule.mode == "manual":
        return Trigger(("schedule", "mode"))
    if spec.schedule.cron:
        return Trigger(("schedule", "cron"), cron=spec.schedule.cron)
    for placed in steps(spec):
        if isinstance(placed.step, SleepStep) and placed.step.duration:
            return Trigger((*placed.path, "for"), interval=placed.step.duration)
    return Trigger(("schedule", "mode"), interval=_DEFAULT_INTERVAL)


def _days_in_seven_years(cron: Cron, leap_year: bool) -> int:
    """Over which each date falls once on each weekday."""
    lengths = [_MONTH_DAYS[month - 1] - (month == 2 and not leap_year) for month in cron.months]
    named = sum(day <= length for length in lengths for day in cron.days)
    if cron.either_day:
        return named * 7 + (sum(lengths) - named) * len(cron.weekdays)
    return named * len(cron.weekdays)
