"""`evolve reject` and `evolve withdraw`."""

from argparse import Namespace

from evolve.cli.context import acting, report, report_lines
from evolve.cli.output import plain
from evolve.cli.parsing import misused
from evolve.service import rejections
from evolve.service.records.loops import Decided


def reject(arguments: Namespace) -> None:
    names = arguments.candidate
    if bool(names) == (arguments.proposer is not None or arguments.stale):
        misused("name the candidates, or else choose them with --proposer or --stale", "loopyd evolve reject")
    if len(names) == 1 and not arguments.dry_run:
        decided = rejections.reject(*acting(arguments), arguments.loop, names[0], arguments.reason)
        _announce(arguments, "rejected", decided)
        return
    many = rejections.reject_many(
        *acting(arguments),
        arguments.loop,
        arguments.reason,
        names=names,
        proposer=arguments.proposer,
        stale=arguments.stale,
        dry_run=arguments.dry_run,
    )
    verb = "would reject" if many.dry_run else "rejected"
    report_lines(
        arguments, many, plain(_line(verb, many.loop_id, name) for name in many.rejected), many.notices
    )


def withdraw(arguments: Namespace) -> None:
    decided = rejections.withdraw(*acting(arguments), arguments.loop, arguments.candidate, arguments.reason)
    _announce(arguments, "withdrew", decided)


def _announce(arguments: Namespace, verb: str, decided: Decided) -> None:
    name = decided.candidate.id if decided.candidate else "?"
    report(arguments, decided, _line(verb, decided.loop_id, name), decided.notices)


def _line(verb: str, loop_id: str, name: str) -> str:
    return f"{verb} '{loop_id}' revision {name}"
