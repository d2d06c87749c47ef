"""Drives release 0.1.0 until its store holds every type of event. See README.md beside this file."""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

from evolve.lifecycle.events import FACT_TYPES
from tests.corpus import rows
from tests.world import BROKEN, COSTLIER, HARMLESS, LOOP, TIGHTER, TIGHTEST, World

WHY = ("--reason", "reviewed")
COMPILED, GONE, IMPORTED = "compiled", "gone", "bare-minimum"
FIXTURE = """scenario: {}
inputs: {{ status_url: "https://ci.example.com/canary" }}
effect_results: [{{ state: green, errors: 0 }}]
expect: {{ status: completed, agent_calls: 0 }}
"""


def stopped(world, function, error, *words):
    with mock.patch(f"evolve.{function}", side_effect=error), suppress(SystemError):
        world.run(*words)


def imported(world):
    for row in rows("loopy-home"):
        path = Path(row["path"].replace("home/", "state/").replace("artifact/", f"artifacts/{IMPORTED}/"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(row["text"].replace("{ROOT}/artifact", f"artifacts/{IMPORTED}"))
    world.ok("audit", "import")
    with closing(sqlite3.connect(world.root / "audit.db")) as shell:
        shell.executescript("DELETE FROM _sqlite_migrations WHERE name = '0002_views'")
    world.ok("audit", "migrate")
    shutil.rmtree(world.root / "backups")


def decided(world):
    world.install()
    first = world.activate(HARMLESS)
    world.activate(TIGHTER), world.activate(TIGHTEST)
    world.ok("evolve", "rollback", LOOP, "--to", first, *WHY, "--actor", "bob")
    world.ok("evolve", "reject", LOOP, world.propose(BROKEN), *WHY)
    world.hand_edit(("Watch a rollout", "a secret"))
    leaked = world.ok("evolve", "adopt", LOOP, "--json").json["id"]
    world.ok("evolve", "reject", LOOP, leaked, *WHY)
    world.ok("evolve", "restore", LOOP, *WHY)
    world.ok("audit", "redact", LOOP, leaked, *WHY)
    world.activate(COSTLIER, waive="budget-tokens,budget-wallclock")
    world.refused("evolve", "approve", LOOP, world.propose(("usd: 4", "usd: 5")), *WHY, "--actor", "eve")


def configured(world):
    world.ok("policy", "set", LOOP, "second-person", "on")
    for name in ("stays", "goes"):
        Path("fixture.yaml").write_text(FIXTURE.format(name))
        world.ok("fixtures", "add", LOOP, "fixture.yaml")
        with mock.patch("secrets.token_urlsafe", return_value=f"the-token-that-{name}"):
            world.ok("token", "create", name, "--role", "proposer")
    world.ok("fixtures", "remove", LOOP, "goes"), world.ok("token", "revoke", "goes")
    world.install(GONE), world.ok("uninstall", GONE)


def troubled(world):
    (world.install(COMPILED, factory_version="0.7.1") / "loop.mjs").write_text("// output\n")
    for command in ("false", "true"):
        world.ok("policy", "set", COMPILED, "rebuild", command, *WHY)
        world.run("rebuild", COMPILED)
    world.activate(HARMLESS, loop=COMPILED)
    world.run("exec", COMPILED, "--", "sh", "-c", "exit 3")

    stopped(world, "store.stream.Stream.append", SystemError, "evolve", "propose", LOOP, world.draft(TIGHTER))
    approve = ("evolve", "approve", COMPILED, world.propose(TIGHTER, loop=COMPILED), *WHY)
    stopped(world, "service.protocol.switch.update_pointer", OSError(28, "No space left"), *approve)
    stopped(world, "service.protocol.switch.update_pointer", SystemError, *approve)
    world.hand_edit(TIGHTEST, loop=COMPILED)
    world.ok("evolve", "restore", COMPILED, *WHY)
    # The store is left with an approval that was interrupted after it had replaced the source.
    stopped(world, "service.protocol.switch.update_pointer", SystemError, *approve)


def record(target):
    world = World(tempfile.mkdtemp())
    os.chdir(world.folder)
    with (
        mock.patch("evolve.service.installs.os", **{"path.realpath": os.path.relpath}),
        mock.patch("pwd.getpwuid", return_value=mock.Mock(pw_name="ops")),
    ):
        for stage in (imported, decided, configured, troubled):
            stage(world)
    assert set(world.types()) == set(FACT_TYPES), set(FACT_TYPES) - set(world.types())
    answers = {
        "head": world.ok("audit", "verify", "--json").json["head"],
        "candidates": {
            loop: {each["id"]: each["summary"] for each in world.ok("evolve", "list", loop, "--json").json}
            for loop in (LOOP, COMPILED, IMPORTED)
        },
    }
    with closing(sqlite3.connect(world.root / "audit.db")) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for name in ("state", "artifacts"):
        shutil.copytree(
            name, target / name, ignore=shutil.ignore_patterns("audit.db-*", "audit.lock", "token")
        )
    (target / "answers.json").write_text(json.dumps(answers, indent=2, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
