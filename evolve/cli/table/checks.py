"""The comparator, and what it is given."""

from evolve.cli.arguments import ACTOR, JSON, LOOP, NOTE, WAIVE, Argument
from evolve.cli.table.command import Command
from evolve.wording import as_unicode

# fmt: off
COMMANDS = (
    Command("check", "compare two spec files, or judge one, with no state root",
            "main.yaml draft.yaml", "commands.check:check",
            (Argument("base", "the spec to compare against, or the only one; - for stdin"),
             Argument("candidate", "the new spec; - for stdin", nargs="?"), WAIVE,
             Argument("--fixtures", "replay the .json and .yaml fixtures in this folder", metavar="DIR"),
             Argument("--format", "how to report", choices=("text", "markdown", "github")), JSON),
            error_status=2),
    Command("gates", "explain the gates",
            "termination-predicate", "commands.check:gates",
            (Argument("id", "one gate, with a before and after", nargs="?"), JSON)),
    Command("fixtures add", "replay a scenario on every proposal",
            "my-loop ./goes-green.yaml", "commands.fixtures:add",
            (LOOP, Argument("file", "the fixture, as JSON or YAML; - for stdin"), ACTOR, NOTE, JSON)),
    Command("fixtures list", "list a loop's own scenarios",
            "my-loop", "commands.fixtures:listing", (LOOP, JSON)),
    Command("fixtures remove", "stop replaying a scenario",
            "my-loop goes-green", "commands.fixtures:remove",
            (LOOP, Argument("scenario", "its name", type=as_unicode), ACTOR, NOTE, JSON)),
)
# fmt: on
