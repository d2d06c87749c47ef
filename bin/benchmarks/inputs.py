"""Specs and runs to time. Each spec is new, so that no cache can have seen it."""

from itertools import count
from pathlib import Path

from benchmarks.subject import PROJECT
from evolve.cli.demo.stage import write_run

BASES = PROJECT / "golden" / "conformance" / "bases"
LOOP, RECIPE = "ship-watch", "nightly-health"
SPEC, RECIPE_SPEC = ((BASES / f"{name}.yaml").read_text() for name in (LOOP, RECIPE))

_serial = count(1)


def fresh(spec: str = SPEC) -> str:
    """A harmless edit."""
    return spec.replace('prompt: "', f'prompt: "Take {next(_serial)}. ', 1)


def new_exit() -> str:
    return SPEC.replace("state.errors < 5", f"state.errors < {5 + next(_serial)}")


def with_steps(number: int) -> str:
    steps = "".join(
        f"  - id: extra-{n}\n    when: \"${{state.status == 'red' && state.errors > {n}}}\"\n"
        f"    kind: shell\n    cmd: ./task.sh {n}\n"
        for n in range(number)
    )
    return fresh(SPEC.replace("terminate:", f"{steps}terminate:"))


def long_running() -> str:
    uncapped = "".join(line for line in SPEC.splitlines(keepends=True) if "no_progress" not in line)
    return fresh(
        uncapped.replace("max_iterations: 40", "max_iterations: 288").replace(
            "wallclock: 2h", "wallclock: 48h"
        )
    )


def add_runs(artifact: Path, number: int) -> None:
    """Finished runs of about 100 events each."""
    pending = [{"state": "pending", "errors": 9}] * 5
    results = [*[*pending, {"state": "red", "errors": 9}, {}] * 3, *pending, {"state": "green", "errors": 0}]
    write_run(artifact, "run-0", results)
    first = artifact / ".loopy" / "runs" / "run-0"
    for n in range(1, number):
        (folder := first.with_name(f"run-{n}")).mkdir()
        for file in first.iterdir():
            (folder / file.name).hardlink_to(file)
