"""Medians, and the tables that show them."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median
from time import perf_counter

Job = Callable[[], Callable[[], object]]
"""Prepares one sample, untimed, and returns the part to time."""

SECONDS_PER_ROW = 8
FEWEST_SAMPLES = 3


class Timer:
    def __init__(self, runs: int) -> None:
        self.runs = runs

    def medians(self, jobs: Sequence[Job], *, times: int = 1) -> list[float]:
        """In milliseconds, after a round to warm up. Jobs take turns, so a busy moment slows them alike."""
        samples: list[list[float]] = [[] for _ in jobs]
        deadline = perf_counter() + SECONDS_PER_ROW
        for round_number in range(1 + self.runs * times):
            if round_number > FEWEST_SAMPLES and perf_counter() > deadline:
                break
            for job, taken in zip(jobs, samples, strict=True):
                timed = job()
                start = perf_counter()
                timed()
                taken.append((perf_counter() - start) * 1000)
        return [median(taken[1:]) for taken in samples]


def just(action: Callable[..., object], *arguments: object) -> Job:
    """A job with nothing to prepare."""
    return lambda: lambda: action(*arguments)


def ms(milliseconds: float) -> str:
    return f"{milliseconds:.1f} ms" if milliseconds < 20 else f"{milliseconds:,.0f} ms"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
