"""Swift, resolved by classes.

That includes argument labels, extensions, protocols, closures, overloads, and targets under `Sources/`.
`self.init`, most `.member` shorthand, operators and `where Element ==` are not resolved.
"""
