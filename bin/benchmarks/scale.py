"""What history and size cost: the same job in a new store and in a large one."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import psutil

from benchmarks import inputs
from benchmarks.inputs import LOOP
from benchmarks.stores import BUSY, PAGE
from benchmarks.subject import Client, Subject
from benchmarks.targets import after_a_change, api_propose, cli_decide, cli_propose
from benchmarks.timing import Job, Timer, just, ms, table

EVOLUTION = f"/loops/{LOOP}/evolution"
HEADER = ("job", "new store", "large store", "ratio")


def api_decide(client: Client) -> Job:
    def both(candidate: str) -> None:
        client.call(
            f"{EVOLUTION}/candidates/{candidate}/actions", {"action": "activate", "reason": "benchmark"}
        )
        client.call(f"{EVOLUTION}/rollback", {"reason": "benchmark"})

    return lambda: partial(both, client.propose(LOOP, inputs.fresh()))


COMMANDS: dict[str, Callable[[Subject], Job]] = {
    "CLI propose": lambda subject: cli_propose(subject, LOOP, inputs.new_exit),
    "CLI approve, then rollback": lambda subject: cli_decide(subject, LOOP),
    "CLI propose, beside the runs": lambda subject: cli_propose(subject, BUSY, inputs.new_exit),
    "CLI approve, then rollback, beside the runs": lambda subject: cli_decide(subject, BUSY),
    "CLI first page of candidates": lambda subject: just(
        subject.run, "evolve", "list", LOOP, "--limit", PAGE
    ),
    "CLI first page of pending candidates": lambda subject: just(
        subject.run, "evolve", "list", LOOP, "--limit", PAGE, "--status", "candidate"
    ),
    "CLI first page of loops": lambda subject: just(
        subject.run, "list", "--limit", PAGE, "--after", BUSY, "--json"
    ),
    "CLI first page of the log": lambda subject: just(subject.run, "audit", "log", "--loop", LOOP),
}
ROUTES: dict[str, Callable[[Client], Job]] = {
    "API propose": lambda client: api_propose(client, LOOP),
    "API activate, then rollback": api_decide,
    **{
        f"API first page of {name}, after a change": partial(after_a_change, path=f"{path}limit={PAGE}")
        for name, path in {
            "candidates": f"{EVOLUTION}/candidates?",
            "pending candidates": f"{EVOLUTION}/candidates?status=candidate&",
            "superseded candidates": f"{EVOLUTION}/candidates?status=superseded&",
            "the timeline": f"{EVOLUTION}/history?",
            "loops": f"/loops?after={BUSY}&",
        }.items()
    },
}


def compared(name: str, medians: list[float]) -> list[str]:
    return [name, *map(ms, medians), f"{medians[1] / medians[0]:.2f}"]


def report(small: Subject, large: Subject, timer: Timer) -> None:
    def rows() -> Iterator[list[str]]:
        for name, command in COMMANDS.items():
            yield compared(name, timer.medians([command(small), command(large)]))
        with small.serving() as first, large.serving() as second:
            for name, route in ROUTES.items():
                yield compared(name, timer.medians([route(first), route(second)], times=2))

    table(
        "The large store has 100,000 events, 10,000 candidates, 500 loops, and a loop with 10,000 runs.",
        HEADER,
        rows(),
    )
    sizes = [cli_propose(small, LOOP, partial(inputs.with_steps, steps)) for steps in (200, 2000)]
    table(
        "A spec ten times larger.",
        ("job", "200 steps", "2,000 steps", "ratio"),
        [compared("CLI propose", timer.medians(sizes))],
    )
    table(
        "Peak memory, in the large store.",
        ("process", "MB"),
        ([name, f"{mb:.0f}"] for name, mb in _memory(large)),
    )


def _memory(large: Subject) -> Iterator[tuple[str, float]]:
    for steps in (0, 2000, 8500):
        yield (
            f"CLI propose, {steps:,} more steps",
            large.peak_mb("evolve", "propose", LOOP, large.draft(inputs.with_steps(steps))),
        )
    for words in ("list", f"evolve list {LOOP} --json", "audit log --json", "audit verify"):
        yield f"`{words}`", large.peak_mb(*words.split())
    with large.serving() as client:
        for path in (f"{EVOLUTION}/candidates", "/loops", f"/loops/{BUSY}/evolution/outcomes"):
            client.call(path)
        yield (
            "the server, after all candidates, loops and outcomes",
            _peak_mb(json.loads(large.run("status", "--json"))["pid"]),
        )


def _peak_mb(pid: int) -> float:
    """Only Linux keeps the peak; elsewhere this is the present size."""
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 2**10
    return psutil.Process(pid).memory_info().rss / 2**20
