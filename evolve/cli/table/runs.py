"""How a loop is started, and how its runs went."""

from evolve.cli.arguments import JSON, LOOP
from evolve.cli.table.command import Command

# fmt: off
COMMANDS = (
    Command("evolve outcomes", "show how runs ended under each revision",
            "my-loop", "commands.history:outcomes", (LOOP, JSON)),
)
# fmt: on
