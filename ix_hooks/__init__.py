"""Hooks that give a coding agent a code graph."""

__version__ = "0.4.0"
