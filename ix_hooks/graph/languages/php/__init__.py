"""PHP, resolved by classes.

That includes `use`, literal includes, traits, `self`, `static` and `parent`, doc types, assigned properties,
and `instanceof` on variables, properties and constant indexes.

Not resolved: magic methods, string callables, names in another case, `@template`, `@inheritDoc` and
`define()`.
"""
