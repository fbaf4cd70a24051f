"""Finds the call sites and imports that a change broke. `breaks.py` is the way in."""
