"""The comparator, and what it is given."""

from evolve.cli.arguments import ACTOR, JSON, LOOP, NOTE, WAIVE, Argument, switch
from evolve.cli.table.command import Command
from evolve.wording import as_unicode

# fmt: off
COMMANDS = (
    Command("check", "judge spec files, or every loop that a git branch changes, with no state root",
            "main.yaml draft.yaml", "commands.check:check",
            (Argument("paths", "[<base>] <candidate>, with - for stdin; or, with --base, where to look",
                      nargs="*"),
             Argument("--base", "compare the repository with its merge base with this", metavar="REF"),
             switch("--staged", "with --base: check the index in place of the working tree"),
             Argument("--waive", "exact gate ids, with commas; may repeat. With --base, also LOOP:ID",
                      **WAIVE.options),
             Argument("--fixtures", "replay the .json and .yaml fixtures in DIR; with --base, in DIR/<loop>",
                      metavar="DIR"),
             Argument("--format", "how to report, without --json", choices=("text", "markdown", "github")),
             JSON),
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
