"""The ways in for an outside agent: REST routes, and an MCP server in front of them."""
