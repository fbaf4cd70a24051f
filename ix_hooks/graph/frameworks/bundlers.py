"""The import aliases in the configuration of Vite, webpack, and the tools that are built on or like them.

They are left in the file's table, where `languages/typescript/modules.py` finds them.

The other tools are Vitest, Rspack, Rollup, Vue CLI, CRACO, Next, Nuxt, SvelteKit, Astro and Quasar. `alias`
may be an object, a list, an assignment or `.set()`, built from `path`, `URL` and the file's own constants and
functions. `resolve.modules` is read too. A dependency brings SvelteKit's `$lib`, the `@` of Vue CLI and
Laravel, and Quasar's aliases. A tsconfig's `paths` come first. Where two configurations differ, no edge is
certain.

Not resolved: values from another file, a loop or the environment, patterns that are more than a prefix, and a
test runner's mocks.

Tried on PanJiaChen/vue-element-admin, yangzongzhuan/RuoYi-Vue3, react-boilerplate/react-boilerplate and
sveltejs/realworld.
"""

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.calls import call_at, call_named_by, field
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.kit.settings import Pattern, Settings, listed, mapping, strings
from ix_hooks.graph.languages.syntax import text
from ix_hooks.graph.languages.typescript import aliases
from ix_hooks.graph.languages.typescript.aliases import FROM_PACKAGE, is_absolute
from ix_hooks.graph.languages.typescript.scopes import name_of

_ALIAS = re.compile(rb"\b(alias|aliases|resolveAlias|addWebpackAlias|addAliases)\b")
_MODULES = re.compile(rb"\b(modules)\b")
_LIBRARY = re.compile(rb"\b(lib)\s*:")
# A regular expression that is only a prefix or a whole name, perhaps with a group for the rest.
_PLAIN_PATTERN = re.compile(r"\^?((?:[\w@~#-]|\\[^\w])+)(\(\.[*+]\))?(\$?)")
# The tools for which a target such as `src/parts` is a folder, and not a package.
_TAKES_FOLDERS = ("svelte.config.", "vite.config.")


class Bundlers(Framework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        settings = Settings(reading)
        for word in reading.find(_ALIAS):
            around = _keys_around(word)
            if "nitro" in around:  # which hold only on the server
                continue
            is_for_tests = "test" in around or "vitest" in path
            kind = aliases.IN_TESTS if is_for_tests else aliases.DECLARED
            for name, target in _declared_at(word, settings):
                _add(facts, path, kind, name, target)
        for word in reading.find(_MODULES):
            if "resolve" in _keys_around(word)[1:2] or text(word.parent).endswith("resolve.modules"):
                _add_module_folders(facts, path, _given_to(word, settings))
        for word in reading.find(_LIBRARY):
            if _keys_around(word)[1:2] == ["files"]:  # SvelteKit's
                _add(facts, path, aliases.DECLARED, "$lib", _given_to(word, settings))


def _keys_around(node: Node | None) -> list[str]:
    """Name the properties that a node is in, from the inside out."""
    found = []
    while node:
        if node.type == "pair":
            found.append(name_of(field(node, "key")))
        node = node.parent
    return found


def _given_to(word: Node, settings: Settings) -> Any:
    """Work out what a setting is given: as a property or a variable, by assignment, or in a call."""
    if word.type == "shorthand_property_identifier":
        return settings.value(word)
    if call := call_named_by(word):
        return settings.value(call.argument(0))
    place = word
    while place.parent and place.parent.type in ("string", "member_expression"):
        place = place.parent
    holder = place.parent
    if holder is None:
        return None
    if field(holder, "key", "left", "name") == place:
        return settings.value(field(holder, "value", "right"))
    call = call_at(holder)
    if call and call.name in ("push", "unshift", "add"):
        return [settings.value(arg) for arg in call.args]
    return None


def _declared_at(word: Node, settings: Settings) -> Iterator[tuple[Any, Any]]:
    """Yield the names and targets that one `alias` is given."""
    table = word.parent
    if table and table.type == "member_expression" and field(table, "property") == word:
        yield from _set_one_by_one(table, settings)
        if table.parent and table.parent.type == "member_expression" and "push" not in text(table.parent):
            return
    given = _given_to(word, settings)
    given = mapping(given).get("entries", given)  # Rollup's plugin
    if isinstance(given, dict):
        yield from given.items()
        return
    for entry in map(mapping, listed(given)):
        yield entry.get("find") or entry.get("name"), entry.get("replacement") or entry.get("alias")


def _set_one_by_one(table: Node, settings: Settings) -> Iterator[tuple[Any, Any]]:
    """Read `alias["@"] = a`, `alias.parts = a`, and `alias.set("@", a).set("~", b)`."""
    entry = table.parent
    around = entry.parent if entry else None
    if entry and around and field(around, "left") == entry:
        name = text(field(entry, "property")) or settings.value(field(entry, "index"))
        yield name, settings.value(field(around, "right"))
    while (call := call_at(around)) and call.name == "set":
        yield settings.value(call.argument(0)), settings.value(call.argument(1))
        around = call.node.parent.parent if call.node.parent else None


def _add(facts: Facts, path: str, kind: str, name: Any, given: Any) -> None:
    targets = [found for target in strings(given) for found in _meanings(path, target)]
    if not targets:
        return
    if isinstance(name, Pattern):
        _add_regular(facts, path, kind, name, targets)
    elif not isinstance(name, str) or not name:
        return
    elif "*" in name:
        aliases.add_pattern(facts, path, kind, name, *targets)
    elif name.endswith("$") and len(name) > 1:  # webpack's sign for a whole name
        aliases.add_pattern(facts, path, kind, name[:-1], *targets)
    else:
        aliases.add_alias(facts, path, kind, name.rstrip("/"), *(target.rstrip("/") for target in targets))


def _meanings(path: str, target: str) -> list[str]:
    if target.startswith((".", "/")):
        return [f"{FROM_PACKAGE}/{target}"]
    if not is_absolute(target) and path.rpartition("/")[2].startswith(_TAKES_FOLDERS):
        return [f"{FROM_PACKAGE}/{target}", target]
    return [target]


def _add_regular(facts: Facts, path: str, kind: str, name: Pattern, targets: list[str]) -> None:
    plain = _PLAIN_PATTERN.fullmatch(name.source)
    if not plain:
        return
    prefix, group, end = plain[1].replace("\\", ""), plain[2], plain[3]
    if group:
        aliases.add_pattern(facts, path, kind, f"{prefix}*", *(each.replace("$1", "*") for each in targets))
    elif end:
        aliases.add_pattern(facts, path, kind, prefix, *targets)
    else:
        aliases.add_pattern(facts, path, kind, f"{prefix}*", *(f"{each}*" for each in targets))


def _add_module_folders(facts: Facts, path: str, given: Any) -> None:
    targets = []
    for folder in strings(given):
        if "node_modules" not in folder:
            targets.append(f"{folder}/*" if is_absolute(folder) else f"{FROM_PACKAGE}/{folder}/*")
    if targets:
        aliases.add_pattern(facts, path, aliases.SEARCHED, "*", *targets)
