"""Runs a host's command so that it never overlaps a change, and only on the recorded revision."""

from collections.abc import Sequence
from contextlib import ExitStack

from evolve.errors import BadInput, Refused, cause_of
from evolve.host.children import run_attached
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import require_no_drift
from evolve.lifecycle.values import Caller
from evolve.service.claims import claimed, require_unclaimed
from evolve.service.home import Home
from evolve.service.session import Attempt, deciding, writing

COULD_NOT_START = 127


def execute(home: Home, caller: Caller, loop_id: str, argv: Sequence[str]) -> int:
    """Returns the command's exit status. Its words may hold a secret, so they are not recorded."""
    with ExitStack() as claim:
        with deciding(home, caller, Attempt("exec", loop_id)) as (session, _), home.registry.locked():
            site = session.open(loop_id)
            require_no_drift(site.standing)
            require_unclaimed(home, site)
            if site.loop.out_of_date:
                message = f"the compiled output of `{loop_id}` is out of date"
                raise Refused("out-of-date", message, hint=f"run `loopyd rebuild {loop_id}`")
            revision = site.revision
            seq = session.append(loop_id, ev.Draft(ev.RunStarted(revision.spec_hash), revision.active))
            started = claim.enter_context(claimed(home, loop_id, f"exec-{seq}", "run"))
        status = COULD_NOT_START
        try:
            status = run_attached(argv, revision.path, started)
        except OSError as error:
            hint = "the command runs in the artifact folder, without a shell"
            raise BadInput(
                "cannot-start", f"could not start the command: {cause_of(error)}", hint=hint
            ) from None
        finally:
            with writing(home, caller) as session:
                session.append(loop_id, ev.Draft(ev.RunEnded(seq, status), revision.active))
    return status
