"""Reads the whole graph at once, for a page that must hold the answer to every question about it.

Asking the queries once for each definition would take half a minute on a large project.
"""
