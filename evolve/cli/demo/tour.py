"""The walk-through. Each command that it prints is the command that it runs."""

import os
import shlex
import shutil
import sys
import tempfile
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from evolve.cli.demo.stage import LOOP, set_stage, write_run
from evolve.cli.main import run
from evolve.cli.output import Styled, aligned, on_terminal, say, say_lines
from evolve.errors import Unavailable
from evolve.service.home import HOME_VARIABLE, Home
from evolve.service.queries import reviews
from evolve.service.queries.triggers import GUARD, guard_path
from evolve.service.records.candidates import CandidateRecord

QUERY = "SELECT actor, gate, setting, old_value, new_value, reason FROM waivers"


def demo(_arguments: Namespace) -> None:
    folder = Path(tempfile.mkdtemp(prefix="loopyd-demo-")).resolve()
    home = Home(folder / "state")
    os.environ[HOME_VARIABLE] = str(home.root)
    program = GUARD if shutil.which(GUARD) else guard_path()
    os.chdir(folder)
    set_stage(folder)
    say(f"This demo works in {folder}, and leaves your own state root alone.")

    _chapter("1. Put a loop under guard. It then runs three times.")
    _loopyd("install", LOOP)
    _runs(folder, 1, [3, 1, 0], [2, 0], [4])

    _chapter("2. A candidate that only tightens limits raises no gate, and the review says why.")
    _propose(home, "tighter-limits.yaml", "alice")

    _chapter("3. An agent gives itself Bash, new orders, more money and an easier exit. Each needs a waiver.")
    risky = _propose(home, "finish-sooner.yaml", "tuning-agent")

    _chapter("4. A typo in the exit is fatal. Nobody can waive that.")
    broken = _propose(home, "typo.yaml", "tuning-agent", expect=1)
    _loopyd("evolve", "reject", LOOP, broken.id, "--actor", "alice", "--reason", "does not validate")

    _chapter("5. An approval, here for a week, must name every gate exactly. The refusal goes on record.")
    approve = ("evolve", "approve", LOOP, risky.id, "--actor", "alice", "--for", "7d", "--reason", "try it")
    _loopyd(*approve, expect=1)
    _loopyd(*approve, "--waive", ",".join(risky.required_waivers))
    _runs(folder, 4, [5, 4, 4], [2, 1, 0])

    _chapter("6. Someone else does not wait that long, and rolls it back, byte for byte.")
    _loopyd("evolve", "outcomes", LOOP)
    why = "it finished with failing tests"
    _loopyd("evolve", "rollback", LOOP, "--expect", risky.id, "--actor", "bob", "--reason", why)
    _loopyd("evolve", "list", LOOP)

    _chapter("7. An auditor asks who waived what, and checks that the record is whole.")
    _sql(home)
    _loopyd("audit", "verify")

    _chapter("To go on from here (the first candidate still waits for a decision):")
    say(f"  export {HOME_VARIABLE}={shlex.quote(str(home.root))}")
    for command in (f"evolve list {LOOP}", "audit log", "--help"):
        say(f"  {shlex.quote(program)} {command}")
    if on_terminal():
        _serve(home)


def _chapter(title: str) -> None:
    say()
    say(Styled(title, "bold"))


def _echo(*words: str) -> None:
    say()
    say(Styled(f"$ {shlex.join(words)}", "cyan"))
    sys.stdout.flush()


def _loopyd(*words: str, expect: int = 0) -> None:
    _echo("loopyd", *words)
    if (status := run(words)) != expect:
        raise Unavailable("demo", f"the demo stopped: that command exited {status}, not {expect}")


def _propose(home: Home, file: str, actor: str, expect: int = 0) -> CandidateRecord:
    _loopyd("evolve", "propose", LOOP, file, "--actor", actor, expect=expect)
    (record,) = reviews.candidates(home, LOOP, limit=1)
    if not (on_terminal() or record.fatal_gates):  # When piped, `propose` prints one line and no review.
        _loopyd("evolve", "show", LOOP, record.id)
    return record


def _runs(folder: Path, first: int, *failing_tests: list[int]) -> None:
    for number, counts in enumerate(failing_tests, first):
        write_run(folder / LOOP, f"run-{number}", [{"failures": count} for count in counts])


def _sql(home: Home) -> None:
    """Through Python's own SQLite, since the shell may not be installed."""
    _echo("sqlite3", "-header", "-column", str(home.database.path.relative_to(Path.cwd())), QUERY)
    with closing(home.database.connect("ro")) as connection:
        cursor = connection.execute(QUERY)
        rows = [["" if cell is None else str(cell) for cell in row] for row in cursor]
        say_lines(aligned([[column[0] for column in cursor.description], *rows]))


def _serve(home: Home) -> None:
    from evolve.api import daemon
    from evolve.api.server import serve

    def ready(port: int) -> None:
        _chapter("The control center for this demo is at (Ctrl-C stops it):")
        say("  ", Styled(daemon.link(home, daemon.Server(pid=os.getpid(), port=port)), "cyan"))
        sys.stdout.flush()

    serve(home, 0, ready)
