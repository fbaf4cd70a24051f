"""Ruby, resolved by classes.

That includes `require`, `autoload`, reopened classes, mixins, singleton methods, `attr_*`, aliases, inferred
returns and instance variables. Parameters, containers, `send` and calls in a DSL's block are at best likely:
see `inference.py`.

Not resolved: operators, `method_missing`, `const_get`, the parameters of lambdas and stored blocks, additions
to core classes, and a top-level `include`.
"""
