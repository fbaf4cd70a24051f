"""Tells talk about the conversation, git or the agent from a task, even when it holds the project's words.

Talk is known by its wording, in English and by fewer phrases in eleven other languages. Unforeseen wording,
such as "is the tag merge done?", is taken for a task and can get a hint.
"""
