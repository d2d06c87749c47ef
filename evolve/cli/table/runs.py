"""How a loop is started, and how its runs went."""

from evolve.cli.arguments import JSON, LOOP, Argument
from evolve.cli.table.command import Command

# fmt: off
COMMANDS = (
    Command("trigger", "print the crontab line and systemd units that start a loop through exec",
            "my-loop --only crontab", "commands.trigger:trigger",
            (LOOP, Argument("command", "after --: what to run (default: node loop.mjs step)", nargs="*"),
             Argument("--only", "print just this part", choices=("crontab", "service", "timer")), JSON),
            takes_command=True),
    Command("evolve outcomes", "show how runs ended under each revision",
            "my-loop", "commands.outcomes:outcomes", (LOOP, JSON)),
)
# fmt: on
