"""The decisions that change what is installed."""

from evolve.cli import arguments as a
from evolve.cli.arguments import ACTOR, CANDIDATE, DRY_RUN, JSON, LOOP, REASON, RETIRE_RUNS, WAIVE, Argument
from evolve.cli.table.command import Command
from evolve.lifecycle.values import MAX_TRIAL
from evolve.wording import as_unicode

WAIT = Argument("--wait", "wait this long for a live run to end, and let no new one start",
                type=a.duration, default=0, metavar="DURATION")  # fmt: skip
EXPECT = Argument("--expect", "only if this is the active revision", type=as_unicode, metavar="CANDIDATE")

# fmt: off
COMMANDS = (
    Command("evolve approve", "activate a candidate",
            'my-loop 3fa9 --reason "more room" --waive budget-usd --for 7d', "commands.decide:approve",
            (LOOP, CANDIDATE, REASON, WAIVE,
             Argument("--trial", "roll it back if one of its first N runs or firings fails or ends at a cap",
                      type=lambda text: a.whole(text, 1, MAX_TRIAL), metavar="N"),
             Argument("--for", "roll it back after this long, unless it is kept",
                      type=a.duration, dest="lasts", metavar="DURATION"),
             WAIT, RETIRE_RUNS, ACTOR, DRY_RUN, JSON)),
    Command("evolve keep", "make a revision that is temporary or on trial permanent",
            'my-loop --reason "it paid off"', "commands.decide:keep", (LOOP, REASON, EXPECT, ACTOR, JSON)),
    Command("evolve rollback", "put the previous revision back, byte for byte",
            'my-loop --expect 3fa9 --reason "it costs more"', "commands.decide:rollback",
            (LOOP, REASON, EXPECT,
             Argument("--to", "go back to this one, or `original`", type=as_unicode, metavar="CANDIDATE"),
             WAIT, RETIRE_RUNS, ACTOR, DRY_RUN, JSON)),
    Command("evolve restore", "undo a hand edit, and keep a copy of it",
            'my-loop --reason "not reviewed"', "commands.decide:restore",
            (LOOP, REASON,
             Argument("--expect", "only if the source has this hash, or is `missing`", type=as_unicode,
                      metavar="HASH"),
             WAIT, RETIRE_RUNS, ACTOR, DRY_RUN, JSON)),
)
# fmt: on
