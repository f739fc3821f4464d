"""The client of MCP servers. The SDK is imported only through `connection`, when a server is first used."""
