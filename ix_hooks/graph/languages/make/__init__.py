"""Makefiles.

Targets, variables, includes and `$(MAKE) -C` are resolved. Computed names, pattern rules and an `include` of
a wildcard are not.
"""
