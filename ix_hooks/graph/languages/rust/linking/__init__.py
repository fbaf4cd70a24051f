"""Evaluates those facts across files."""
