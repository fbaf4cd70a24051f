"""The hand-off: a session's record, put together from its exchanges, and the prompts that draw it.

The task is the prompt or slash command that began the latest work. A fork, or a session that took up another,
inherits its record. The user's words are quoted as typed, and never without later words that seem to revise
them. The files are those that a tool edited or a shell command named. The to-dos come from the host's list,
and from a reply's "Still to do", "Next steps", unchecked boxes or closing question.

A new session gets at most one record, within its first three prompts. "Continue" gets work on the same branch
and work tree, then unfinished work, then the latest. "Let's finish the CSV export" gets the task with those
words. Without a word like "finish", the task must hold most of the prompt, and finished work must be recent.
An unrelated task, or a question about finished work, gets nothing.

Requests to go on are known in English, 17 other European languages, Chinese, Japanese and Korean.
Instructions and to-dos are told from other text mainly in English. Exchanges that were imported, or kept by
0.3.0, give a record without files, tests or branch.
"""
