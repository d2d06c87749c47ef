"""The jobs that Loopy's own operator also does, side by side, with the same specs and edits for both."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks import inputs, jobs
from benchmarks.inputs import RECIPE, WATCH, drafts
from benchmarks.subject import OURS, Client, Subject, evolution
from benchmarks.timing import Job, Stopwatch, Timer, just, ms, table

LOOP = "triage"
Row = tuple[str, Sequence[Job]]


def find_loopy(scratch: Path) -> Path | None:
    """Its operator has the same name as ours, and says whose it is."""
    env = os.environ | {"LOOPY_OPERATOR_HOME": str(scratch / "asked")}
    for program in (Path(folder, "loopyd").absolute() for folder in os.get_exec_path()):
        if program.is_file() and os.access(program, os.X_OK):
            said = subprocess.run([program, "--help"], env=env, capture_output=True).stdout
            if b"Monkey D Loopy operator" in said:
                return program
    return None


def report(folder: Path, loopy: Path | None, timer: Timer) -> None:
    """With no Loopy, only our own times."""
    programs = [OURS, loopy] if loopy else [OURS]
    numbers = count()

    def installed(loop: str, spec: str) -> list[Subject]:
        subjects = [Subject(folder / f"shared-{next(numbers)}", program) for program in programs]
        for subject in subjects:
            subject.install(loop, spec)
        return subjects

    def rows() -> Iterator[list[str]]:
        for part in (_commands, _harder_commands, _served):
            for name, both in part(installed):
                ours, *theirs = timer.medians(*both)
                yield [
                    name,
                    ms(ours),
                    *(cell for each in theirs for cell in (ms(each), f"{each / ours:.1f}")),
                ]

    table(["job", "loopyd", *(["Loopy", "times as fast"] if loopy else [])], rows())


Installed = Callable[[str, str], list[Subject]]


def _commands(installed: Installed) -> Iterator[Row]:
    subjects = installed(LOOP, spec := inputs.spec(LOOP))
    yield "`list`", [just(each.run, "list") for each in subjects]
    yield "`install`", [partial(_install, each, spec, count()) for each in subjects]
    if shutil.which("loopc"):
        yield (
            "`install` of compiled output",
            [partial(_install_compiled, each, spec, count()) for each in subjects],
        )
    for name, job in (
        ("propose", jobs.propose),
        ("approve", jobs.approve),
        ("reject", jobs.reject),
        ("rollback", jobs.roll_back),
    ):
        yield f"`evolve {name}`", [job(each, LOOP, drafts(spec)) for each in installed(LOOP, spec)]


def _harder_commands(installed: Installed) -> Iterator[Row]:
    for name, loop, spec, *kinds in (
        ("a recipe with five fixtures", "nightly-health", RECIPE, "prompt"),
        ("200 steps", LOOP, inputs.spec(LOOP, 200)),
        ("288 iterations", LOOP, inputs.long_running(LOOP)),
    ):
        subjects = installed(loop, spec)
        yield (
            f"`evolve propose`, {name}",
            [jobs.propose(each, loop, drafts(spec, *kinds)) for each in subjects],
        )
    subjects = installed(loop := "ship-watch", WATCH)
    for subject in subjects:
        inputs.add_runs(subject.path(loop), 500)
    yield (
        "`evolve approve` and `rollback`, beside 500 runs",
        [jobs.approve_and_roll_back(each, loop, drafts(WATCH, "prompt", "budget")) for each in subjects],
    )


def _served(installed: Installed) -> Iterator[Row]:
    subjects = installed(LOOP, spec := inputs.spec(LOOP))
    others = {loop: inputs.spec(loop) for loop in (f"loop-{n}" for n in range(1, 20))}
    for subject in subjects:
        for loop, other in others.items():
            subject.install(loop, other)
    with ExitStack() as stack:
        clients = [stack.enter_context(subject.serving()) for subject in subjects]
        yield "`status`", [just(each.run, "status") for each in subjects]
        yield "API: a request that does nothing", [just(each.call, "/health") for each in clients]
        # Loopy's overview holds every candidate, so it is timed before there are any.
        yield "API: the overview of 20 loops", [just(each.call, "/loops") for each in clients]
        for (name, job), loop in zip(
            (
                ("propose", jobs.propose),
                ("activate", jobs.approve),
                ("reject", jobs.reject),
                ("roll back", jobs.roll_back),
            ),
            others,
            strict=False,
        ):
            yield f"API: {name}", [job(each, loop, drafts(others[loop])) for each in clients]
        yield from _lists(clients, spec)


def _lists(clients: list[Client], spec: str) -> Iterator[Row]:
    path, edits = f"{evolution(LOOP)}/candidates", [drafts(spec) for _ in clients]
    for _ in range(200):
        for client, own in zip(clients, edits, strict=True):
            client.propose(LOOP, next(own))
    yield "API: a list of 200 candidates", [just(each.call, path) for each in clients]
    # Loopy has only the one form, and ignores the query.
    yield "API: the same, in our lean form", [just(each.call, f"{path}?lean=true") for each in clients]


def _install(subject: Subject, spec: str, numbers: Iterator[int], timed: Stopwatch) -> None:
    loop = f"loop-{next(numbers)}"
    artifact = subject.artifact(loop, spec.replace(LOOP, loop))
    with timed():
        subject.run("install", artifact)


def _install_compiled(subject: Subject, spec: str, numbers: Iterator[int], timed: Stopwatch) -> None:
    """We compile the source again, to see that the output is its own. Loopy takes that on trust."""
    out = subject.path(loop := f"compiled-{next(numbers)}")
    command = [
        "loopc",
        "compile",
        subject.draft(spec.replace(LOOP, loop)),
        "--target",
        "standalone",
        "--out",
        out,
    ]
    subprocess.run(command, capture_output=True, check=True)
    with timed():
        subject.run("install", out / "standalone")
