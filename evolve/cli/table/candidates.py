"""Proposing and reviewing."""

from evolve.cli import arguments as a
from evolve.cli.arguments import ACTOR, CANDIDATE, DRY_RUN, JSON, LOOP, NOTE, REASON, Argument, switch
from evolve.cli.table.command import Command
from evolve.wording import as_unicode

PROPOSERS_REASON = Argument("--reason", "why, in your own words, for the reviewer", metavar="TEXT")

# fmt: off
COMMANDS = (
    Command("evolve propose", "evaluate a candidate spec, and record it",
            'my-loop ./next.yaml --reason "fewer retries"', "commands.propose:propose",
            (LOOP, Argument("file", "the complete spec, or - for stdin", nargs="?"),
             Argument("--base", "the revision or hash that the file was written against, to merge from",
                      type=as_unicode, metavar="REVISION"),
             Argument("--from", "carry an earlier candidate's change onto the installed spec",
                      type=as_unicode, dest="earlier", metavar="CANDIDATE"),
             switch("--exact", "with --from, propose its bytes as they were"),
             PROPOSERS_REASON, ACTOR, JSON)),
    Command("evolve adopt", "turn a hand edit into a candidate",
            "my-loop", "commands.propose:adopt",
            (LOOP,
             Argument("--expect", "refuse unless the source has this hash", type=as_unicode, metavar="HASH"),
             PROPOSERS_REASON, ACTOR, JSON)),
    Command("evolve list", "list a loop's candidates, newest first",
            "my-loop --status candidate", "commands.candidates:listing",
            (LOOP, a.STATUS, a.LIMIT,
             Argument("--before", "start below this `seq`", type=a.positive, metavar="SEQ"), JSON)),
    Command("evolve show", "print a candidate's review",
            "my-loop 3fa9 --diff", "commands.candidates:show",
            (LOOP, CANDIDATE, switch("--diff", "add the full text diff"), JSON)),
    Command("evolve diff", "compare any two revisions",
            "my-loop original installed", "commands.diff:diff",
            (LOOP, Argument("a", "a candidate, a hash, `installed` or `original`", type=as_unicode),
             Argument("b", "another", type=as_unicode), JSON)),
    Command("evolve reject", "turn one candidate down, or many",
            'my-loop 3fa9 --reason "the exit is too weak"', "commands.reject:reject",
            (LOOP, Argument("candidate", CANDIDATE.help, type=as_unicode, nargs="*"),
             Argument("--proposer", "those that wait and are theirs", type=as_unicode, metavar="NAME"),
             switch("--stale", "those that wait and are stale"),
             REASON, ACTOR, DRY_RUN, JSON)),
    Command("evolve withdraw", "take back a candidate of your own",
            "my-loop 3fa9", "commands.reject:withdraw", (LOOP, CANDIDATE, NOTE, ACTOR, JSON)),
)
# fmt: on
