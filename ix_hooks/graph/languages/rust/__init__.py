"""Rust, resolved by types.

That includes modules, `use`, the crates of a workspace, `impl` blocks, traits, `Deref`, and calls in macros
that take expressions. Variants and named fields are used in struct expressions and patterns too. A use of a
variant is also a use of its enum.

Not resolved: the rules of `macro_rules!`, and the items that macros generate. Other arguments of macros are
guesses. Numbered fields, such as `.0`, have a type but no edge. `#[cfg(test)]` code outside `tests/` counts
as source.
"""
