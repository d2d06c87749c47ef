"""Loopy's compiler and operator, beside a scratch state root."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.corpus import edited
from tests.recorded import TALLY

WHY = ("--reason", "reviewed")
V2 = (("echo V1", "echo V2"), ("prompt: cheap", "prompt: costly"))
PARKING = edited(TALLY, ("terminate:", "  - { id: rest, kind: sleep, for: 1100ms }\nterminate:"))
"""Loopy parks a run at a sleep of more than a second."""
EVERY_SECOND = ('"*/5 * * * *"', '"* * * * * *"')


class Toolchain:
    def __init__(self, world, operator):
        self.world, self._operator = world, operator
        world.env["LOOPY_CLAUDE_CODE_BIN"] = str(Path(__file__).with_name("fake-agent"))

    def run(self, *words, cwd=None):
        done = subprocess.run(words, env=os.environ | self.world.env, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done
        return done.stdout

    def compile(self, spec, target="standalone", out="tally"):
        """Returns the folder that holds each target's artifact."""
        source = self.world.folder / f"{out}.yaml"
        source.write_text(spec)
        vendor = ["--vendor"] * (target == "standalone")
        self.run("loopc", "compile", source, "--target", target, "--out", source.with_suffix(""), *vendor)
        return source.with_suffix("")

    def install(self, spec, loop="tally"):
        artifact = self.compile(edited(spec, ("id: tally", f"id: {loop}")), out=loop) / "standalone"
        self.world.ok("install", artifact)
        return artifact

    def approval(self, spec):
        """Proposes it, and returns its id and the command that approves it with every waiver."""
        draft = self.world.folder / "draft.yaml"
        draft.write_text(spec)
        candidate, _, _, gates = self.world.ok("evolve", "propose", "tally", draft).out.split()
        waivers = gates.removeprefix("gates=").removeprefix("none")
        return candidate, ("evolve", "approve", "tally", candidate, "--waive", waivers, *WHY)

    def step(self):
        """One firing of cron."""
        return self.world.process("exec", "tally", "--", "node", "loop.mjs", "step")

    def outcomes(self, *fields):
        result = self.world.ok("evolve", "outcomes", "tally", "--json").json
        rows = {row["revision"]: row for row in result["revisions"]}
        rows |= {name: result[name] for name in ("earlier", "handEdited") if result[name]["runs"]}
        return {name: tuple(row[field] for field in fields) for name, row in rows.items()}

    def operator(self, *words):
        return self.run("node", self._operator, *words)

    @contextmanager
    def daemon(self):
        command = ("node", self._operator, "up", "--port", "0")
        with subprocess.Popen(command, env=os.environ | self.world.env, stdout=subprocess.PIPE) as process:
            try:
                assert b"listening" in process.stdout.readline()
                yield process
            finally:
                process.terminate()


def ran(artifact):
    """The revision that each firing ran, as it said itself."""
    log = artifact / "ran.txt"
    return log.read_text().split() if log.exists() else []
