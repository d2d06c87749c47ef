"""`evolve propose` and `evolve adopt`."""

import sys
from argparse import Namespace

from evolve.cli.context import acting, read_input
from evolve.cli.output import complain, on_terminal, say_fields, say_json, say_lines
from evolve.cli.parsing import misused
from evolve.cli.render import review, verdict
from evolve.service import proposals
from evolve.service.queries.checks import located
from evolve.service.records.candidates import CandidateRecord


def propose(arguments: Namespace) -> int:
    if (arguments.file is None) == (arguments.earlier is None):
        misused("give either a file or --from", "loopyd evolve propose")
    if arguments.file is None:
        record = proposals.propose_again(*acting(arguments), arguments.loop, arguments.earlier)
    else:
        record = proposals.propose(*acting(arguments), arguments.loop, read_input(arguments.file))
    return _present(arguments, record)


def adopt(arguments: Namespace) -> int:
    return _present(arguments, proposals.adopt(*acting(arguments), arguments.loop))


def _present(arguments: Namespace, record: CandidateRecord) -> int:
    if arguments.json:
        say_json(record)
    elif on_terminal():
        say_lines((*review.review(record), *review.next_steps(record)))
    else:
        say_fields(*review.fields(record))
        for gate in record.gates:
            if gate.severity == "fatal":
                complain(f"fatal gate {gate.code}: {gate.message}")
                say_lines([*verdict.gate_lines(gate)][1:], to=sys.stderr)
        for warning in record.warnings:
            complain(f"warning: {located('candidate.yaml', warning)}")
        for precedent in review.precedents(record):
            complain(precedent)
    return 1 if record.fatal_gates else 0
