"""Go, resolved by types.

That includes `go.mod`, `replace`, `go.work`, embedding, implicit interfaces, type switches and build-tagged
variants. The fields of structs, anonymous ones too, are used in selectors and as the keys of literals.

Not resolved: fields in a literal without keys, pointer against value receivers, members behind an embedded
type from a dependency, and calls into `vendor`.
"""
