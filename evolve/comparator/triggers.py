"""When a loop is started, and how often that is."""

from msgspec import Struct
from msgspec.structs import replace

from evolve.spec.cadence import DEFAULT_CRON, host_cron
from evolve.spec.cron import Cron, parse_cron
from evolve.spec.model import LoopSpec, SleepStep
from evolve.spec.paths import Path
from evolve.spec.walks import steps

YEAR_MS = 365 * 86_400_000
_MONTH_DAYS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_MODE = ("schedule", "mode")


class Trigger(Struct, frozen=True):
    mode: str
    cron: str | None
    """What Loopy's compiler writes for a host. None for a manual loop."""
    path: Path
    """What sets the pace."""

    @property
    def text(self) -> str:
        """Equal only where both a host's trigger and Loopy's own scheduler can stay as they are."""
        return f"{self.mode} {self.cron}" if self.cron else self.mode

    def firings(self, leap_year: bool) -> float:
        """In a year, as the schedule is written."""
        return _firings(parse_cron(self.cron), leap_year) if self.cron else 0

    def host_firings(self, leap_year: bool) -> float:
        """No host takes a field for seconds, so the timers of such a schedule get Loopy's placeholder."""
        return _firings(parse_cron(DEFAULT_CRON), leap_year) if self.has_seconds else self.firings(leap_year)

    def operator_firings(self, leap_year: bool) -> float:
        """Loopy's own scheduler reads `*/n` in either day field as `*`."""
        if self.mode != "cron" or not self.cron:
            return 0
        *times, day, month, weekday = self.cron.split()
        if day.startswith("*/"):
            day, weekday = "*", "*" if weekday.startswith("*/") else weekday
        elif weekday.startswith("*/"):
            weekday = "*"
        return replace(self, cron=" ".join((*times, day, month, weekday))).firings(leap_year)

    @property
    def has_seconds(self) -> bool:
        return self.cron is not None and len(self.cron.split()) == 6


def trigger_of(spec: LoopSpec) -> Trigger:
    mode, cron = spec.schedule.mode, host_cron(spec)
    if cron is None or spec.schedule.cron:
        return Trigger(mode, cron, ("schedule", "cron") if cron else _MODE)
    sleeps = (each for each in steps(spec) if isinstance(each.step, SleepStep) and each.step.duration)
    return Trigger(mode, cron, next(((*each.path, "for") for each in sleeps), _MODE))


def _firings(cron: Cron, leap_year: bool) -> float:
    """Averaged over the seven weekdays that a year may start on, over which each date falls on each once."""
    lengths = [_MONTH_DAYS[month - 1] - (month == 2 and not leap_year) for month in cron.months]
    named = sum(day <= length for length in lengths for day in cron.days)
    days = named * len(cron.weekdays)
    if cron.either_day:
        days = named * 7 + (sum(lengths) - named) * len(cron.weekdays)
    return len(cron.seconds) * len(cron.minutes) * len(cron.hours) * days / 7
