"""`loopyd mcp`, through the SDK's own client."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client as McpClient
from mcp import StdioServerParameters

from benchmarks.subject import Client, Subject
from benchmarks.timing import Stopwatch


@contextmanager
def connected(subject: Subject, server: Client) -> Iterator[Callable[..., None]]:
    """Gives a function that calls a tool."""

    def call(tool: str, **arguments: object) -> None:
        result = portal.call(client.call_tool, tool, arguments)
        if result.is_error:
            raise SystemExit(f"{tool} failed: {result.content}")

    env = {"LOOPYD_URL": server.origin, "LOOPYD_TOKEN": server.token}
    process = StdioServerParameters(command=str(subject.program), args=["mcp"], env=env)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(McpClient(process)) as client:
        yield call


def start(subject: Subject, server: Client, timed: Stopwatch) -> None:
    with ExitStack() as stack, timed():
        stack.enter_context(connected(subject, server))
