"""`evolve approve`, `rollback` and `restore`."""

from argparse import Namespace

from evolve.cli.context import acting, report
from evolve.hashing import short
from evolve.service import decisions
from evolve.service.records.loops import Decided


def approve(arguments: Namespace) -> int:
    decided = decisions.approve(
        *acting(arguments),
        arguments.loop,
        arguments.candidate,
        arguments.reason,
        arguments.waive,
        dry_run=arguments.dry_run,
    )
    return _announce(arguments, "would activate" if decided.dry_run else "activated", decided)


def rollback(arguments: Namespace) -> int:
    decided = decisions.roll_back(
        *acting(arguments), arguments.loop, arguments.reason, to=arguments.to, dry_run=arguments.dry_run
    )
    notes = [f"also rolled back: {', '.join(decided.also_rolled_back)}"] if decided.also_rolled_back else []
    if decided.dry_run:
        notes.append(f"it would restore {_revision(decided)}")
    return _announce(arguments, "would roll back" if decided.dry_run else "rolled back", decided, *notes)


def restore(arguments: Namespace) -> int:
    return _announce(
        arguments, "restored", decisions.restore(*acting(arguments), arguments.loop, arguments.reason)
    )


def _announce(arguments: Namespace, verb: str, decided: Decided, *notes: str) -> int:
    revision = decided.candidate.id if decided.candidate else _revision(decided)
    rebuild = [f"it would rebuild with: {decided.rebuild}"] if decided.dry_run and decided.rebuild else []
    report(
        arguments,
        decided,
        f"{verb} '{decided.loop_id}' revision {revision}",
        (*notes, *rebuild, *decided.notices),
    )
    return 1 if decided.out_of_date else 0


def _revision(decided: Decided) -> str:
    return decided.active or f"original ({short(decided.spec_hash)})"
