"""C#, resolved by classes.

That includes every form of `using`, partial types, extension methods, properties, generics, lambdas, LINQ,
tuples, property patterns, and overloads by conversions and access. A method that another replaces in some
builds is a guess. A type or field that an `#if` repeats is that of a build without symbols.

`library` has the signatures of .NET 10, and the program that prints them. A member there hides a project's
extension that takes the same arguments, even in a project that targets an older version. If that extension is
under an `#if`, it is a guess.

Not resolved: uses of operators and indexers, `base(...)`, collection initializers, `extension` blocks, and
project files apart from the default implicit usings.
"""
