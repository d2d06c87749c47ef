"""Every command, declared once. Parsing, --help and the test of docs/commands.md all read this."""

from msgspec import Struct

from evolve.cli import arguments as a
from evolve.cli.arguments import ACTOR, CANDIDATE, DRY_RUN, JSON, LOOP, NOTE, REASON, WAIVE, Argument, switch
from evolve.wording import as_unicode


class Command(Struct, frozen=True):
    name: str
    summary: str
    example: str
    handler: str
    """`module:function` under evolve.cli, imported only when the command runs."""
    arguments: tuple[Argument, ...] = ()
    error_status: int = 1
    takes_command: bool = False


# fmt: off
SECTIONS = {
    "Loops": (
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
        Command("policy set", "change a loop's policy",
                "my-loop second-person on", "commands.policy:change",
                (LOOP, Argument("setting", "which", choices=("rebuild", "rebuild-timeout", "second-person")),
                 Argument("value", "a command, `none` or `default`; seconds; `on` or `off`"),
                 ACTOR, NOTE, JSON)),
        Command("policy show", "show a loop's policy",
                "my-loop", "commands.policy:show", (LOOP, JSON)),
    ),
    "Changing a loop": (
        Command("evolve propose", "evaluate a candidate spec, and record it",
                "my-loop ./next.yaml --actor alice", "commands.propose:propose",
                (LOOP, Argument("file", "the complete spec, or - for stdin", nargs="?"),
                 Argument("--from", "evaluate an earlier candidate afresh", type=as_unicode, dest="earlier",
                          metavar="CANDIDATE"),
                 ACTOR, JSON)),
        Command("evolve list", "list a loop's candidates, newest first",
                "my-loop --status candidate", "commands.candidates:listing",
                (LOOP, a.STATUS, a.LIMIT,
                 Argument("--before", "start below this `seq`", type=a.positive, metavar="SEQ"), JSON)),
        Command("evolve show", "print a candidate's review",
                "my-loop 3fa9 --diff", "commands.candidates:show",
                (LOOP, CANDIDATE, switch("--diff", "add the full text diff"), JSON)),
        Command("evolve approve", "activate a candidate",
                'my-loop 3fa9 --reason "more room" --waive budget-usd', "commands.decide:approve",
                (LOOP, CANDIDATE, REASON, WAIVE, ACTOR, DRY_RUN, JSON)),
        Command("evolve reject", "turn a candidate down",
                'my-loop 3fa9 --reason "the exit is too weak"', "commands.decide:reject",
                (LOOP, CANDIDATE, REASON, ACTOR, JSON)),
        Command("evolve rollback", "put the previous revision back, byte for byte",
                'my-loop --reason "it costs more"', "commands.decide:rollback",
                (LOOP, REASON,
                 Argument("--to", "go back to this one, or `original`", type=as_unicode, metavar="CANDIDATE"),
                 ACTOR, DRY_RUN, JSON)),
        Command("evolve adopt", "turn a hand edit into a candidate",
                "my-loop", "commands.propose:adopt", (LOOP, ACTOR, JSON)),
        Command("evolve restore", "undo a hand edit, and keep a copy of it",
                'my-loop --reason "not reviewed"', "commands.decide:restore", (LOOP, REASON, ACTOR, JSON)),
        Command("evolve diff", "compare any two revisions",
                "my-loop original installed", "commands.history:diff",
                (LOOP, Argument("a", "a candidate, `installed` or `original`", type=as_unicode),
                 Argument("b", "another", type=as_unicode), JSON)),
        Command("evolve outcomes", "show how runs ended under each revision",
                "my-loop", "commands.history:outcomes", (LOOP, JSON)),
    ),
    "The comparator": (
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
    ),
    "The server": (
        Command("up", "serve the API and the control center on loopback",
                "--background", "commands.server:up",
                (switch("--background", "return once it is listening"),
                 Argument("--port", "default: $LOOPY_OPERATOR_PORT, else 3210; 0 picks one", type=a.port,
                          metavar="N"),
                 JSON)),
        Command("status", "say whether the server is running", "", "commands.server:status", (JSON,)),
        Command("ui", "print a link that signs in to the control center", "", "commands.server:ui", (JSON,)),
        Command("down", "stop the server", "", "commands.server:down", (JSON,)),
        Command("token create", "make a named API token, and print it once",
                "ci-agent --role proposer", "commands.tokens:create",
                (Argument("name", "the actor that it acts as"), a.ROLE, ACTOR, NOTE, JSON)),
        Command("token list", "list the named tokens", "", "commands.tokens:listing", (JSON,)),
        Command("token revoke", "end a named token at once",
                "ci-agent", "commands.tokens:revoke", (Argument("name", "its name"), ACTOR, NOTE, JSON)),
    ),
    "The record": (
        Command("audit log", "read the event stream",
                "--loop my-loop --type refused --since 2027-01-01", "commands.audit:log",
                (Argument("--loop", "only this loop", type=as_unicode),
                 Argument("--actor", "only this actor", type=as_unicode),
                 Argument("--type", "only these, with commas", type=a.commas, action="extend", default=[]),
                 Argument("--since", "from this time, UTC unless it says", type=a.moment, metavar="TIME"),
                 Argument("--until", "before this time", type=a.moment, metavar="TIME"),
                 Argument("--after", "everything after this event", type=a.whole, metavar="SEQ"),
                 a.LIMIT, switch("--json", "print JSON lines"))),
        Command("audit verify", "check the chain, the schema, the files and the sources",
                '--head "$(cat head.txt)"', "commands.audit:verify",
                (Argument("--head", "a token from `audit head`", metavar="TOKEN"), JSON)),
        Command("audit head", "print a token that vouches for the history so far",
                "> head.txt", "commands.audit:head", (JSON,)),
        Command("audit backup", "copy the store, even while it is in use",
                "/backups/loopyd-monday", "commands.audit:backup",
                (Argument("dir", "a new or empty folder"), JSON)),
        Command("audit redact", "delete the files of a candidate that held a secret",
                'my-loop 3fa9 --reason "it held a token"', "commands.audit:redact",
                (LOOP, CANDIDATE, REASON, ACTOR, JSON)),
        Command("audit migrate", "back up an older database, and upgrade it",
                "", "commands.audit:migrate", (ACTOR, JSON)),
        Command("audit import", "bring in the history of Loopy's own operator",
                "", "commands.audit_import:bring_in", (ACTOR, JSON)),
    ),
}
# fmt: on

COMMANDS = tuple(command for section in SECTIONS.values() for command in section)
