"""Writes the lines that run tests on the JVM, from the text of the build files, which are never executed.

The project's wrapper is used if it has one. Maven gets the module in its reactor, and `verify` for Failsafe's
`*IT`. Gradle gets the project that the settings give the folder, and the task of the test's source set,
suite, Android variant or multiplatform target. A task whose name a script computes is not found. The command
selects tests, or the class for Kotest and for a name that no filter can hold.

The lines were run with Maven 3.8 and Gradle 9.3, on Java projects. Those for Failsafe, Kotlin, Android,
multiplatform and Quarkus were not: they follow the plugins' names for their tasks and options.
"""
