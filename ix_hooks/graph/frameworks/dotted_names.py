"""Dotted paths in strings: in settings, as a mock's target, and given to a loader.

That covers logging configuration, `import_string`, `patch`, `patch.object` and `monkeypatch`, and the entry
points in `pyproject.toml`, `setup.cfg` and `setup.py`. Computed paths, and those in YAML and INI files, are
not resolved.

Tried on sissbruecker/linkding, bookwyrm-social/bookwyrm and flaskbb/flaskbb.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ix_hooks.graph.facts import IMPORT, VALUE, Expr, Facts
from ix_hooks.graph.frameworks.base import CallSite, Framework
from ix_hooks.graph.frameworks.kit.calls import call_at, words
from ix_hooks.graph.frameworks.kit.python import string_in, strings_in
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.python import dotted
from ix_hooks.graph.languages.syntax import children, line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Missing, Value, each

_SETTINGS_PATH = re.compile(r"(?:^|/|_)(?:settings|config|celeryconfig)(?:_\w+)?(?:\.py$|/\w+\.py$)")
_SETTINGS = re.compile(rb"(?m)^(?:INSTALLED_APPS|MIDDLEWARE|LOGGING\w*) \+?=|dictConfig\(")
_DOTTED_STRING = re.compile(rb"""["']([A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+)["']""")
_ENTRY_POINT = re.compile(rb"""[\w.-]+ *= *([A-Za-z_][\w.]*:[\w.]+)""")
# Variables of any module whose strings a framework imports.
_LOADED = re.compile(rb"(?m)^(default_app_config|handler[45]0\d|pytest_plugins) =")
_LOADED_CUES = (b"default_app_config", b"handler4", b"handler5", b"pytest_plugins")
_FILE_ENDINGS = words("""
    cfg com conf css csv db env html ini js json key log org pem py sqlite toml txt xml yaml yml""")
# Calls whose first argument is a dotted path, and those that take settings.
_LOADERS = words("""
    async_task autodiscover_tasks config_from_object enqueue from_object import_module import_string
    load_object patch resolve_name symbol_by_name""")
_TAKING_SETTINGS = words("Celery modify_settings override_settings")
# Calls that replace an attribute, by what their receiver's name ends in.
_PATCHERS = {
    "object": "patch",
    "multiple": "patch",
    "dict": "patch",
    "spy": "mocker",
    "setattr": "patch",
    "delattr": "patch",
}


class DottedNames(Framework):
    watched_calls = frozenset((*_LOADERS, *_TAKING_SETTINGS, *_PATCHERS, "run", "setdefault"))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        if not layout.is_test(path) and (_SETTINGS_PATH.search(path) or _SETTINGS.search(source)):
            for content in reading.find(_DOTTED_STRING):
                if content.parent and _is_setting(content.parent):
                    self._read_setting(facts, content.parent, reading.owner(content))
        for name in reading.find(_LOADED) if any(cue in source for cue in _LOADED_CUES) else ():
            for string in strings_in(name.parent and name.parent.child_by_field_name("right")):
                self._refer(facts, string_in(string), line(string), reading.owner(string))
        if path.endswith("setup.py") and b"entry_points" in source:
            for found in _ENTRY_POINT.finditer(source):
                self._refer(facts, found[1].decode(), source.count(b"\n", 0, found.start()) + 1, "")

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        written = call_at(call.node)
        assert written
        receiver, target = text(written.receiver), written.argument(0, "target")
        if call.name in _TAKING_SETTINGS:
            for value in written.keywords.values():
                for string in _strings_below(value):
                    self._read_setting(facts, string, call.owner)
            return None
        if call.name in _PATCHERS:
            if not receiver.endswith(_PATCHERS[call.name]):
                return None
            attribute = written.argument(1, "attribute", "name")
            if attribute and call.args and call.args[0] and not string_in(target) and string_in(attribute):
                member = (self.name, "named", ("probed", call.args[0], string_in(attribute)))
                facts.refer(string_in(attribute), VALUE, member, line(attribute), call.owner)
        elif call.name == "setdefault":
            target = written.argument(1) if string_in(target).endswith("SETTINGS_MODULE") else None
        elif call.name == "run" and receiver != "uvicorn":
            return None
        for string in strings_in(target):
            self._refer(facts, string_in(string), line(string), call.owner)
        return None

    def _read_setting(self, facts: Facts, string: Node, owner: str) -> None:
        """Read a string that may be anything. As a key it may be a logger's name, and so is no module."""
        written = string_in(string)
        is_key = string.next_sibling is not None and string.next_sibling.type == ":"
        if re.search("[.:]", written) and written.rpartition(".")[2] not in _FILE_ENDINGS:
            self._refer(facts, written, line(string), owner, may_be_module=not is_key)

    def _refer(self, facts: Facts, written: str, number: int, owner: str, may_be_module: bool = True) -> None:
        for name, relation, expr in dotted.references(written):
            if may_be_module or relation != IMPORT:
                facts.refer(name, relation, (self.name, "named", expr), number, owner)

    def op_named(self, resolver: Resolver, path: str, expr: Expr) -> Value:
        return each(resolver.denote(path, expr), lambda found: None if isinstance(found, Missing) else found)


def _is_setting(string: Node) -> bool:
    """Tell a value from a docstring, and from the name of a logger or the text of a message."""
    around = string.parent
    if around is None or around.type in ("expression_statement", "comparison_operator"):
        return False
    call = call_at(around.parent) if around.type == "argument_list" else None
    return call is None or call.name not in ("getLogger", "get_logger", "print")


def _strings_below(node: Node) -> Iterator[Node]:
    if node.type == "string":
        yield node
    elif node.type in ("list", "tuple", "dictionary", "pair", "binary_operator"):
        for part in children(node):
            yield from _strings_below(part)
