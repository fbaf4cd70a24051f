"""What Django loads by its name: installed apps, management commands and migrations.

It reads `INSTALLED_APPS`, `call_command` and a migration's dependencies, unless the name is computed.
"""

import posixpath
import re

from ix_hooks.graph.facts import CALL, IMPORT, VALUE, Expr, Facts
from ix_hooks.graph.frameworks.base import CallSite, Framework
from ix_hooks.graph.frameworks.kit.calls import call_at
from ix_hooks.graph.frameworks.kit.django_orm import Orm
from ix_hooks.graph.frameworks.kit.python import imports, string_in, strings_in
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.languages.syntax import children, line
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Function, Instance, Module, TypeOf, Value, either, guess

_MODULES = rb"django\b"
_APPS = re.compile(rb"(?m)^[ \t]*(\w*_APPS)\b")
_DEPENDENCIES = re.compile(rb"(?m)^[ \t]+(dependencies|run_before) =")
_COMMAND = re.compile(r"(?:^|/)management/commands/([^_/][^/]*)\.py$")
_MIGRATION = re.compile(r"(?:^|/)migrations/([^_/][^/]*)\.py$")
_CONFIGS = "django app configs"  # in the table of an apps.py: the keys of its classes
_COMMAND_NAMED, _MIGRATION_NAMED = "django command ", "django migration "


class DjangoApps(Framework):
    watched_calls = frozenset(("call_command",))

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES) or b"INSTALLED_APPS" in source

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        if command := _COMMAND.search(path):
            facts.provides.add(_COMMAND_NAMED + command[1])
        elif migration := _MIGRATION.search(path):
            facts.provides.add(_MIGRATION_NAMED + migration[1])
            self._read_dependencies(reading)
        elif posixpath.basename(path) == "apps.py":
            facts.append(_CONFIGS, *(found.key for found in facts.definitions if found.kind == "class"))
        elif b"_APPS" in source:
            self._read_apps(reading)

    def _read_apps(self, reading: Reading) -> None:
        for name in reading.find(_APPS):
            statement = name.parent
            if not statement or (statement.parent and statement.parent.type == "argument_list"):
                continue
            listed = statement.child_by_field_name("right")
            if (call := call_at(statement.parent)) and call.name in ("append", "extend", "insert"):
                listed = call.args[-1] if call.args else None
            for string in strings_in(listed):
                app, owner = string_in(string), reading.owner(string)
                reading.facts.refer(app, IMPORT, (self.name, "app", app), line(string), owner)
                reading.facts.refer(app, VALUE, (self.name, "config", app), line(string), owner)

    def _read_dependencies(self, reading: Reading) -> None:
        for name in reading.find(_DEPENDENCIES):
            for pair in children(name.parent and name.parent.child_by_field_name("right")):
                parts = [string_in(part) for part in children(pair)]
                if len(parts) == 2 and all(parts):
                    migration = (self.name, "migration", *parts)
                    reading.facts.refer(parts[1], IMPORT, migration, line(pair), reading.owner(pair))

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        written = call_at(call.node)
        if written and (node := written.argument(0, "command_name")) and (name := string_in(node)):
            facts.refer(name, CALL, (self.name, "command", name), line(node), call.owner)
        return None

    def op_app(self, resolver: Resolver, path: str, name: str) -> Value:
        return resolver.denote(path, ("dotted_module", name))

    def op_config(self, resolver: Resolver, path: str, app: str) -> Value:
        """Find the configuration that Django takes for an app: the only one in its apps.py."""
        module = self.op_app(resolver, path, f"{app}.apps")
        if not isinstance(module, Module):
            return module
        classes = [Instance(module.path, key) for key in resolver.listed(module.path, _CONFIGS)]
        configs = [found for found in classes if resolver.bases(found)]
        return TypeOf(configs[0]) if len(configs) == 1 else None

    def op_migration(self, resolver: Resolver, path: str, label: str, name: str) -> Value:
        models = Orm(resolver)
        files = resolver.lookups.providers(_MIGRATION_NAMED + name)
        files = [file for file in files if models.is_in_app(posixpath.dirname(file), label)]
        if len(files) > 1:
            files = [file for file in files if posixpath.dirname(file) == posixpath.dirname(path)]
        return Module(files[0].removesuffix(".py"), files[0]) if len(files) == 1 else None

    def op_command(self, resolver: Resolver, path: str, name: str) -> Value:
        """Find what runs for a command. Of several, the order of the installed apps decides."""
        found = [_handler(resolver, file) for file in resolver.lookups.providers(_COMMAND_NAMED + name)]
        return found[0] if len(found) == 1 else guess(either(found))


def _handler(resolver: Resolver, path: str) -> Value:
    command = resolver.op_global(path, "Command")
    if not isinstance(command, TypeOf):
        return None
    method = resolver.member(command.instance, "handle")
    return either((command, method)) if isinstance(method, Function) else command
