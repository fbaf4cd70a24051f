"""Haskell, resolved by modules.

That includes import and export lists, re-exports, operators, record selectors, and instances as overrides.

Not resolved: which instance runs, field updates, dot syntax, fields that two records share, generated code,
Cabal files and `.lhs`.
"""
