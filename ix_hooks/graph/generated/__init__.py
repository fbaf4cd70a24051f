"""Generated code: which files a program wrote, and from what.

A generated file comes last in rankings, and an agent that edits one is told its source.
"""
