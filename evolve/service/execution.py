"""Runs a host's command so that it never overlaps a change, and only on the recorded revision."""

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack

from evolve.errors import LoopydError, Refused, cause_of
from evolve.host.children import run_attached
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.values import Caller
from evolve.service.claims import claimed, require_unclaimed
from evolve.service.home import Home
from evolve.service.protocol.session import Attempt, deciding, writing

COULD_NOT_START = 127


def execute(home: Home, caller: Caller, loop_id: str, argv: Sequence[str]) -> int:
    """Returns the command's exit status. Its words may hold a secret, so they are not recorded."""
    with ExitStack() as claim:
        with deciding(home, caller, Attempt("exec", loop_id)) as (session, _), home.registry.locked():
            loop = session.open(loop_id)
            require_no_drift(loop)
            require_unclaimed(home, loop)
            if loop.state.out_of_date:
                message = f"the compiled output of `{loop_id}` is out of date"
                raise Refused("out-of-date", message, hint=f"run `loopyd rebuild {loop_id}`")
            revision = loop.revision
            seq = session.append(loop_id, ev.NewEvent(ev.RunStarted(revision.spec_hash), revision.active))
            started = claim.enter_context(claimed(home, loop_id, f"exec-{seq}", "run"))
        try:
            status = run_attached(argv, revision.path, started)
        except OSError as error:
            status = COULD_NOT_START
            home.tell(
                f"could not start the command, in the artifact folder and with no shell: {cause_of(error)}"
            )
        try:
            with writing(home, caller) as session:
                session.append(loop_id, ev.NewEvent(ev.RunEnded(seq, status), revision.active))
        except (OSError, sqlite3.Error, LoopydError) as error:  # It did run, so its status must get through.
            home.tell(f"the run ended, but recording that failed: {cause_of(error)}")
    return status
