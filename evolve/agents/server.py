"""Puts the tools on the MCP SDK's server."""

from inspect import getdoc
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations

from evolve import __version__
from evolve.agents.client import Api
from evolve.agents.replies import NOTE
from evolve.agents.tools import Tools
from evolve.wording import listed

INSTRUCTIONS = (
    "loopyd guards changes to unattended agent loops, each a YAML LoopSpec. You can propose a change; only a "
    "person can activate it. To improve a loop: read_outcomes and read_history, then read_spec, and edit "
    "that text. Run check until only the gates that you mean to ask for are left, then propose with the "
    f"specHash as `base`. {NOTE}"
)


class _Server(MCPServer):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """The SDK drops unknown arguments, and a misspelt `base` would undo other people's changes."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := [each[:100] for each in arguments if each not in known]):
                raise ToolError(f"{name} has no argument {listed(unknown)}; it takes {listed(known)}")
        return await super().call_tool(name, arguments, context)


def create_server(api: Api) -> MCPServer:
    server = _Server("loopyd", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = Tools(api)
    reading = (
        tools.list_loops,
        tools.read_spec,
        tools.read_outcomes,
        tools.read_history,
        tools.list_candidates,
        tools.explain_gate,
        tools.check,
    )
    for tool in (*reading, tools.propose, tools.withdraw):
        hints = ToolAnnotations(
            read_only_hint=tool in reading, destructive_hint=tool == tools.withdraw, open_world_hint=False
        )
        # Structured output would send every reply twice.
        server.add_tool(tool, description=getdoc(tool), annotations=hints, structured_output=False)
    return server
