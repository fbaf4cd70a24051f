"""Scala, resolved by classes.

That includes objects, `apply`, traits, self types, infix calls, extensions, implicit classes, `export` and
overloads. Other implicits, mixed chains of operators and inferred type arguments are not resolved.
"""
