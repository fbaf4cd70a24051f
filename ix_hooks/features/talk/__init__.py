"""Tells talk about the conversation, git or the agent from a task, even when it holds the project's words."""
