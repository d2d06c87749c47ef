"""Every command, declared once. Parsing, --help and the test of docs/commands.md all read this."""

from evolve.cli.table import candidates, checks, decisions, loops, record, runs, server

SECTIONS = {
    "Loops": loops.COMMANDS,
    "Candidates": candidates.COMMANDS,
    "Changing a loop": decisions.COMMANDS,
    "Runs": runs.COMMANDS,
    "The comparator": checks.COMMANDS,
    "The server": server.COMMANDS,
    "The record": record.COMMANDS,
}

COMMANDS = tuple(command for section in SECTIONS.values() for command in section)
