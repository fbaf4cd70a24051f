"""Lessons: what fixed an error, learnt from transcripts and given back when the error returns."""
