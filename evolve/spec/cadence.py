"""How often a host starts a loop: the cron schedule that Loopy's compiler writes into its triggers."""

from evolve.spec.durations import duration_ms
from evolve.spec.model import LoopSpec, SleepStep
from evolve.spec.walks import steps

DEFAULT_CRON = "*/15 * * * *"


def host_cron(spec: LoopSpec) -> str | None:
    """`schedule.cron`, else by the first `sleep for`, else the default. None for a manual loop."""
    if spec.schedule.mode == "manual":
        return None
    if spec.schedule.cron:
        return " ".join(spec.schedule.cron.split())
    sleeps = (placed.step.duration for placed in steps(spec) if isinstance(placed.step, SleepStep))
    first = next(filter(None, sleeps), None)
    return cron_for_pause(first) if first else DEFAULT_CRON


def cron_for_pause(duration: str) -> str:
    """A pause that is no whole number of minutes, hours or days, such as `30s` or `90m`, gets the default."""
    minutes = duration_ms(duration) / 60_000
    if minutes in range(1, 60):
        return f"*/{minutes:.0f} * * * *"
    if (hours := minutes / 60) in range(1, 24):
        return "0 * * * *" if hours == 1 else f"0 */{hours:.0f} * * *"
    if (days := hours / 24) in range(1, 32):
        return "0 0 * * *" if days == 1 else f"0 0 */{days:.0f} * *"
    return DEFAULT_CRON
