"""The server, and who may use it."""

from evolve.cli import arguments as a
from evolve.cli.arguments import ACTOR, JSON, NOTE, Argument, switch
from evolve.cli.table.command import Command
from evolve.wording import as_unicode

# fmt: off
COMMANDS = (
    Command("up", "serve the API and the control center on loopback",
            "--background", "commands.server:up",
            (switch("--background", "return once it is listening"),
             Argument("--port", "default: $LOOPY_OPERATOR_PORT, else 3210; 0 picks one", type=a.port,
                      metavar="N"),
             JSON)),
    Command("status", "say whether the server is running", "", "commands.server:status", (JSON,)),
    Command("ui", "print a link that signs in to the control center", "", "commands.server:ui", (JSON,)),
    Command("down", "stop the server", "", "commands.server:down", (JSON,)),
    Command("mcp", "serve an agent over stdio, as a client of $LOOPYD_URL with $LOOPYD_TOKEN",
            "", "commands.mcp:serve", error_status=2),
    Command("token create", "make a named API token, and print it once",
            "ci-agent --role proposer --loop my-loop", "commands.tokens:create",
            (Argument("name", "the actor that it acts as"), a.ROLE,
             Argument("--loop", "keep it to this loop, for reading too; may repeat (default: every loop)",
                      type=as_unicode, action="append", default=[], metavar="ID"),
             ACTOR, NOTE, JSON)),
    Command("token list", "list the named tokens", "", "commands.tokens:listing", (JSON,)),
    Command("token revoke", "end a named token at once",
            "ci-agent", "commands.tokens:revoke", (Argument("name", "its name"), ACTOR, NOTE, JSON)),
    Command("token rotate", "replace the owner's token, and end the old one at once",
            '--reason "the link was pasted in a chat"', "commands.tokens:rotate", (ACTOR, NOTE, JSON)),
)
# fmt: on
