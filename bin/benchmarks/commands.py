"""Every command, in the new store and in the large one."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

from benchmarks import jobs
from benchmarks.stores import BUSY, LOOP, PAGE, Store
from benchmarks.timing import Stopwatch, Timer, compare

FIXTURE = {
    "scenario": "green",
    "effect_results": [{"state": "green", "errors": 0}],
    "expect": {"status": "completed", "agent_calls": 0},
}

# Commands that `;` joins are timed together, because the later ones undo the first.
COMMANDS = (
    "--version",
    "list",
    "list --limit {page} --json",
    "uninstall {loop}; install {artifact}",
    "exec {loop} -- true",
    "rebuild {built}",
    "hold {busy} {why}; release {busy}",
    "retire {busy} {run}",
    "unlock {busy} {why}",
    "policy set {loop} second-person off; policy show {loop}",
    "evolve propose {loop} {draft}",
    "evolve propose {loop} {draft} --base original",
    "evolve propose {loop} --from {candidate}",
    "evolve list {loop} --limit {page}",
    "evolve list {loop} --limit {page} --status candidate",
    "evolve list {loop} --json",
    "evolve show {loop} {candidate} --diff",
    "evolve diff {loop} original {candidate}",
    "evolve approve {loop} {candidate} {waive} {why} --dry-run",
    "evolve approve {loop} {candidate} {waive} {why}; evolve rollback {loop} {why}",
    "evolve approve {loop} {candidate} {waive} {why} --trial 3; exec {loop} -- true;"
    " evolve rollback {loop} {why}",
    "evolve approve {loop} {candidate} {waive} {why} --for 1d; evolve keep {loop} {why};"
    " evolve rollback {loop} {why}",
    "evolve reject {loop} {candidate} {why}; audit redact {loop} {candidate} {why}",
    "evolve reject {loop} --proposer nobody --dry-run {why}",
    "evolve withdraw {loop} {candidate}",
    "exec {edited} -- cp {edit} loop.source.yaml; evolve adopt {edited}; evolve restore {edited} {why}",
    "evolve outcomes {busy}",
    "trigger {busy}",
    "check {source}",
    "gates",
    "fixtures add {busy} {fixture}; fixtures list {busy}; fixtures remove {busy} green",
    "token create t --role viewer --loop {loop}; token list; token revoke t",
    "token rotate",
    "up --background --port 0; status; ui; down",
    "audit head",
    "audit log --loop {loop}",
    "audit log --gate budget-tokens",
    "audit log --json",
    "audit export waivers",
    "audit verify",
    "audit migrate",
    "audit import",
    "webhook add chat {url}; webhook list; webhook remove chat",
)


def report(stores: Sequence[Store], timer: Timer) -> None:
    for store in stores:
        (store.folder / "fixture.json").write_text(json.dumps(FIXTURE))
        (store.path("watch-3") / "loop.lock").write_text('{"loop_id": "watch-3", "factory_version": "0.7.1"}')
        store.run("policy", "set", "watch-3", "rebuild", "true", "--reason", "benchmark")
    rows = (
        (f"`{re.sub(r' {[a-z]+}', '', line)}`", [partial(_run, each, line) for each in stores])
        for line in COMMANDS
    )
    compare(rows, timer)


def _run(store: Store, line: str, timed: Stopwatch) -> None:
    values = {
        "loop": LOOP,
        "busy": BUSY,
        "edited": "watch-2",
        "built": "watch-3",
        "page": PAGE,
        "url": "https://hooks.invalid/",  # No server runs meanwhile, so nothing is posted.
        "run": store.new_run() if "{run}" in line else "",
        "why": "--reason=benchmark",
        "artifact": store.path(LOOP),
        "source": store.path(LOOP) / "loop.source.yaml",
        "fixture": store.folder / "fixture.json",
    }
    if "{candidate}" in line:
        made = store.propose(LOOP, next(store.drafts))
        values |= {"candidate": made.id, "waive": f"--waive={','.join(made.gates)}"}
    values["draft"] = store.draft(draft := next(store.drafts))
    values["edit"] = edit = store.folder / "edit.yaml"
    edit.write_text(draft.replace(LOOP, "watch-2"))
    if line.startswith("unlock"):  # This process is alive, and is no run.
        (store.path(BUSY) / ".loopy/runs/run-0/lock").write_text(str(os.getpid()))
    merges = "--base" in line or "--from" in line
    with jobs.overtaken(store, LOOP, store.spec) if merges else nullcontext(), timed():
        for command in line.split(";"):
            store.run(*(word.format(**values) for word in command.split()))
