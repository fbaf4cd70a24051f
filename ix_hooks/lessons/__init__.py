"""Lessons: what fixed an error, learnt from transcripts and given back when the error returns.

These teach nothing: a typo, an interruption, a time-out, a refused permission, a search with no match, a bare
assertion or syntax error, a line that names no cause, a retry that simply passed, forcing or skipping (`git
push -f`, `-DskipTests`), a narrower run that leaves out what failed, and a correction to what the same
session had just written.
"""
