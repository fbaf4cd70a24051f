"""SAS, as far as its macro language goes.

Macros and `%include` are resolved, and autocall macros are guesses. Data sets, macro variables and FCMP are
not resolved.
"""
