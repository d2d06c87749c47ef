"""The MCP server. It is only a client of the API, so an agent needs no access to the state root."""
