"""The hooks: an event goes in, and a reply or nothing comes out.

A module with a `main` is an entry point, and loads next to nothing. The others do the work; those called
`ix_*` do it with Ix.
"""
