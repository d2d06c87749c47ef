"""The jobs that Loopy's own operator also does, against its figures and our targets."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks import inputs
from benchmarks.inputs import LOOP, RECIPE, RECIPE_SPEC, SPEC
from benchmarks.subject import WHY, Client, Subject
from benchmarks.timing import Job, Timer, just, ms, table

REFERENCE_START_MS = 8.8
"""A bare Python start on the machine where Loopy's operator 0.7.1 was timed."""

Setup = Callable[[Subject, ExitStack], Job]


def cli_propose(subject: Subject, loop: str, spec: Callable[[], str]) -> Job:
    return lambda: partial(subject.run, "evolve", "propose", loop, subject.draft(spec()))


def cli_decide(subject: Subject, loop: str) -> Job:
    def both(candidate: str) -> None:
        subject.run("evolve", "approve", loop, candidate, *WHY)
        subject.run("evolve", "rollback", loop, *WHY)

    return lambda: partial(both, subject.propose(loop, inputs.fresh()))


def api_propose(client: Client, loop: str) -> Job:
    return lambda: partial(client.call, f"/loops/{loop}/evolution/candidates", {"yaml": inputs.new_exit()})


def after_a_change(client: Client, path: str) -> Job:
    """So that no cache can answer."""

    def prepare() -> Callable[[], bytes]:
        client.propose(LOOP, inputs.fresh())
        return partial(client.call, path)

    return prepare


def _proposing(spec: Callable[[], str], loop: str = LOOP, base: str = SPEC) -> Setup:
    def setup(subject: Subject, _stack: ExitStack) -> Job:
        subject.run("install", subject.artifact(loop, base))
        return cli_propose(subject, loop, spec)

    return setup


def _deciding(runs: int) -> Setup:
    def setup(subject: Subject, _stack: ExitStack) -> Job:
        subject.run("install", artifact := subject.artifact(LOOP, SPEC))
        if runs:
            inputs.add_runs(artifact, runs)
        return cli_decide(subject, LOOP)

    return setup


def _serving(path: str | None, *, loops: int = 1, candidates: int = 0, cached: bool = True) -> Setup:
    def setup(subject: Subject, stack: ExitStack) -> Job:
        for loop in (LOOP, *(f"loop-{n}" for n in range(1, loops))):
            subject.run("install", subject.artifact(loop, SPEC))
        client = stack.enter_context(subject.serving())
        for _ in range(candidates):
            client.propose(LOOP, inputs.new_exit())
        if path is None:
            return api_propose(client, LOOP)
        return just(client.call, path) if cached else after_a_change(client, path)

    return setup


# The job, Loopy's median, and our target.
JOBS: tuple[tuple[str, float, float, Setup], ...] = (
    ("CLI propose", 216, 105, _proposing(inputs.new_exit)),
    (
        "CLI propose, a recipe with its five fixtures",
        200,
        100,
        _proposing(lambda: inputs.fresh(RECIPE_SPEC), RECIPE, RECIPE_SPEC),
    ),
    ("CLI propose, 200 more guarded shell steps", 611, 300, _proposing(lambda: inputs.with_steps(200))),
    ("CLI propose, 288 iterations and no no-progress cap", 2373, 150, _proposing(inputs.long_running)),
    ("CLI approve, then rollback", 345, 150, _deciding(0)),
    ("the same beside 500 runs of 100 events", 1061, 200, _deciding(500)),
    ("API propose, a new exit condition each time", 24, 12, _serving(None)),
    ("API list of 200 candidates", 6.4, 3, _serving(f"/loops/{LOOP}/evolution/candidates", candidates=200)),
    (
        "the same, as the first read after a change",
        6.4,
        3,
        _serving(f"/loops/{LOOP}/evolution/candidates?limit=200", candidates=200, cached=False),
    ),
    ("API overview of 20 loops", 175, 10, _serving("/loops", loops=20)),
)


def report(folder: Path, programs: Sequence[Path], timer: Timer) -> None:
    (start,) = timer.medians([just(subprocess.run, [sys.executable, "-c", "pass"])], times=4)
    scale = start / REFERENCE_START_MS

    def rows() -> Iterator[list[str]]:
        for number, (name, loopy, target, setup) in enumerate(JOBS):
            with ExitStack() as stack:
                subjects = [
                    Subject(folder / f"job-{number}-{n}", program) for n, program in enumerate(programs)
                ]
                jobs = [setup(subject, stack) for subject in subjects]
                ours, *others = timer.medians(jobs, times=4 if name.startswith("API") else 1)
            met = "met" if ours <= target * scale else "MISSED"
            yield [
                name,
                ms(ours),
                *map(ms, others),
                ms(target * scale),
                met,
                ms(loopy * scale),
                f"{loopy * scale / ours:.1f}x",
            ]

    title = (
        f"A bare Python start took {ms(start)}, so the targets and Loopy's figures are scaled by {scale:.2f}."
    )
    table(
        title,
        ["job", "loopyd", *["the other"] * (len(programs) - 1), "target", "", "Loopy", "faster by"],
        rows(),
    )
