"""The hand-off: a session's record, put together from its exchanges, and the prompts that draw it."""
