"""Reads includes and macros."""

import re
from bisect import bisect_right
from typing import NamedTuple

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, IMPORT, POSITIONAL, REST, VALUE, Expr, Facts, Param, Signature, union
from ix_hooks.graph.languages.c.conditions import Guard, exclude
from ix_hooks.graph.languages.c.names import DIRECTIVES, GUARD, INCLUDES, LANGUAGE, MACRO
from ix_hooks.graph.languages.c.preprocessor import Directive, without_text
from ix_hooks.graph.languages.common.names import ANY, Want, join
from ix_hooks.graph.languages.common.reader import Reader
from ix_hooks.graph.languages.syntax import line as line_of

_INCLUDE = re.compile(r'\s*(?:"([^"\n]+)"|<([^>\n]+)>)')
_DEFINE = re.compile(r"[\s\\]*(\w+)(?:\(([^)]*)\))?")
_NAMESPACE = re.compile(r"[\s\\]*namespace\s+([\w:]+)[\s\\]*\{")
_MAX_REDEFINITIONS, _MAX_OPENING = 50, 300
# A name before a parenthesis, and what stands before the name if that makes it no plain call.
_CALL = re.compile(r"(\.|->|::|#|\b(?!return\b|else\b|do\b)\w+\s)?\s*\b([A-Za-z_]\w*)\s*\(")


class Temporary(NamedTuple):
    """A macro that its file undefines again."""

    start: int
    end: int
    guard: Guard
    meaning: Expr


