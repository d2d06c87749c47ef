"""A scratch state root with artifacts, and loopyd as a user calls it."""

import io
import json
import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing, redirect_stderr, redirect_stdout
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from evolve.cli.main import run
from evolve.service.home import Home
from tests.corpus import PROJECT, base, edited, rows

LOOPYD = PROJECT / "bin" / "loopyd"
LOOP = "ship-watch"

HARMLESS = ("max_iterations: 40", "max_iterations: 30")
TIGHTER = ("max_files: 50", "max_files: 20")
TIGHTEST = ("max: 2,", "max: 1,")
COSTLIER = ("tokens: 100000, usd: 4, wallclock: 2h", "tokens: 200000, usd: 4, wallclock: 3h")
REWORDED = ("Make the smallest safe fix.", "Make a fix.")
BROKEN = ("terminate:", "terminat:")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def hash_of(content):
    return sha256(content).hexdigest()


class World:
    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.root = self.folder / "state"
        self.home = Home(self.root)
        self.env = {"LOOPY_OPERATOR_HOME": str(self.root)}

    # Calling loopyd

    def run(self, *words):
        """In this process, which is quicker."""
        out, err = io.StringIO(), io.StringIO()
        with mock.patch.dict(os.environ, self.env), redirect_stdout(out), redirect_stderr(err):
            status = run([str(word) for word in words])
        return Result(status, out.getvalue(), err.getvalue())

    def ok(self, *words):
        result = self.run(*words)
        assert result.status == 0, result
        return result

    def refused(self, *words):
        """Returns the message."""
        result = self.run(*words)
        assert (result.status, result.out) == (1, ""), result
        assert result.err.startswith("loopyd: ")
        return result.err

    def start(self, *words, under=(), **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE, "text": True}
        return subprocess.Popen([*under, LOOPYD, *words], env=os.environ | self.env, **pipes | options)

    def process(self, *words, stdin="", **options):
        """As a real process."""
        return finish(self.start(*words, **options), stdin)

    def terminal(self, *words):
        """What a person sees."""
        screen, tty = os.openpty()
        process = self.start(*words, stdout=tty, stderr=tty)
        os.close(tty)
        shown = b""
        with open(screen, "rb", buffering=0) as reader:
            try:
                while chunk := reader.read(65536):
                    shown += chunk
            except OSError:  # Linux reports the end of a terminal as an error.
                pass
        finish(process)
        return shown.decode().replace("\r\n", "\n")

    # Setting up

    def artifact(self, loop=LOOP, spec=None, **manifest):
        folder = self.folder / "artifacts" / loop
        folder.mkdir(parents=True)
        spec = base(LOOP).replace(f"id: {LOOP}", f"id: {loop}") if spec is None else spec
        (folder / "loop.source.yaml").write_bytes(spec if isinstance(spec, bytes) else spec.encode())
        (folder / "loop.lock").write_text(json.dumps({"loop_id": loop, "target": "standalone", **manifest}))
        return folder

    def install(self, loop=LOOP, spec=None, **manifest):
        folder = self.artifact(loop, spec, **manifest)
        self.ok("install", folder)
        return folder

    def draft(self, *edits, loop=LOOP):
        """A file with the installed spec, edited."""
        content = edited(self.source(loop).read_bytes().decode(), *edits).encode()
        path = self.folder / f"draft-{hash_of(content)[:8]}.yaml"
        path.write_bytes(content)
        return path

    def propose(self, *edits, loop=LOOP, actor="pat"):
        result = self.run("evolve", "propose", loop, self.draft(*edits, loop=loop), "--actor", actor)
        assert result.out.startswith("candidate-"), result
        return result.out.split("\t")[0]

    def activate(self, *edits, loop=LOOP, waive="", actor="alice", flags=()):
        candidate = self.propose(*edits, loop=loop)
        self.ok(
            "evolve",
            "approve",
            loop,
            candidate,
            "--reason",
            "fine",
            "--waive",
            waive,
            "--actor",
            actor,
            *flags,
        )
        return candidate

    def hand_edit(self, *edits, loop=LOOP):
        content = self.draft(*edits, loop=loop).read_bytes()
        self.source(loop).write_bytes(content)
        return content

    def journal(self, run_id, sample, loop=LOOP, at=None):
        """A run folder from the recorded journals. Checksums do not cover times, so `at` can move them."""
        folder = self.source(loop).parent / ".loopy" / "runs" / run_id
        folder.mkdir(parents=True)
        for name, text in next(row for row in rows("journals") if row["name"] == sample)["files"].items():
            text = re.sub(r'("ts":|"updatedAt": )1\b', rf"\g<1>{at or 1}", text)
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    def schedule_by_loopy(self, loop=LOOP):
        self.home.registry.set_authority(loop, "operator")

    def claim(self, pid, loop=LOOP):
        active = {"pid": pid, "runId": "nightly-7", "action": "step", "startedAt": 1}
        document = {"schemaVersion": 1, "loops": {loop: {"active": active}}}
        (self.root / "scheduler.json").write_text(json.dumps(document))

    # Looking

    def source(self, loop=LOOP):
        return self.folder / "artifacts" / loop / "loop.source.yaml"

    def stored(self, candidate, name, loop=LOOP):
        return self.root / "revisions" / loop / candidate / name

    def read(self, name):
        return json.loads((self.root / name).read_text())

    def show(self, candidate, loop=LOOP):
        return self.run("evolve", "show", loop, candidate, "--json").json

    def loop(self, loop=LOOP):
        return next(each for each in self.ok("list", "--json").json if each["id"] == loop)

    def sql(self, query, *parameters):
        with closing(sqlite3.connect(f"{(self.root / 'audit.db').as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(query, parameters).fetchall()

    def tamper(self, script):
        """As an intruder would: past the triggers, which are then put back."""
        with closing(sqlite3.connect(self.root / "audit.db")) as connection:
            triggers = connection.execute(
                "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"
            ).fetchall()
            drop = "".join(f"DROP TRIGGER {name};" for name, _ in triggers)
            connection.executescript(f"{drop}{script};" + "".join(f"{sql};" for _, sql in triggers))

    def types(self):
        return [kind for (kind,) in self.sql("SELECT type FROM events ORDER BY seq")]

    def statuses(self, loop=LOOP):
        return dict(self.sql("SELECT candidate, status FROM candidates WHERE loop = ?", loop))

    def files(self, folder=None):
        """Every file's bytes, but for SQLite's side files, which any reader may create."""
        paths = (path for path in (folder or self.folder).rglob("*") if path.is_file())
        return {str(path): path.read_bytes() for path in paths if not path.name.endswith(("-wal", "-shm"))}

    def assert_consistent(self, loop=LOOP):
        """The source, the registry, the pointer and the stream agree, and nothing is left lying about."""
        self.ok("audit", "verify")
        ((active, recorded),) = self.sql("SELECT candidate, spec_hash FROM loops WHERE loop = ?", loop)
        (entry,) = (each for each in self.read("registry.json")["loops"] if each["id"] == loop)
        assert hash_of(self.source(loop).read_bytes()) == entry["specHash"] == recorded
        assert [name for name, status in self.statuses(loop).items() if status == "active"] == [active][
            : bool(active)
        ]
        revisions = self.root / "revisions" / loop
        if active or (revisions / "active.json").exists():
            pointer = self.read(f"revisions/{loop}/active.json")
            assert (pointer.get("candidateId"), pointer["specHash"]) == (active, recorded)
        assert {path.name for path in revisions.glob("*")} - {"active.json"} == set(self.statuses(loop))
        assert "interrupted" not in self.loop(loop)
        debris = [
            path
            for path in self.folder.rglob("*")
            if re.search(r"loopyd-draft|registry.lock|unnamed", path.name)
        ]
        assert debris == []


def finish(process, stdin=""):
    out, err = process.communicate(stdin, timeout=120)
    return Result(process.returncode, out, err)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def dead_pid():
    with subprocess.Popen(["true"]) as process:
        return process.pid
