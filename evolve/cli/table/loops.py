"""Installing and building loops, and their policies."""

from evolve.cli import arguments as a
from evolve.cli.arguments import ACTOR, JSON, LOOP, NOTE, Argument
from evolve.cli.table.command import Command
from evolve.wording import as_unicode

# fmt: off
COMMANDS = (
    Command("demo", "walk through the main job in a scratch state root",
            "", "demo.tour:demo"),
    Command("install", "put an artifact's loop under guard",
            "./artifacts/my-loop", "commands.install:install",
            (Argument("artifact", "the folder that holds loop.source.yaml"), ACTOR, NOTE, JSON)),
    Command("uninstall", "unregister a loop, and keep its history",
            "my-loop", "commands.install:uninstall", (LOOP, ACTOR, NOTE, JSON)),
    Command("list", "list the loops, and what needs attention",
            "--json", "commands.loops:overview",
            (Argument("--limit", "how many to show (default: all)", type=a.positive, metavar="N"),
             Argument("--after", "start after this id", type=as_unicode, default="", metavar="LOOP"),
             JSON)),
    Command("rebuild", "bring compiled output up to date",
            "my-loop", "commands.rebuild:rebuild", (LOOP, a.RETIRE_RUNS, ACTOR, JSON)),
    Command("policy set", "change a loop's policy",
            "my-loop second-person on", "commands.policy:change",
            (LOOP, Argument("setting", "which", choices=("rebuild", "rebuild-timeout", "second-person")),
             Argument("value", "a command, `none` or `default`; seconds; `on` or `off`"),
             ACTOR, NOTE, JSON)),
    Command("policy show", "show a loop's policy",
            "my-loop", "commands.policy:show", (LOOP, JSON)),
)
# fmt: on
