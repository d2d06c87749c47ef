"""Proposing and reviewing."""

from evolve.cli import arguments as a
from evolve.cli.arguments import ACTOR, CANDIDATE, JSON, LOOP, REASON, Argument, switch
from evolve.cli.table.command import Command
from evolve.wording import as_unicode

# fmt: off
COMMANDS = (
    Command("evolve propose", "evaluate a candidate spec, and record it",
            "my-loop ./next.yaml --actor alice", "commands.propose:propose",
            (LOOP, Argument("file", "the complete spec, or - for stdin", nargs="?"),
             Argument("--from", "evaluate an earlier candidate afresh", type=as_unicode, dest="earlier",
                      metavar="CANDIDATE"),
             ACTOR, JSON)),
    Command("evolve adopt", "turn a hand edit into a candidate",
            "my-loop", "commands.propose:adopt", (LOOP, ACTOR, JSON)),
    Command("evolve list", "list a loop's candidates, newest first",
            "my-loop --status candidate", "commands.candidates:listing",
            (LOOP, a.STATUS, a.LIMIT,
             Argument("--before", "start below this `seq`", type=a.positive, metavar="SEQ"), JSON)),
    Command("evolve show", "print a candidate's review",
            "my-loop 3fa9 --diff", "commands.candidates:show",
            (LOOP, CANDIDATE, switch("--diff", "add the full text diff"), JSON)),
    Command("evolve diff", "compare any two revisions",
            "my-loop original installed", "commands.history:diff",
            (LOOP, Argument("a", "a candidate, `installed` or `original`", type=as_unicode),
             Argument("b", "another", type=as_unicode), JSON)),
    Command("evolve reject", "turn a candidate down",
            'my-loop 3fa9 --reason "the exit is too weak"', "commands.reject:reject",
            (LOOP, CANDIDATE, REASON, ACTOR, JSON)),
)
# fmt: on
