"""A loopyd with a scratch state root, driven from outside as its users drive it."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

PROJECT = Path(__file__).resolve().parents[2]
OURS = PROJECT / "bin" / "loopyd"
WHY = ("--reason", "benchmark")

# A child's peak memory starts from its parent's, so a tiny parent measures it.
PEAK = """import os, sys
silenced = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silenced)
print(os.wait4(pid, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))"""


class Subject:
    def __init__(self, folder: Path, program: Path = OURS) -> None:
        folder.mkdir(parents=True)
        self.folder, self.program, self.root = folder, program, folder / "state"
        self.env = os.environ | {"LOOPY_OPERATOR_HOME": str(self.root)}

    def run(self, *words: object) -> str:
        done = subprocess.run([self.program, *map(str, words)], env=self.env, capture_output=True)
        if done.returncode:
            raise SystemExit(f"{self.program} {words} failed: {done.stderr.decode()}")
        return done.stdout.decode()

    def peak_mb(self, *words: object) -> float:
        command = [sys.executable, "-IS", "-c", PEAK, str(self.program), *map(str, words)]
        return float(subprocess.run(command, env=self.env, capture_output=True, check=True).stdout)

    def artifact(self, loop: str, spec: str) -> Path:
        folder = self.folder / "artifacts" / loop
        folder.mkdir(parents=True)
        (folder / "loop.source.yaml").write_text(spec)
        (folder / "loop.lock").write_text(json.dumps({"loop_id": loop, "target": "standalone"}))
        return folder

    def draft(self, spec: str) -> Path:
        (path := self.folder / "draft.yaml").write_text(spec)
        return path

    def propose(self, loop: str, spec: str) -> str:
        return self.run("evolve", "propose", loop, self.draft(spec)).split("\t")[0]

    @contextmanager
    def serving(self) -> Iterator["Client"]:
        self.run("up", "--background", "--port", "0")
        try:
            with closing(Client(self.run("ui").strip())) as client:
                yield client
        finally:
            self.run("down")


class Client:
    """One kept-alive connection to a server that we started on loopback."""

    def __init__(self, link: str) -> None:
        self.link, parts = link, urlsplit(link)
        self._connection = HTTPConnection("127.0.0.1", parts.port)
        self._headers = {
            "Authorization": f"Bearer {parse_qs(parts.query)['token'][0]}",
            "Content-Type": "application/json",
        }

    def call(self, path: str, body: object = None) -> bytes:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self._connection.request(method, f"/api/v1{path}", content, self._headers)
        response = self._connection.getresponse()
        reply = response.read()
        if response.status >= 300:
            raise SystemExit(f"{method} {path} gave {response.status}: {reply.decode()}")
        return reply

    def propose(self, loop: str, spec: str) -> str:
        return str(
            json.loads(self.call(f"/loops/{loop}/evolution/candidates", {"yaml": spec}))["candidate"]["id"]
        )

    def close(self) -> None:
        self._connection.close()
