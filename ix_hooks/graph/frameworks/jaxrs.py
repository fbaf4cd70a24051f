"""JAX-RS resources in Java and Kotlin, as Quarkus, Jersey and RESTEasy serve them, and REST clients.

It reads `@ApplicationPath`, Quarkus's root and REST paths, sub-resource locators, interfaces and base
classes. A `@RegisterRestClient` method is a likely caller of another module's route.

Not resolved: prefixes in `web.xml` or in code, and locators that return `Object`. Tried on Athou/commafeed.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.base import evidence
from ix_hooks.graph.frameworks.kit.jvm_reading import Declaration, JvmReading
from ix_hooks.graph.frameworks.kit.jvm_routes import AnnotatedRoutes, classes_named, in_language_of
from ix_hooks.graph.frameworks.kit.jvm_settings import context_path, joined, of_application, setting, spelt
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.frameworks.routing.records import METHODS
from ix_hooks.graph.languages.syntax import child, every, text
from ix_hooks.graph.link.resolver import Resolver, Symbol

_PACKAGE = re.compile(rb"\b(?:javax|jakarta)\.ws\.rs\b")
_APPLICATION_PATHS = (
    "quarkus.rest.path",
    "quarkus.resteasy-reactive.path",
    "quarkus.resteasy.path",
    "spring.jersey.application-path",
)
# Topics of evidence. The second is followed by the simple name of the class that is located.
_APPLICATION, _LOCATOR = "jaxrs application", "jaxrs locator of "
_MAX_LOCATORS = 6


class JaxRs(AnnotatedRoutes):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_PACKAGE.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = JvmReading(path, facts)
        if not _PACKAGE.search(source):  # it may still implement a resource's interface
            for owner in filter(reading.bases, reading.types):
                self.add_holder(reading, owner, [])
            return
        reading.add_constants()
        for owner in reading.types:
            if "RegisterRestClient" in owner.annotations:
                self._client(reading, owner)
            else:
                self._resource(reading, owner)

    def _resource(self, reading: JvmReading, owner: Declaration) -> None:
        self.add_holder(reading, owner, _paths(reading, owner))
        for prefix in _paths(reading, owner, "ApplicationPath"):
            reading.facts.testify(_APPLICATION, prefix)
        for method in reading.methods(owner):
            urls, verbs = _paths(reading, method), [name for name in method.annotations if name in METHODS]
            if verbs:
                self.add_mapping(reading, method, method.annotations[verbs[0]], verbs, next(iter(urls), ()))
            elif urls:
                for name, located in reading.named_types(_result(method.node)).items():
                    reading.facts.testify(_LOCATOR + name, owner.key, urls[0], located)

    def _client(self, reading: JvmReading, owner: Declaration) -> None:
        if owner.annotations["RegisterRestClient"].items("baseUri"):  # it is for another host
            return
        for method in reading.methods(owner):
            parts = (*_paths(reading, owner), *_paths(reading, method))
            for verb in method.annotations.keys() & METHODS:
                self.add_client_call(reading, method, method.annotations[verb], verb, *parts)

    def roots(self, resolver: Resolver, served: Symbol, declaring: Symbol) -> list[str]:
        root = context_path(resolver, served[0])
        return [joined(root, each) for each in self.places(resolver, served)]

    def places(self, resolver: Resolver, resource: Symbol, below: tuple[Symbol, ...] = ()) -> list[str]:
        """List where a class is, after the server's own prefix: at its path, and wherever it is located."""
        if resource in below or len(below) > _MAX_LOCATORS:
            return []
        application = application_path(resolver, resource[0])
        found = [joined(application, prefix) for prefix in self.prefixes(resolver, resource)]
        for kin in self.lineage(resolver, resource):
            for path, (key, url, located) in evidence(resolver, _LOCATOR + kin[1].rpartition(".")[2]):
                if kin not in classes_named(resolver, path, located):
                    continue
                step = spelt(in_language_of(resolver, path), path, url)
                for parent in self.concrete_heirs(resolver, (path, key)):
                    found += [joined(at, step) for at in self.places(resolver, parent, (*below, resource))]
        return list(dict.fromkeys(found))


def _paths(reading: JvmReading, declaration: Declaration, name: str = "Path") -> list[Text]:
    annotation = declaration.annotations.get(name)
    return [reading.text(item) for item in annotation.items("value")] if annotation else []


def _result(method: Node) -> list[Node]:
    """Find the type that a locator gives, which may be as a `Class<Resource>`."""
    written = method.child_by_field_name("type")
    found = [written] if written else every(method, "user_type", "nullable_type")
    if found and text(found[0]).startswith(("Class<", "Uni<")):
        return every(child(found[0], "type_arguments"), "type_identifier", "type_projection")
    return found


def application_path(resolver: Resolver, path: str) -> str:
    declared = evidence(resolver, _APPLICATION)
    near = of_application(path, [file for file, _ in declared])
    given = {spelt(in_language_of(resolver, file), file, url) for file, (url,) in declared if file in near}
    if configured := setting(resolver, path, *_APPLICATION_PATHS):
        return configured
    return given.pop().removesuffix("*") if len(given) == 1 else ""
