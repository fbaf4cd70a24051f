"""XML, with XML Schema and XSLT.

Ids, includes, schema types, XSLT's templates and parameters, Maven's modules, Ant's targets and Spring's
beans are resolved. Class names and entities are not.
"""
