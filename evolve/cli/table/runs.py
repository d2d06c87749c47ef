"""Starting and stopping a loop's runs, and how they went."""

from evolve.cli.arguments import ACTOR, JSON, LOOP, NOTE, REASON, Argument
from evolve.cli.table.command import Command
from evolve.wording import as_unicode

# fmt: off
COMMANDS = (
    Command("exec", "run a host's command on the recorded revision",
            "my-loop -- node loop.mjs step", "commands.run:execute",
            (LOOP, Argument("command", "after --: what to run in the artifact folder", nargs="+"), ACTOR),
            takes_command=True),
    Command("trigger", "print the crontab line and systemd units that start a loop through exec",
            "my-loop --only crontab", "commands.trigger:trigger",
            (LOOP, Argument("command", "after --: what to run (default: node loop.mjs step)", nargs="*"),
             Argument("--only", "print just this part", choices=("crontab", "service", "timer")), JSON),
            takes_command=True),
    Command("hold", "stop new runs, and ask a live one to stop",
            'my-loop --reason "it is paging people"', "commands.control:hold", (LOOP, REASON, ACTOR, JSON)),
    Command("release", "end a hold",
            "my-loop", "commands.control:release", (LOOP, NOTE, ACTOR, JSON)),
    Command("retire", "set a run aside whole, so that the next firing starts afresh",
            'my-loop default --reason "it cannot go on"', "commands.control:retire",
            (LOOP, Argument("run", "the run's id", type=as_unicode), NOTE, ACTOR, JSON)),
    Command("unlock", "break a lock of Loopy's that names a process which is no run",
            'my-loop --reason "it names pid 1"', "commands.control:unlock", (LOOP, REASON, ACTOR, JSON)),
    Command("evolve outcomes", "show how runs ended under each revision",
            "my-loop", "commands.outcomes:outcomes", (LOOP, JSON)),
)
# fmt: on
