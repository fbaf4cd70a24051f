"""Bash and other Bourne shells.

Functions, variables in capitals, `source` and the scripts that are run are resolved. Files without an ending,
`eval` and `cd` are not.
"""
