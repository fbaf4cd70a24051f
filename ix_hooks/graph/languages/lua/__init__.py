"""Lua, resolved by modules.

That includes `require`, module tables, aliases, globals, metatables and `self`. Parameters, computed keys,
`__index` functions, `package.path` and overrides are not resolved.
"""
