"""Specs and runs to time. Specs are drawn at random, so that nothing is tuned to them."""

import random
import re
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.subject import PROJECT
from evolve.cli.demo.stage import write_run

BASES = PROJECT / "golden" / "conformance" / "bases"
WATCH, RECIPE = ((BASES / f"{name}.yaml").read_text() for name in ("ship-watch", "nightly-health"))
"""Journals and a recipe's fixtures each fit one loop, so these two are not drawn."""

WORDS = [
    "audit",
    "backlog",
    "cache",
    "deploy",
    "export",
    "flaky",
    "index",
    "ledger",
    "migrate",
    "queue",
    "report",
    "schema",
    "ticket",
    "vendor",
]
TEMPLATE = """\
loopspec: "0.1"
id: {loop}
meta: {{ name: {loop}, description: "{description}" }}
pattern: loop-until-dry
inputs:
  service: {{ type: string, default: "https://tracker.example.com" }}
state:
  vars:
    phase: {{ type: "enum[new,busy,done]", init: new }}
    left: {{ type: int, init: 50 }}
    tries: {{ type: int, init: 0 }}
body:
  - id: count
    kind: shell
    cmd: ./count.sh --json
    save: {{ left: $.left, phase: $.phase }}
  - id: work
    when: "${{state.left > 0}}"
    kind: agent
    harness: claude-code
    allowed-tools: [Read, Edit, Grep]
    prompt: "{prompt} ${{state.left}} are left."
    on_done: {{ incr: tries }}
{steps}terminate:
  signal: oracle
  until: "${{state.phase == 'done' && state.left < 1}}"
caps:
  max_iterations: {iterations}
  no_progress: {{ fingerprint: "${{state.left}}", max_repeats: 4 }}
  budget: {{ tokens: 900000, usd: 6, wallclock: 3h }}
  on_cap_exceeded: fail
"""
EDITS = {
    "prompt": ('prompt: "', 'prompt: "Take {}. '),
    "budget": ("tokens: ", "tokens: {}"),
    "exit": ("state.left < 1}", "state.left < {}}}"),
    "step": ("terminate:", "  - {{ id: tidy, kind: shell, cmd: ./tidy.sh {} }}\nterminate:"),
}


def spec(loop: str, steps: int = 5) -> str:
    more = "".join(_step(number) for number in range(steps - 2))
    iterations = random.randint(20, 40)
    return TEMPLATE.format(
        loop=loop, description=_words(8), prompt=_words(30), steps=more, iterations=iterations
    )


def near_the_limit(loop: str) -> str:
    lines = spec(loop, 10_000)
    body, _, end = lines.partition("terminate:")
    return f"{body[: body.rindex('  - id:', 0, 1_030_000)]}terminate:{end}"


def most_steps(loop: str) -> str:
    """As large, in steps as short as they can be: the cost of a comparison follows their number."""
    tiny = (f"  - {{id: s{n}, kind: shell, cmd: ./{random.choice(WORDS)}}}\n" for n in range(22_000))
    return spec(loop).replace("terminate:", f"{''.join(tiny)}terminate:")


def long_running(loop: str) -> str:
    unwatched = re.sub(r".*no_progress.*\n", "", spec(loop))
    return re.sub(r"max_iterations: \d+", "max_iterations: 288", unwatched)


def drafts(base: str, *kinds: str) -> Iterator[str]:
    """These kinds of edit in turn, or all. No two drafts are alike, so no cache can have seen one."""
    for number, kind in enumerate(cycle(kinds or EDITS), start=2):
        old, new = EDITS[kind]
        assert old in base, f"the spec has no {kind} to edit"
        yield base.replace(old, new.format(number), 1)


def add_run(artifact: Path, run_id: str) -> None:
    """A finished run of WATCH, of about 100 events."""
    pending = [{"state": "pending", "errors": 9}] * 5
    results = [*[*pending, {"state": "red", "errors": 9}, {}] * 3, *pending, {"state": "green", "errors": 0}]
    write_run(artifact, run_id, results)


def add_runs(artifact: Path, number: int) -> None:
    add_run(artifact, "run-0")
    first = artifact / ".loopy" / "runs" / "run-0"
    for n in range(1, number):
        (folder := first.with_name(f"run-{n}")).mkdir()
        for file in first.iterdir():
            (folder / file.name).hardlink_to(file)


def _step(number: int) -> str:
    word = random.choice(WORDS)
    guard = random.choice(
        (
            f"state.left > {random.randrange(60)}",
            f"state.phase == 'busy' && state.left < {random.randrange(2, 60)}",
            f"state.phase != 'done' || state.tries > {random.randrange(3)}",
        )
    )
    action = random.choice(
        (
            f"kind: shell\n    cmd: ./{word}.sh --batch {number}",
            f"kind: shell\n    cmd: make\n    args: [{word}, JOB={number}]",
            f'kind: http\n    request: {{ method: POST, url: "${{inputs.service}}/{word}/{number}" }}',
            f'kind: agent\n    harness: claude-code\n    allowed-tools: [Read]\n    prompt: "{_words(12)}"',
        )
    )
    return f'  - id: {word}-{number}\n    when: "${{{guard}}}"\n    {action}\n'


def _words(number: int) -> str:
    return f"{' '.join(random.choices(WORDS, k=number)).capitalize()}."
