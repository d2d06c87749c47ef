"""`mcp`: serves an agent until it closes stdin."""

import os
import signal
from argparse import Namespace
from importlib.util import find_spec

from evolve.errors import Unavailable


def serve(_arguments: Namespace) -> None:
    if not find_spec("mcp"):
        hint = "install loopyd with its `mcp` extra: in a clone, `pip install '.[mcp]'`"
        raise Unavailable("no-mcp-sdk", "the MCP SDK is not installed", hint=hint)
    from evolve.agents.client import Api
    from evolve.agents.server import create_server

    server = create_server(Api(os.environ))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The SDK would wait for its thread, which reads stdin.
    server.run("stdio")
