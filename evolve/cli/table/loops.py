"""Installing, building and running loops."""

from evolve.cli import arguments as a
from evolve.cli.arguments import ACTOR, JSON, LOOP, NOTE, REASON, Argument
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
    Command("exec", "run a host's command on the recorded revision",
            "my-loop -- node loop.mjs step", "commands.run:execute",
            (LOOP, Argument("command", "after --: what to run in the artifact folder", nargs="+"), ACTOR),
            takes_command=True),
    Command("rebuild", "bring compiled output up to date",
            "my-loop", "commands.run:rebuild", (LOOP, ACTOR, JSON)),
    Command("hold", "stop new runs, and ask a live one to stop",
            'my-loop --reason "it is paging people"', "commands.control:hold", (LOOP, REASON, ACTOR, JSON)),
    Command("release", "end a hold",
            "my-loop", "commands.control:release", (LOOP, NOTE, ACTOR, JSON)),
    Command("retire", "set a run aside whole, so that the next firing starts afresh",
            'my-loop default --reason "it cannot go on"', "commands.control:retire",
            (LOOP, Argument("run", "the run's id", type=as_unicode), NOTE, ACTOR, JSON)),
    Command("unlock", "break a lock of Loopy's that names a process which is no run",
            'my-loop --reason "it names pid 1"', "commands.control:unlock", (LOOP, REASON, ACTOR, JSON)),
    Command("policy set", "change a loop's policy",
            "my-loop second-person on", "commands.policy:change",
            (LOOP, Argument("setting", "which", choices=("rebuild", "rebuild-timeout", "second-person")),
             Argument("value", "a command, `none` or `default`; seconds; `on` or `off`"),
             ACTOR, NOTE, JSON)),
    Command("policy show", "show a loop's policy",
            "my-loop", "commands.policy:show", (LOOP, JSON)),
)
# fmt: on
