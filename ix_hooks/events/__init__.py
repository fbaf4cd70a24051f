"""The hook runner, and each host's payloads and replies as our own types."""
