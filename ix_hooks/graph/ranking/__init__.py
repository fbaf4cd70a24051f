"""Ranks the files in which a task starts, from its text and the graph, with no model."""
