"""`evolve approve`, `keep`, `rollback` and `restore`."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from evolve.cli.context import acting, report, report_loop
from evolve.cli.render.orders import order_terms
from evolve.hashing import short
from evolve.lifecycle.decide.approval import Approve
from evolve.lifecycle.decide.rollback import Restore, RollBack
from evolve.service import decisions
from evolve.service.decisions import Options
from evolve.service.records.loops import Decided


def approve(arguments: Namespace) -> int:
    command = Approve(
        waivers=tuple(arguments.waive),
        retire_runs=arguments.retire_runs,
        trial=arguments.trial,
        lasts_ms=arguments.lasts,
    )
    options = _options(arguments, "activated", "would activate")
    loop, candidate, reason = arguments.loop, arguments.candidate, arguments.reason
    return _status(decisions.approve(*acting(arguments), loop, candidate, reason, command, options))


def rollback(arguments: Namespace) -> int:
    command = RollBack(to=arguments.to, expected=arguments.expect, retire_runs=arguments.retire_runs)
    options = _options(arguments, "rolled back", "would roll back")
    return _status(
        decisions.roll_back(*acting(arguments), arguments.loop, arguments.reason, command, options)
    )


def restore(arguments: Namespace) -> int:
    command = Restore(expected=arguments.expect, retire_runs=arguments.retire_runs)
    options = _options(arguments, "restored", "would restore")
    return _status(decisions.restore(*acting(arguments), arguments.loop, arguments.reason, command, options))


def keep(arguments: Namespace) -> None:
    from evolve.service import orders

    kept = orders.keep(*acting(arguments), arguments.loop, arguments.reason, arguments.expect)
    report_loop(arguments, f"kept '{arguments.loop}' revision {kept}")


def _options(arguments: Namespace, verb: str, dry_run_verb: str) -> Options:
    return Options(
        dry_run=arguments.dry_run,
        wait_ms=arguments.wait,
        report=lambda decided: _announce(arguments, dry_run_verb if decided.dry_run else verb, decided),
    )


def _announce(arguments: Namespace, verb: str, decided: Decided) -> None:
    revision = decided.candidate.id if decided.candidate else _revision(decided)
    line = f"{verb} '{decided.loop_id}' revision {revision}"
    report(arguments, decided, line, (*_notes(decided), *decided.notices))
    # On return the service marks the decision as reported, and a retry then counts as a new one.
    sys.stdout.flush()


def _notes(decided: Decided) -> Iterator[str]:
    if decided.also_rolled_back:
        yield f"also rolled back: {', '.join(decided.also_rolled_back)}"
    if decided.dry_run and decided.action == "rollback":
        yield f"it would restore {_revision(decided)}"
    if decided.dry_run and decided.rebuild:
        yield f"it would rebuild with: {decided.rebuild}"
    if decided.order:
        yield f"{order_terms(decided.order)}, by `loopyd exec` or by the server while it is up"
        yield f"to make it permanent: `loopyd evolve keep {decided.loop_id} --reason …`"


def _status(decided: Decided) -> int:
    return 1 if decided.out_of_date else 0


def _revision(decided: Decided) -> str:
    return decided.active or f"original ({short(decided.spec_hash)})"
