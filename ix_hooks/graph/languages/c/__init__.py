"""C and C++. They are one language to the linker, because they include each other.

Both are resolved by classes, with transitive includes, what every includer of a header has in sight, linkage,
typedefs, macros, and heads that parentheses or a macro wrap. A prototype and its definition are one symbol.
Conflicting definitions are guesses, unless one alone belongs to the header.
`variants.py` has the rules for `#if`.

C++ adds `using`, out-of-line methods, virtuals, overloads by argument types and `const`, `auto`, smart
pointers, containers and their iterators, full specializations, argument-dependent lookup, and namespaces that
a macro opens. Partial specializations, constrained templates and overloads that an unknown type decides are
guesses.

Not resolved: build files, function pointers, enumerators, and definitions that macros generate; in C++, calls
of operators and destructors, classes that a macro opens, and receivers typed by a template parameter.
`verify` checks neither C++ nor the C beside it."""
