"""A new store and a large one, with the same loops to ask about. Built in this process, for speed."""

import io
import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock
from uuid import uuid4

from benchmarks import inputs
from benchmarks.subject import Subject
from evolve.cli.main import run
from evolve.lifecycle import events as ev
from evolve.service.home import Home, identify
from evolve.service.proposals import Proposer
from evolve.service.protocol.session import writing

LOOP, BUSY = "triage", "ship-watch"
"""The loop with the candidates, and the one with the runs."""
PAGE = 50


class Store(Subject):
    """One candidate in twenty was activated and rolled back. A page of them waits; the rest were rejected."""

    def __init__(
        self, folder: Path, spec: str, *, loops: int, candidates: int, runs: int, events: int
    ) -> None:
        super().__init__(folder)
        self.spec, self.drafts = spec, inputs.drafts(spec)
        home, caller = Home(self.root), identify("bench", "cli")
        with home.database.kept_open(), mock.patch("os.fsync"), mock.patch.dict(os.environ, self.env):
            specs = {LOOP: spec, BUSY: inputs.WATCH}
            for loop in (*specs, *(f"watch-{n}" for n in range(2, loops))):
                _quietly("install", self.artifact(loop, specs.get(loop) or inputs.spec(loop)))
            inputs.add_runs(self.path(BUSY), runs)
            for number in range(1, candidates + 1):
                made = Proposer(home, caller, LOOP).of_file(next(self.drafts).encode())
                if number % 20 == 1:
                    waivers = ",".join(made.required_waivers)
                    _quietly(
                        "evolve", "approve", LOOP, made.id, "--waive", waivers, "--reason", "worth a try"
                    )
                    _quietly("evolve", "rollback", LOOP, "--reason", "no better")
                if number % PAGE == 0 and number <= candidates - PAGE:
                    _quietly("evolve", "reject", LOOP, "--proposer", "bench", "--reason", "no gain")
        with writing(home, caller) as session:
            session.append(
                LOOP, *[ev.NewEvent(ev.RunStarted("0" * 64))] * (events - session.stream.head()[0])
            )

    def new_run(self) -> str:
        inputs.add_run(self.path(BUSY), run_id := uuid4().hex)
        return run_id


def new_and_large(folder: Path, size: int) -> tuple[Store, Store]:
    spec = inputs.spec(LOOP)
    return (
        Store(folder / "new", spec, loops=PAGE, candidates=PAGE, runs=5, events=0),
        Store(
            folder / "large", spec, loops=max(size // 20, PAGE), candidates=size, runs=size, events=10 * size
        ),
    )


def _quietly(*words: object) -> None:
    with redirect_stdout(said := io.StringIO()), redirect_stderr(said):
        status = run([*map(str, words)])
    if status:
        raise SystemExit(f"{words} failed: {said.getvalue()}")
