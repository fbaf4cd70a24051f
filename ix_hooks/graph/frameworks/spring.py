"""Spring's controllers in Java and Kotlin, and the clients that Feign and `@HttpExchange` declare.

A mapping may have a class's prefix, arrays, constants and `${settings}`, and may be inherited. The context
path comes from `application.properties` or `.yml`. A client's method is a likely caller of another module's
route.

Not resolved: functional routers, Spring Data REST, profiles, `addPathPrefix`, and `RestTemplate` and
`WebClient` outside tests.

Tried on spring-projects/spring-petclinic, spring-petclinic/spring-petclinic-kotlin,
gothinkster/spring-boot-realworld-example-app, sqshq/piggymetrics and gotson/komga.
"""

import re

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.jvm_reading import Annotation, Declaration, JvmReading
from ix_hooks.graph.frameworks.kit.jvm_routes import AnnotatedRoutes
from ix_hooks.graph.frameworks.kit.jvm_settings import context_path, joined, setting
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.frameworks.routing.records import METHODS
from ix_hooks.graph.languages.syntax import text
from ix_hooks.graph.link.resolver import Resolver, Symbol

_IMPORT = re.compile(rb"\borg\.springframework\.(?:web\.(?:bind|service)|cloud\.openfeign)\b")
# A project's own shortcuts are named as Spring's are: `@AnonymousGetMapping`.
_MAPPING = re.compile(r"(?:\w*(Get|Post|Put|Patch|Delete)|Request|Http)(?:Mapping|Exchange)")


class Spring(AnnotatedRoutes):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_IMPORT.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if b"springframework" not in source:
            return
        reading = JvmReading(path, facts)
        reading.add_constants()
        for owner in reading.types:
            self._type(reading, owner)

    def _type(self, reading: JvmReading, owner: Declaration) -> None:
        shared, client = _mapping(owner), owner.annotations.get("FeignClient")
        prefixes = _paths(reading, shared) if shared else []
        if not client:
            is_marked = any(name.endswith("Controller") for name in owner.annotations)
            self.add_holder(reading, owner, prefixes, is_marked)
        for method in reading.methods(owner):
            if not (mapping := _mapping(method)):
                continue
            verbs = _verbs(mapping) + (_verbs(shared) if shared else [])
            for url in _paths(reading, mapping) or [()]:
                if client or mapping.name.endswith("Exchange"):
                    parts = (*_client_base(reading, client), *prefixes[:1], url)
                    if not _is_elsewhere(reading, client, parts):
                        self.add_client_call(reading, method, mapping, next(iter(verbs), "GET"), *parts)
                else:
                    self.add_mapping(reading, method, mapping, list(dict.fromkeys(verbs)), url)

    def roots(self, resolver: Resolver, served: Symbol, declaring: Symbol) -> list[str]:
        """A class that is not marked may be by an annotation of the project's, unless it is only a base."""
        is_marked = any(self.holder(resolver, kin).is_marked for kin in self.lineage(resolver, served))
        if not is_marked and self.concrete_heirs(resolver, declaring) != [declaring]:
            return []
        servlet = setting(resolver, served[0], "spring.mvc.servlet.path") or ""
        root = joined(context_path(resolver, served[0]), servlet)
        return [joined(root, prefix) for prefix in self.prefixes(resolver, served) or [""]]


def _mapping(declaration: Declaration) -> Annotation | None:
    return next((each for each in declaration.annotations.values() if _MAPPING.fullmatch(each.name)), None)


def _paths(reading: JvmReading, mapping: Annotation) -> list[Text]:
    return [reading.text(item) for item in mapping.items("value", "path", "url")]


def _verbs(mapping: Annotation) -> list[str]:
    named = _MAPPING.fullmatch(mapping.name)
    if named and named[1]:
        return [named[1].upper()]
    given = (text(item).rpartition(".")[2].strip('"') for item in mapping.items("method"))
    return [verb for verb in given if verb in METHODS]


def _client_base(reading: JvmReading, client: Annotation | None) -> list[Text]:
    return [reading.text(item) for item in client.items("path")] if client else []


def _is_elsewhere(reading: JvmReading, client: Annotation | None, parts: tuple[Text, ...]) -> bool:
    """Tell a client that names a host. One of the project's services is found by its name."""
    urls = [*parts, *map(reading.text, client.items("url") if client else ())]
    return any(isinstance(part, str) and "://" in part for url in urls for part in url)
