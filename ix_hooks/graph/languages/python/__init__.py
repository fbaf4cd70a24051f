"""Python, resolved by types.

That includes `src` layouts, namespace packages, the roots that `pyproject.toml` or `setup.cfg` names,
`__all__`, C3 order, properties, descriptors, inferred return types, and narrowing by `isinstance` and
`match`. `fields.py` says what a field is, and `inference` what is known of untyped code.

Not resolved: `.pyi` files, the fields of `namedtuple()`, and what `__getattr__`, `__new__`, a computed
`setattr` or a change to `sys.path` does.
"""
