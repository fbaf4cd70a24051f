"""Kotlin, resolved by classes.

That includes companions, extensions, generics, lambda receivers, smart casts, destructuring, delegates,
`expect` and `actual`, and overloads by specificity and access. Overloads that differ only in taking null are
mostly guesses. `library` has the signatures of Kotlin 2.3 with JDK 17, and the program that prints them. A
member there hides a project's extension that takes the same arguments, whichever version it targets.

Not resolved: uses of operators, contracts other than those of `require` and `check`, and type arguments that
only the expected type gives.

Kotlin and Java use, extend and override each other's definitions:

- Kotlin sees Java's static members and fields, a getter or setter as a property, and takes a lambda for a
  functional interface. It misses nested classes that are only inherited, and names written with their
  package.
- Java sees `FileKt` and `@file:JvmName`, which lead to the file, extensions, `INSTANCE`, `Companion`, the
  `@Jvm` annotations and a property's accessors. It misses `suspend` functions. A class's property is a symbol
  only if it is `const` or has a getter; any other has a type but no edge.
- `verify` does not check Java's uses of Kotlin's members.
"""
