"""Elixir, resolved by modules.

That includes aliases, arities, pipes, captures, `defdelegate`, `use`, case templates, behaviours, protocols
and types. Modules in variables, `apply`, computed names and HEEx are not resolved.
"""
