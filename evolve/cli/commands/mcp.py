"""`mcp`: serves an agent until it closes stdin."""

import os
from argparse import Namespace

from evolve.agents.client import Api
from evolve.agents.server import create_server


def serve(_arguments: Namespace) -> None:
    create_server(Api(os.environ)).run("stdio")
