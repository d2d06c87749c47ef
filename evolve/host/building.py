"""Runs a rebuild command, and sees to it that nothing which it started outlives it."""

import os
import select
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evolve.errors import Refused
from evolve.host.children import ENDING, exit_status
from evolve.host.output import program_text
from evolve.host.processes import inheritors

OUTPUT_TAIL_BYTES = 2000
DYING_MS = 200

_WATCHED = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -KILL 0) & exec /bin/sh -c "$1"'
"""Its stdin is a pipe that only we can write to. However we die, that closes, and the group is killed."""


def run_build(command: str, folder: str, seconds: int, claim: int, claim_file: Path) -> None:
    """Raises unless the command succeeds in time. The end of its output goes with the error."""
    theirs, ours = os.pipe()
    # A file and not a pipe, so that endless output cannot hold us up.
    with tempfile.TemporaryFile() as output, open(ours, "wb"):
        with open(theirs, "rb") as lifeline:
            child = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHED, "sh", command],
                cwd=folder,
                stdin=lifeline,
                stdout=output,
                stderr=output,
                pass_fds=(claim,),
                start_new_session=True,
            )
        try:
            with _unwinding_on_signals():
                status = child.wait(seconds)
            if status == 0:
                return
            cause = f"the command exited with status {exit_status(child)}"
        except subprocess.TimeoutExpired:
            cause = f"the command was stopped at its time limit of {seconds} s"
        finally:
            _end_all(child, ours, claim, claim_file)
        output.seek(max(0, output.seek(0, os.SEEK_END) - OUTPUT_TAIL_BYTES))
        raise Refused("command-failed", cause, details=output.read().decode(errors="replace").splitlines())


def compiles_to(compiler: str, artifact: str, target: str, loop_id: str, seconds: int) -> bool:
    """Whether compiling the artifact's source in a scratch folder works, and gives the same program."""
    with tempfile.TemporaryDirectory(prefix="loopyd-") as scratch:
        try:
            reprint(compiler, artifact, "--out", scratch, seconds=seconds)
            return program_text(scratch, target, loop_id) == program_text(artifact, target, loop_id)
        except (OSError, subprocess.SubprocessError):
            return False


def reprint(compiler: str, *arguments: str, seconds: int) -> None:
    """Into a scratch folder, which needs no claim."""
    command, quiet = [compiler, "reprint", *arguments], subprocess.DEVNULL
    subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=seconds, check=True)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Dying at once would end the command's group, but miss any process that has left it."""
    in_charge = threading.current_thread() is threading.main_thread()
    heeded = [each for each in ENDING if in_charge and signal.getsignal(each) is signal.SIG_DFL]
    for number in heeded:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)


def _end_all(child: subprocess.Popen[bytes], lifeline: int, claim: int, claim_file: Path) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()
    no_readers = select.poll()
    no_readers.register(lifeline, select.POLLERR)
    if not no_readers.poll(DYING_MS):  # Something left the group. It still has the claim open.
        for pid in inheritors(claim_file, claim):
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
        no_readers.poll(DYING_MS)
