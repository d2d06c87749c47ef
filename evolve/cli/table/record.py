"""Reading and keeping the record, and passing it on."""

from evolve.cli import arguments as a
from evolve.cli.arguments import ACTOR, JSON, LOOP, NOTE, REASON, Argument, switch
from evolve.cli.table.command import Command
from evolve.wording import as_unicode

WEBHOOK = Argument("name", "what to call it", type=as_unicode)

# fmt: off
COMMANDS = (
    Command("audit log", "read the event stream",
            "--loop my-loop --type refused --since 2027-01-01", "commands.audit_log:log",
            (Argument("--loop", "only this loop", type=as_unicode),
             Argument("--actor", "only this actor", type=as_unicode),
             Argument("--gate", "only where this gate was raised or waived", type=as_unicode),
             Argument("--type", "only these, with commas", type=a.commas, action="extend", default=[]),
             Argument("--since", "from this time, UTC unless it says", type=a.timestamp, metavar="TIME"),
             Argument("--until", "before this time", type=a.timestamp, metavar="TIME"),
             Argument("--after", "everything after this event", type=a.whole, metavar="SEQ"),
             a.LIMIT, switch("--follow", "go on to print new events as they are recorded"),
             switch("--json", "print JSON lines"))),
    Command("audit export", "print an audit view as CSV that is safe to open in a spreadsheet",
            "waivers > waivers.csv", "commands.audit_log:export",
            (Argument("view", "such as log, decisions, waivers or refusals", type=as_unicode),
             Argument("--loop", "only this loop", type=as_unicode))),
    Command("audit verify", "check the chain, the schema, the files and the sources",
            '--head "$(cat head.txt)"', "commands.audit:verify",
            (Argument("--head", "a token from `audit head`", metavar="TOKEN"), JSON)),
    Command("audit head", "print a token that vouches for the history so far",
            "> head.txt", "commands.audit:head", (JSON,)),
    Command("audit backup", "copy the store, even while it is in use",
            "/backups/loopyd-monday", "commands.audit:backup",
            (Argument("dir", "a new or empty folder"), JSON)),
    Command("audit redact", "delete every stored copy of a spec that held a secret",
            'my-loop 3fa9 --reason "it held a token"', "commands.audit:redact",
            (LOOP, Argument("revision", "a candidate, `original`, or a kept edit's hash", type=as_unicode),
             REASON, a.DRY_RUN, ACTOR, JSON)),
    Command("audit migrate", "back up an older database, and upgrade it",
            "", "commands.audit:migrate", (ACTOR, JSON)),
    Command("audit import", "bring in the history of Loopy's own operator",
            "", "commands.audit_import:audit_import", (ACTOR, JSON)),
    Command("webhook add", "have the server post news to a URL, and print the signing key once",
            "team-chat - < url.txt", "commands.webhooks:add",
            (WEBHOOK, Argument("url", "where to post; - reads it from stdin, out of sight of `ps`"),
             ACTOR, NOTE, JSON)),
    Command("webhook list", "list the webhooks, and how their deliveries fare",
            "", "commands.webhooks:listing", (JSON,)),
    Command("webhook remove", "stop posting to a webhook, and delete its URL and key",
            "team-chat", "commands.webhooks:remove", (WEBHOOK, ACTOR, NOTE, JSON)),
)
# fmt: on
