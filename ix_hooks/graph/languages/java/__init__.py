"""Java. `reading` turns a file into facts, `linking` resolves them, and `jdk` describes the library.

It is resolved by types, with overloads as javac chooses them, nested, local and anonymous classes, records,
lambdas, method references, and inherited and outer fields. Constants and enum constants are of the kind
`variable`. A record's component is one symbol with its implicit accessor.

Not resolved: the components in a record pattern, overloads that depend on a dependency's types, generated
members other than Lombok's, build files, and lambdas as overrides.
"""
