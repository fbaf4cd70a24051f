"""Setting up and checking each host; OpenClaw's bridge; MCP; and the tools that those two share."""
