"""Constants that hold a URL or a part of one, which routes and clients in other files are built from."""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.calls import field
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.kit.texts import HOLDS_TEXT
from ix_hooks.graph.languages.syntax import children, text

# The `=` before a string with a slash in it, or a prefix that is named as one.
_ASSIGNMENT = re.compile(
    rb"""=(?<=(=))[ ](?:[\w.]+[ ]\+[ ])?f?["'`][^"'`\s]*/
    | PREFIX\b[^=\n]{0,20}(=)[ ]f?["'] | _PATH\b[^=\n]{0,20}(=)[ ]f?["']""",
    re.VERBOSE,
)
_RETURN = re.compile(rb"""(return)(?<!\wreturn) (?:[\w.]+ \+ )?f?["'`](?:/|\$?\{[\w.]+\}/)""")


class UrlConstants(Framework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if path.endswith((".java", ".kt")):
            from ix_hooks.graph.frameworks.kit.jvm_reading import JvmReading

            JvmReading(path, facts).add_constants()
            return
        reading = Reading(path, facts)
        for statement in reading.find(_RETURN):
            _add_result(reading, statement)
        for assignment in reading.find(_ASSIGNMENT):
            parts = children(assignment)
            if not parts:  # the match is inside a string
                continue
            name = field(assignment, "left", "name") or parts[0]
            constant = reading.definition(next(iter(children(name)), name))
            if not constant or constant.role == "local":
                continue
            key, held = HOLDS_TEXT + constant.key, ("list", *reading.text(parts[-1]))
            if facts.names.setdefault(key, held) != held:  # it is assigned twice
                facts.names[key] = ("list", None)


def _add_result(reading: Reading, statement: Node) -> None:
    """Keep the URL that a function builds, if it returns nothing else."""
    body, values = statement.parent, children(statement)
    if not values or not body or not body.parent or len(re.findall(r"\breturn\b", text(body))) != 1:
        return
    if function := reading.definition(field(body.parent, "name")):
        reading.facts.names[HOLDS_TEXT + function.key] = ("list", *reading.text(values[0]))
