"""`evolve propose` and `evolve adopt`."""

import sys
from argparse import Namespace

from evolve.cli.context import acting, read_input
from evolve.cli.output import complain, on_terminal, say_fields, say_json, say_lines
from evolve.cli.parsing import misused
from evolve.cli.render import review, verdict
from evolve.service.proposals import Proposer
from evolve.service.records.candidates import CandidateRecord
from evolve.service.spec_files import located


def propose(arguments: Namespace) -> int:
    prog = "loopyd evolve propose"
    if (arguments.file is None) == (arguments.earlier is None):
        misused("give either a file or --from", prog)
    if arguments.file is None:
        if arguments.base is not None:
            misused("--base goes with a file: a candidate has its own", prog)
        return _present(arguments, _proposer(arguments).afresh(arguments.earlier, exact=arguments.exact))
    if arguments.exact:
        misused("--exact goes with --from: a file without --base is always taken as it is", prog)
    return _present(arguments, _proposer(arguments).of_file(read_input(arguments.file), arguments.base))


def adopt(arguments: Namespace) -> int:
    return _present(arguments, _proposer(arguments).of_hand_edit(arguments.expect))


def _proposer(arguments: Namespace) -> Proposer:
    return Proposer(*acting(arguments), arguments.loop, arguments.reason)


def _present(arguments: Namespace, record: CandidateRecord) -> int:
    if arguments.json:
        say_json(record)
    elif on_terminal():
        say_lines((*review.review(record), *review.next_steps(record)))
    else:
        say_fields(*review.fields(record))
        for reversal in review.reversals(record):
            complain(reversal)
        for gate in record.gates:
            if gate.severity == "fatal":
                complain(f"fatal gate {gate.code}: {gate.message}")
                say_lines([*verdict.gate_lines(gate)][1:], to=sys.stderr)
        for warning in record.warnings:
            complain(f"warning: {located('candidate.yaml', warning)}")
        for precedent in review.precedents(record):
            complain(precedent)
    if record.existing:
        complain(f"`{record.id}` was waiting already, so no new candidate was made")
    return 1 if record.fatal_gates else 0
