"""The jobs that could be slow, each against its target."""

import json
import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks import agent, inputs, jobs
from benchmarks.inputs import WATCH, drafts
from benchmarks.stores import BUSY, LOOP, Store
from benchmarks.subject import WHY, Subject, evolution
from benchmarks.timing import Stopwatch, Timer, just, ms, table

Row = tuple[str, str, str, str]


def report(folder: Path, new: Store, large: Store, timer: Timer) -> None:
    parts = (
        _history(new, large, timer),
        _largest_specs(Subject(folder / "largest"), timer),
        _exec(Subject(folder / "exec"), timer),
        _branch(Subject(folder / "branch"), timer),
        _served(large, timer),
    )
    table(("job", "measured", "target", ""), (row for part in parts for row in part))


def _row(name: str, value: float, unit: str, target: float | None = None) -> Row:
    def shown(number: float) -> str:
        return ms(number) if unit == "ms" else f"{number:,.{2 if unit == 'times' else 0}f} {unit}"

    return (
        name,
        shown(value),
        *((shown(target), "met" if value <= target else "missed") if target else ("", "")),
    )


def _history(new: Store, large: Store, timer: Timer) -> Iterator[Row]:
    outcomes = just(large.run, "evolve", "outcomes", BUSY)
    outcomes(first := Stopwatch())
    yield _row("`evolve outcomes`, the first time", first.samples[0], "ms")
    yield _row("`evolve outcomes`, after that", *timer.medians(outcomes), "ms", 300)
    for name, job in (("propose", jobs.propose), ("approve` and `rollback", jobs.approve_and_roll_back)):
        few, many = timer.medians(*(job(each, LOOP, each.drafts) for each in (new, large)))
        yield _row(f"`evolve {name}` beside the candidates, against a new store", many / few, "times", 1.5)
    for kind in ("budget", "prompt"):  # Only a prompt could break an unfinished run, so they are looked for.
        both = (jobs.approve_and_roll_back(each, BUSY, drafts(WATCH, kind)) for each in (new, large))
        few, many = timer.medians(*both)
        yield _row(f"the same for a {kind}, beside the runs", many / few, "times", 1.5)
    job = jobs.propose(large, BUSY, drafts(WATCH, "prompt", "budget"))
    yield _row("`evolve propose` beside the runs", *timer.medians(job), "ms")

    def backup(store: Store, timed: Stopwatch) -> None:
        with timed():
            store.run("audit", "backup", copy := store.folder / "backup")
        shutil.rmtree(copy)

    few, many = timer.medians(partial(backup, new), partial(backup, large))
    yield _row("`audit backup`", many, "ms", 3000)
    yield _row("the same, of a new store", few, "ms")
    yield _row("`audit verify`, peak memory", large.peak_mb("audit", "verify"), "MB")


def _largest_specs(subject: Subject, timer: Timer) -> Iterator[Row]:
    for number, (name, installed, large) in enumerate(
        (
            ("`evolve propose` of a spec near 1 MiB", inputs.spec(LOOP), inputs.near_the_limit(LOOP)),
            ("the same, when the installed spec is as large", None, inputs.near_the_limit(LOOP)),
            ("the same, when both have 22,000 tiny steps", None, inputs.most_steps(LOOP)),
        )
    ):
        loop = f"large-{number}"
        subject.install(loop, (installed or large).replace(LOOP, loop))
        edits = drafts(large.replace(LOOP, loop))
        yield _row(name, *timer.medians(jobs.propose(subject, loop, edits)), "ms", 2000)
        peak = subject.peak_mb("evolve", "propose", loop, subject.draft(next(edits)))
        yield _row("the same, peak memory", peak, "MB", 100)


def _exec(subject: Subject, timer: Timer) -> Iterator[Row]:
    """The output is about as large as Loopy's with its runtime inside."""
    artifact = subject.artifact(LOOP, inputs.spec(LOOP))
    lock = {"loop_id": LOOP, "target": "standalone", "factory_version": "0.7.1"}
    (artifact / "loop.lock").write_text(json.dumps(lock))
    for name, size in (("loop.mjs", 4_000), ("runtime.bundle.mjs", 60_000), ("package.json", 500)):
        (artifact / name).write_text(random.randbytes(size // 2).hex())
    subject.run("install", artifact)
    subject.run("policy", "set", LOOP, "rebuild", "true", *WHY)
    subject.run("rebuild", LOOP)
    job = just(subject.run, "exec", LOOP, "--", "true")
    yield _row("`exec -- true`, with the output checked by hash", *timer.medians(job), "ms", 66)


def _branch(subject: Subject, timer: Timer) -> Iterator[Row]:
    subject.env = {name: value for name, value in subject.env.items() if not name.startswith("GIT_")}
    subject.env |= {"GIT_CONFIG_GLOBAL": os.devnull}
    git = partial(subprocess.run, cwd=subject.folder, env=subject.env, check=True)
    specs = {
        subject.folder / f"{n}.yaml": inputs.spec(f"loop-{n}", random.randint(3, 12)) for n in range(100)
    }
    for path, spec in specs.items():
        path.write_text(spec)
    for words in (
        "init -qb main",
        "add .",
        "-c user.name=bench -c user.email=bench@example.com commit -qm specs",
    ):
        git(["git", *words.split()])
    for (path, spec), kind in zip(specs.items(), cycle(inputs.EDITS)):
        path.write_text(next(drafts(spec, kind)))
    job = just(partial(subject.run, status=1), "check", "--base", "main", "--format", "markdown")
    yield _row("`check --base`, 100 changed loops", *timer.medians(job), "ms", 3000)


def _served(large: Store, timer: Timer) -> Iterator[Row]:
    with large.serving() as client:
        path = f"{evolution(LOOP)}/candidates?lean=true&limit=200"
        job = jobs.read_after_a_change(client, LOOP, large.drafts, path)
        yield _row("API: a lean list of 200 candidates, after a change", *timer.medians(job), "ms")
        yield _row("the same, its size", client.last_size / 1000, "KB", 100)
        yield _row("`mcp`, until it answers", *timer.medians(partial(agent.start, large, client)), "ms")
        with agent.connected(large, client) as call:
            job = just(lambda: call("check", loop=LOOP, yaml=next(large.drafts)))
            yield _row("`mcp`: `check` of a draft", *timer.medians(job), "ms")
