"""What Go's routers share.

In Go a router is a value like any other. It is made in one function and passed to a second, kept in a field,
returned, or wrapped in middleware, and so is a handler. The language's own expressions give only their types.
So `reading.py` describes each value as one of `terms.py`'s terms, `evidence.py` records where such values are
passed, stored and returned, and at link time `flows.py` follows a term back to the routers and functions that
it stands for. `routing.py` is the base of each library's file.

Helpers that take the path are followed, and so is a loop over a table in the same file.

Not resolved: routers in maps or slices or from an injection container, a table in another file, and which
branch of an `if` runs.
"""
