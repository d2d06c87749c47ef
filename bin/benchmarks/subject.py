"""A loopyd, ours or Loopy's, with a scratch state root, driven from outside as its users drive it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

PROJECT = Path(__file__).resolve().parents[2]
OURS = PROJECT / "bin" / "loopyd"
WHY = ("--reason", "benchmark")

# A child's peak memory starts from its parent's, so a tiny parent measures it.
PEAK = """import os, sys
silenced = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silenced)
_, status, usage = os.wait4(pid, 0)
print(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(status != 0)"""


class Candidate(NamedTuple):
    id: str
    gates: list[str]


class Subject:
    def __init__(self, folder: Path, program: Path = OURS) -> None:
        folder.mkdir(parents=True)
        self.folder, self.program, self.root = folder, program, folder / "state"
        self.env = os.environ | {"LOOPY_OPERATOR_HOME": str(self.root)}

    def run(self, *words: object, status: int = 0) -> str:
        """A job that fails ends the benchmark: its time would mean nothing."""
        done = self._attempt(*words)
        if done.returncode != status:
            raise SystemExit(f"{self.program} {words} exited {done.returncode}: {done.stdout}{done.stderr}")
        return done.stdout

    def peak_mb(self, *words: object) -> float:
        command = [sys.executable, "-IS", "-c", PEAK, str(self.program), *map(str, words)]
        return float(subprocess.run(command, env=self.env, capture_output=True, check=True).stdout)

    def path(self, loop: str) -> Path:
        return self.folder / "artifacts" / loop

    def artifact(self, loop: str, spec: str) -> Path:
        (folder := self.path(loop)).mkdir(parents=True)
        (folder / "loop.source.yaml").write_text(spec)
        (folder / "loop.lock").write_text(json.dumps({"loop_id": loop, "target": "standalone"}))
        return folder

    def install(self, loop: str, spec: str) -> None:
        self.run("install", self.artifact(loop, spec))

    def draft(self, spec: str) -> Path:
        (path := self.folder / "draft.yaml").write_text(spec)
        return path

    def propose(self, loop: str, spec: str) -> Candidate:
        name, *_, gates = self.run("evolve", "propose", loop, self.draft(spec)).strip().split("\t")
        return Candidate(name, [] if gates == "gates=none" else gates.removeprefix("gates=").split(","))

    def approve(self, loop: str, candidate: Candidate) -> None:
        self.run("evolve", "approve", loop, candidate.id, *WHY, "--waive", ",".join(candidate.gates))

    def reject(self, loop: str, candidate: Candidate) -> None:
        self.run("evolve", "reject", loop, candidate.id, *WHY)

    def roll_back(self, loop: str) -> None:
        self.run("evolve", "rollback", loop, *WHY)

    @contextmanager
    def serving(self) -> Iterator["Client"]:
        """In the foreground, since only there can Loopy's operator pick a free port."""
        with subprocess.Popen(
            [self.program, "up", "--port", "0"], env=self.env, stdout=subprocess.DEVNULL
        ) as up:
            try:
                while (link := self._attempt("ui")).returncode:
                    if up.poll() is not None:
                        raise SystemExit(f"{self.program} up exited {up.returncode}")
                    time.sleep(0.05)
                with closing(Client(link.stdout.strip())) as client:
                    yield client
            finally:
                up.terminate()

    def _attempt(self, *words: object) -> subprocess.CompletedProcess[str]:
        command = [self.program, *map(str, words)]
        return subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, encoding="utf-8")


class Client:
    """One kept-alive connection to a server that we started on loopback. It parses every reply."""

    def __init__(self, link: str) -> None:
        parts = urlsplit(link)
        self.link, self.origin = link, f"http://{parts.netloc}"
        self.token = parse_qs(parts.query)["token"][0]
        self.last_size = 0
        self._connection = HTTPConnection("127.0.0.1", parts.port)

    def call(self, path: str, body: object = None) -> Any:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        self._connection.request(method, f"/api/v1{path}", content, headers)
        response = self._connection.getresponse()
        reply = response.read()
        if response.status >= 300:
            raise SystemExit(f"{method} {path} gave {response.status}: {reply.decode()}")
        self.last_size = len(reply)
        return json.loads(reply)

    def propose(self, loop: str, spec: str) -> Candidate:
        record = self.call(f"{evolution(loop)}/candidates", {"yaml": spec})["candidate"]
        return Candidate(record["id"], [gate["code"] for gate in record["gates"]])

    def approve(self, loop: str, candidate: Candidate) -> None:
        body = {"action": "activate", "reason": "benchmark", "waivers": candidate.gates}
        self.call(f"{evolution(loop)}/candidates/{candidate.id}/actions", body)

    def reject(self, loop: str, candidate: Candidate) -> None:
        body = {"action": "reject", "reason": "benchmark"}
        self.call(f"{evolution(loop)}/candidates/{candidate.id}/actions", body)

    def roll_back(self, loop: str) -> None:
        self.call(f"{evolution(loop)}/rollback", {"reason": "benchmark"})

    def close(self) -> None:
        """The next call connects again."""
        self._connection.close()


def evolution(loop: str) -> str:
    return f"/loops/{loop}/evolution"
