"""Works out what a shell word expands to, as far as that takes no more than the script's own text."""

import posixpath

from tree_sitter import Node

from ix_hooks.graph.languages.crossfile.paths import MAX_PATH, ROOT, UNKNOWN
from ix_hooks.graph.languages.syntax import children, text

_MAX_DEPTH = 20
_OWN_PATH = ("0", "BASH_SOURCE", "BASH_SOURCE[0]")


class Expander:
    def __init__(self, path: str) -> None:
        self._values = dict.fromkeys(_OWN_PATH, f"{ROOT}/{path}")

    def assign(self, name: str, value: str) -> None:
        """A variable that is given two values may have either."""
        self._values[name] = value if self._values.get(name, value) == value else UNKNOWN

    def expand(self, node: Node, depth: int = 0) -> str:
        value = self._expand(node, depth + 1) if depth < _MAX_DEPTH else UNKNOWN
        return value if len(value) <= MAX_PATH else UNKNOWN

    def _expand(self, node: Node, depth: int) -> str:
        match node.type:
            case "word" | "string_content" | "number":
                return text(node)
            case "raw_string":
                return text(node)[1:-1]
            case "string" | "concatenation" | "command_name":
                return "".join(self.expand(part, depth) for part in children(node))
            case "simple_expansion":
                return self._values.get(text(node).strip()[1:], UNKNOWN)
            case "expansion":
                return self._parameter(text(node).strip()[2:-1])
            case "command_substitution":
                return self._output(node, depth)
        return UNKNOWN

    def _parameter(self, inside: str) -> str:
        if inside.endswith("%/*"):
            return _dirname(self._values.get(inside[:-3], UNKNOWN))
        name = inside.partition(":-")[0]
        return self._values.get(name if name in _OWN_PATH else inside, UNKNOWN)

    def _output(self, substitution: Node, depth: int) -> str:
        """What `dirname`, `realpath`, `readlink -f` or `cd ... && pwd` prints."""
        commands, pending = [], children(substitution)[::-1]
        while pending:
            node = pending.pop()
            if node.type in ("list", "redirected_statement"):
                pending += children(node)[::-1]
            elif node.type != "file_redirect":
                commands.append(node)
        names = [text(command.child_by_field_name("name")) for command in commands]
        words = commands[0].children_by_field_name("argument") if commands else []
        operands = [word for word in words if not text(word).startswith("-")]
        if len(operands) != 1:
            return UNKNOWN
        value = self.expand(operands[0], depth)
        if names == ["dirname"]:
            return _dirname(value)
        is_same = names in (["realpath"], ["readlink"], ["cd", "pwd"], ["cd", "exit", "pwd"])
        return value if is_same else UNKNOWN


def _dirname(path: str) -> str:
    if UNKNOWN in path or path.rstrip("/").endswith((".", ROOT)):
        return UNKNOWN if UNKNOWN in path else f"{path}/.."
    return posixpath.dirname(path.rstrip("/")) or "."
