"""Hooks that give a coding agent a code graph."""

__version__ = "0.2.0"
