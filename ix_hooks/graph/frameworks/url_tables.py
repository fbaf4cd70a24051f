"""URLs that a script keeps for other files: in constants, object literals, enums, and small functions."""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.calls import field, words
from ix_hooks.graph.frameworks.kit.scripts import FUNCTIONS, GIVEN_URL, Script, ancestors, label_of
from ix_hooks.graph.frameworks.kit.texts import HOLDS_TEXT
from ix_hooks.graph.languages.syntax import children

# A value that is the string of a URL, or any string that is named as a prefix.
_URL = re.compile(
    rb"""(?:[=:?>|+]|return)\s*(["'`])(?:/|https?://|api/|\$\{[^}\n]*\}/)
    | (?:PREFIX|_PATH|_ROUTE)\b[^=\n]{0,20}=[ ](["'])""",
    re.VERBOSE,
)
_ENUM = re.compile(rb"(enum)(?<!\wenum)\s+\w*(?:Route|Path|Endpoint|Url|Api)")
_NAMED_VALUES = words("enum_assignment field_definition pair public_field_definition variable_declarator")
_AROUND_VALUE = words("""
    as_expression binary_expression parenthesized_expression satisfies_expression ternary_expression""")
_AROUND_TABLE = words("""
    arguments as_expression call_expression enum_body object parenthesized_expression satisfies_expression""")
# A file with more is data.
_MAX_URLS = 1000


class UrlTables(Framework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        script = Script(path, facts)
        values = [_whole_value(string) for string in script.find(_URL)]
        for enum in script.find(_ENUM):
            values += filter(None, (field(member, "value") for member in children(field(enum, "body"))))
        for value in values[:_MAX_URLS]:
            if key := _key_of(script, value):
                parts = [None if part == GIVEN_URL else part for part in script.text(value)]
                if facts.names.setdefault(HOLDS_TEXT + key, ("list", *parts)) != ("list", *parts):
                    facts.names[HOLDS_TEXT + key] = ("list", None)  # a function with several results


def _whole_value(node: Node) -> Node:
    while node.parent and node.parent.type in _AROUND_VALUE:
        node = node.parent
    return node


def _key_of(script: Script, value: Node) -> str:
    """Name what holds or returns a value: a definition's key, and then any properties that lead to it."""
    holder = value.parent
    if holder and holder.type == "return_statement":
        holder = next((around for around in ancestors(holder) if around.type in FUNCTIONS), None)
    if holder and holder.type in ("arrow_function", "function_expression"):
        holder = holder.parent
    if not holder or holder.type not in _NAMED_VALUES | FUNCTIONS:
        return ""
    members = ""
    for around in (holder, *ancestors(holder)):
        if definition := script.definition(field(around, "name", "key")):
            return "" if definition.role == "local" else definition.key + members
        if around.type == "export_statement":
            return f"default{members}"
        if around.type in ("pair", "enum_assignment"):
            members = f".{label_of(around)}{members}"
        elif around.type not in _AROUND_TABLE:
            break
    return ""
