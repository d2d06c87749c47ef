"""The decisions that change what is installed."""

from evolve.cli.arguments import ACTOR, CANDIDATE, DRY_RUN, JSON, LOOP, REASON, WAIVE, Argument
from evolve.cli.table.command import Command
from evolve.wording import as_unicode

# fmt: off
COMMANDS = (
    Command("evolve approve", "activate a candidate",
            'my-loop 3fa9 --reason "more room" --waive budget-usd', "commands.decide:approve",
            (LOOP, CANDIDATE, REASON, WAIVE, ACTOR, DRY_RUN, JSON)),
    Command("evolve rollback", "put the previous revision back, byte for byte",
            'my-loop --reason "it costs more"', "commands.decide:rollback",
            (LOOP, REASON,
             Argument("--to", "go back to this one, or `original`", type=as_unicode, metavar="CANDIDATE"),
             ACTOR, DRY_RUN, JSON)),
    Command("evolve restore", "undo a hand edit, and keep a copy of it",
            'my-loop --reason "not reviewed"', "commands.decide:restore", (LOOP, REASON, ACTOR, JSON)),
)
# fmt: on
