"""A new store and a large one, with the same loops to ask about. The service builds them, for speed."""

from pathlib import Path
from unittest import mock

from benchmarks import inputs
from benchmarks.inputs import LOOP, SPEC
from benchmarks.subject import Subject
from evolve.lifecycle import events as ev
from evolve.service import decisions, installs, proposals, rejections
from evolve.service.home import Home, identify
from evolve.service.protocol.session import writing

BUSY = "busy"
"""The loop with the runs."""
PAGE = 50


def small_store(folder: Path) -> Subject:
    """Enough to fill a first page."""
    return _store(folder, loops=PAGE, candidates=PAGE, runs=5, events=0)


def large_store(folder: Path) -> Subject:
    return _store(folder, loops=500, candidates=10_000, runs=10_000, events=100_000)


def _store(folder: Path, *, loops: int, candidates: int, runs: int, events: int) -> Subject:
    subject = Subject(folder)
    home, caller = Home(subject.root), identify("bench", "cli")
    with home.database.kept_open(), mock.patch("os.fsync"):
        for loop in (LOOP, BUSY, *(f"watch-{n}" for n in range(2, loops))):
            installs.install(home, caller, str(subject.artifact(loop, SPEC)))
        inputs.add_runs(subject.folder / "artifacts" / BUSY, runs)
        specs = [inputs.fresh().encode() for _ in range(2)]
        for number in range(candidates):
            candidate = proposals.propose(home, caller, LOOP, specs[number % 2]).id
            if number % 10 == 0:
                decisions.approve(home, caller, LOOP, candidate, "a trial")
                decisions.roll_back(home, caller, LOOP, "the trial is over")
            elif PAGE // 2 < number < candidates - PAGE // 2:
                rejections.reject(home, caller, LOOP, candidate, "no gain")
    with writing(home, caller) as session:
        session.append(LOOP, *[ev.NewEvent(ev.RunStarted("0" * 64))] * (events - session.stream.head()[0]))
    return subject
