"""Turns one file into facts."""
