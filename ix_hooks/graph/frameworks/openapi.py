"""Routes that an OpenAPI file declares, from which a JVM build generates its controllers' interfaces.

An operation's `operationId` names the method.

The file is YAML in `src/main`, named `openapi`, `swagger`, `api` or `*-api`. The method is in a class that
implements a generated `*Api`, `*ApiDelegate` or `*Resource`. JSON, `$ref` and operations without an id are
not resolved.

Tried on spring-petclinic/spring-petclinic-rest and quarkusio/quarkus-super-heroes.
"""

import re

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.base import evidence
from ix_hooks.graph.frameworks.jaxrs import application_path
from ix_hooks.graph.frameworks.kit.jvm_reading import JvmReading, is_concrete, modifiers_of
from ix_hooks.graph.frameworks.kit.jvm_routes import classes_named, in_language_of
from ix_hooks.graph.frameworks.kit.jvm_settings import context_path, joined, of_application, spelt
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.frameworks.routing.records import METHODS, Action, Route
from ix_hooks.graph.languages.java.settings import yaml_entries
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Function

# As the generators name their interfaces.
_GENERATED = re.compile(r"\w+(?:Api|ApiDelegate|Resource)")
_ORIGIN = re.compile(r"^\w+://[^/]*")
# This and a method's name are a topic of evidence.
_OVERRIDE = "openapi method "


class OpenApi(WebFramework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return path.endswith((".yml", ".yaml")) and b"operationId" in source

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if path.endswith((".yml", ".yaml")):
            self._operations(source.decode(), facts)
        else:
            _implementations(JvmReading(path, facts))

    def _operations(self, document: str, facts: Facts) -> None:
        entries = list(yaml_entries(document))
        servers = (value for keys, value, _ in entries if keys in (("servers", "url"), ("basePath",)))
        server = _ORIGIN.sub("", next(servers, ""))
        for keys, value, line in entries:
            match keys:
                case ("paths", url, verb, "operationId") if verb.upper() in METHODS:
                    name = re.sub(r"[\W_]+(.)", lambda gap: gap[1].upper(), value)
                    method = name[0].lower() + name[1:]
                    self.add_route(facts, (line, line), [verb], (url,), None, detail=(method, server))

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        method, server = route.detail
        overrides = evidence(resolver, _OVERRIDE + method)
        near = of_application(path, [file for file, _ in overrides])
        found = []
        for file, (key, bases, own_prefix, is_delegate) in overrides:
            # An interface that the project has brings its own annotations.
            if file not in near or all(classes_named(resolver, file, base) for base in bases):
                continue
            prefix = server if is_delegate else spelt(in_language_of(resolver, file), file, own_prefix)
            whole = joined(context_path(resolver, file), application_path(resolver, file), prefix)
            found += [Action(verb, "", Function(file, key), "", prefix=whole) for verb in route.methods]
        return found


def _implementations(reading: JvmReading) -> None:
    for owner in reading.types:
        bases = {name: expr for name, expr in reading.bases(owner).items() if _GENERATED.fullmatch(name)}
        if not bases or not is_concrete(owner.node):
            continue
        mapping = owner.annotations.get("RequestMapping") or owner.annotations.get("Path")
        paths = mapping.items("value", "path") if mapping else []
        prefix = reading.text(paths[0]) if paths else ()
        is_delegate = any(name.endswith("Delegate") for name in bases)
        for method in reading.methods(owner):
            is_override = "Override" in method.annotations or "override" in modifiers_of(method.node)
            is_mapped = any(name.endswith("Mapping") or name in METHODS for name in method.annotations)
            if is_override and not is_mapped:
                detail = (method.key, tuple(bases.values()), prefix, is_delegate)
                reading.facts.testify(_OVERRIDE + method.name, *detail)