class Directives(Reader):
    language = LANGUAGE

    def __init__(self, path: str, facts: Facts) -> None:
        super().__init__(path, facts)
        self._temporary: dict[str, list[Temporary]] = {}
        self._directives: list[Directive] = []
        # The `#define` and `#undef` lines of each name.
        self._history: dict[str, list[Directive]] = {}

    # Guards.

    def guard_at(self, line: int) -> Guard:
        index = bisect_right(self._directives, line, key=lambda directive: directive.line)
        return self._directives[index - 1].guard if index else ()

    def note_guard(self, key: str, line: int) -> None:
        if guard := self.guard_at(line):
            self.facts.names[key + GUARD] = ("list", *guard)

    def define(self, name: Node, node: Node, kind: str, role: str = "", called: str = "") -> str:
        key = super().define(name, node, kind, role, called)
        self.note_guard(key, line_of(name))
        return key

    # Macros.

    def temporary(self, name: Node) -> Expr:
        """Find what a name means, if it stands between a `#define` and an `#undef` of it."""
        spans = self._temporary.get(self.word(name)) if self._temporary else None
        if not spans:
            return None
        line = line_of(name)
        guard = self.guard_at(line)
        count = bisect_right(spans, line, key=lambda span: span.start)
        recent = spans[max(count - _MAX_REDEFINITIONS, 0) : count]
        held = [span for span in recent if span.start < line < span.end and not exclude(span.guard, guard)]
        meanings = [span.meaning for span in held]
        if len(held) > 1 or (held and not set(held[0].guard) <= set(guard)):
            meanings.append(None)
        return union(meanings)

    def is_undefined(self, name: str, line: int) -> bool:
        """Tell whether the file has undefined a name above a line, or defines it only further down."""
        history = self._history.get(name)
        if not history:
            return False
        above = history[: bisect_right(history, line, key=lambda directive: directive.line)]
        if not above:
            return history[0].word == "define" and f"?{name}" not in history[0].guard
        return above[-1].word == "undef" and _always_follows(above[-1], self.guard_at(line), name)

    def named(self, name: Node, relation: str, want: Want = ANY) -> Expr:
        if macro := self.temporary(name):
            return self.refer(name, relation, macro)
        return super().named(name, relation, want)

    def directives(self, found: list[Directive]) -> None:
        self.provide(f"file {self.path.rpartition('/')[2]}")
        self._directives = found
        for directive in found:
            written = directive.rest.decode(errors="replace")
            if directive.word in ("define", "undef") and (match := _DEFINE.match(written)):
                self._history.setdefault(match[1], []).append(directive)
        for directive in found:
            if directive.word == "define":
                self._macro(directive)
            elif directive.word == "include":
                self._include(directive)

    def decorations(self, found: list[tuple[str, int]]) -> None:
        """Record the uses of the macros that were blanked before parsing."""
        for name, line in found:
            self.facts.refer(name, CALL, ("in_macro", name, self.guard_at(line)), line, "")

    def _include(self, directive: Directive) -> None:
        if match := _INCLUDE.match(directive.rest.decode(errors="replace")):
            spec, is_quoted = match[1] or match[2], bool(match[1])
            self.append(INCLUDES, (spec, is_quoted, directive.guard))
            self.provide(f"includes {spec.rpartition('/')[2]}")
            self.facts.refer(spec, IMPORT, ("include", spec, is_quoted), directive.line, "")

    def _after(self, name: str, definition: Directive) -> list[Directive]:
        """List the next `#define` and `#undef` lines of a macro, in the builds that have it."""
        history = self._history[name]
        start = bisect_right(history, definition.line, key=lambda directive: directive.line)
        return [
            later
            for later in history[start : start + _MAX_REDEFINITIONS]
            if not exclude(later.guard, definition.guard)
        ]

    def _end_of(self, name: str, definition: Directive) -> int:
        """Find the line of the `#undef` that ends a macro in every build, or 0."""
        for later in self._after(name, definition):
            if later.word == "undef" and _always_follows(later, definition.guard, name):
                return later.line
        return 0

    def _macro(self, directive: Directive) -> None:
        rest, line = directive.rest, directive.line
        written = rest.decode(errors="replace")
        match = _DEFINE.match(written)
        if not match:
            return
        name, lines = match[1], (line, line + written.count("\n"))
        if match[2] is None and not written[match.end() :].partition("/")[0].strip():
            return  # an include guard or a switch
        kind = "variable" if match[2] is None else "function"
        key = self.facts.define("", name, kind, line + written.count("\n", 0, match.start(1)), lines)
        self.facts.signatures[key] = Signature(params=_parameters(match[2] or ""), flags=("", MACRO))
        meaning: Expr = ("variable", key, None) if match[2] is None else ("function", key)
        self.note_guard(key, line)
        if end := self._end_of(name, directive):
            self._temporary.setdefault(name, []).append(Temporary(line, end, directive.guard, meaning))
        else:
            self.declare(name, meaning)
            if any(later.word == "undef" for later in self._after(name, directive)):  # in some builds
                self.facts.names[key + GUARD] = ("list", *directive.guard, f"?{name}")
        own = {name, *re.findall(r"\w+", match[2] or "")}
        for number, code in enumerate(without_text(rest).decode(errors="replace").split("\n"), line):
            for before, called in _CALL.findall(" ".join(code.split())):
                if not before and called not in own:
                    self.facts.refer(called, CALL, ("in_macro", called, directive.guard), number, key)
        body = without_text(rest).decode(errors="replace")[match.end() :].strip(" \t\r\n\\")
        self._opened_namespaces(body)
        if body.isidentifier() and body not in own:  # another name for a function
            self.facts.refer(body, VALUE, ("in_macro", body, directive.guard), line, key)

    def _opened_namespaces(self, body: str) -> None:
        """What stands after a macro that opens a namespace is read as global, so each must see the other."""
        full, position = "", 0
        while opened := _NAMESPACE.match(body, position, _MAX_OPENING):
            full, position = join(full, opened[1].replace("::", ".")), opened.end()
            self.provide(f"{full}.")
            self.provide(f"opens {full}")
            self.declare(DIRECTIVES, ("space", "", full))


def _parameters(listed: str) -> tuple[Param, ...]:
    names = re.findall(r"\w*\s*\.\.\.|\w+", re.sub(r"/\*.*?\*/", "", listed))
    return tuple(("", REST, True, None) if "." in name else (name, POSITIONAL, False, None) for name in names)


def _always_follows(undef: Directive, guard: Guard, name: str) -> bool:
    """Tell whether every build with a guard has an `#undef`. An `#ifdef` of its own name is no condition."""
    return set(undef.guard) <= {*guard, name}
