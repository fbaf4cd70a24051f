"""Judges the code that a change adds: does the project have what it uses?

Here there is no earlier definition to go by, so a language must vouch that nothing unseen can provide a name.
What was already wanting at the base is not the change's doing, and is left out.
"""

from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, DECORATOR, Reference, unnumbered
from ix_hooks.graph.link.values import Value
from ix_hooks.graph.verify.advice import advice_on
from ix_hooks.graph.verify.checker import Callee, Parameters, misfit
from ix_hooks.graph.verify.delta import GONE, Delta
from ix_hooks.graph.verify.findings import ARGUMENTS, UNDEFINED, Finding
from ix_hooks.graph.verify.index import References
from ix_hooks.graph.verify.judge import Judge

# How far above a changed line a call that takes it as an argument is looked for.
_LONGEST_CALL = 60
_BARE = ("global", "lexical")


class NewCode:
    def __init__(self, judge: Judge) -> None:
        self._judge, self._now = judge, judge.now
        self._signatures = cache(judge.now.signatures_for_new_code)

    def findings(self) -> list[Finding]:
        found: list[Finding] = []
        for path, delta in self._judge.deltas.items():
            if delta.after is not GONE:
                found += self._in_file(path, delta)
                self._now.resolver.lookups.finish_file(path)
        return [each for each in found if self._judge.parses(each.path)]

    def _in_file(self, path: str, delta: Delta) -> Iterator[Finding]:
        references = self._now.world.references(path)
        earlier = self._judge.earlier_references(path)
        open_calls = _open_calls(delta)
        for reference, places in references.items():
            _, relation, expr = reference
            lines = [line for line, _ in places]
            # A name on an old line is looked for anew when its local variable has been taken out.
            if reference in earlier or not expr or expr[0] not in _BARE:
                lines = [line for line in lines if line in delta.new_lines or line in open_calls]
            if not lines:
                continue
            try:
                meaning = self._now.meaning(path, expr)
                if self._now.may_be_absent(expr, meaning):
                    yield from self._undefined(path, reference, meaning, lines)
                elif relation in (CALL, DECORATOR):
                    yield from self._misfits(path, reference, references, lines)
            except Exception:
                continue  # as in linking, a fault or a chain too long to follow costs one reference

    def _undefined(
        self, path: str, reference: Reference, meaning: Value, lines: list[int]
    ) -> Iterator[Finding]:
        name = reference[0]
        problem = self._now.undefined(path, reference, meaning)
        if not problem or name in self._judge.unreadable_words or self._was_wanting(name, meaning):
            return
        wanting = [line for line in sorted(set(lines)) if self._judge.must_find(path, line, name)]
        if not wanting:
            return
        advice = advice_on(self._now, path, reference, meaning)
        for line in wanting:
            yield self._judge.finding(path, line, problem, UNDEFINED)._replace(advice=advice)

    def _was_wanting(self, name: str, meaning: Value) -> bool:
        """Tell whether a changed file used the name in vain at the base, as code that is only moved did."""
        before = self._judge.before
        for path in self._judge.deltas:
            for other, _, expr in self._judge.earlier_references(path):
                if other == name and _wanted(before.meaning(path, expr)) == _wanted(meaning):
                    return True
        return False

    def _misfits(
        self, path: str, reference: Reference, references: References, lines: list[int]
    ) -> Iterator[Finding]:
        name, _, expr = reference
        callee = self._now.callee_of_new_code(path, name, expr)
        if not callee or not self._now.world.is_sound(callee.path):
            return
        if not (signatures := self._signatures(callee)):
            return
        for line in sorted(set(lines)):
            calls = self._judge.calls_on(path, line, name)
            calls = [call for call in calls if self._now.may_be_call(call, expr)]
            problems = [self._misfit(path, callee, signatures, call) for call in calls]
            # Where a line calls two things of one name, there is no telling which call is whose.
            times = sum(at == line for at, _ in references[reference])
            if any(problems) and (len(calls) == times or all(problems)):
                yield self._judge.finding(path, line, next(filter(None, problems)), ARGUMENTS)

    def _misfit(self, path: str, callee: Callee, signatures: list[Parameters], call: Node) -> str:
        given = self._now.arguments(call)
        if given is None or not all(misfit(params, given) for params in signatures):
            return ""
        if self._now.is_excused(path, call) or not self._judge.is_new(path, call):
            return ""
        if self._now.may_fit_another(callee, given):
            return ""
        label = unnumbered(callee.key)
        if len(signatures) > 1 and self._now.has_overloads:
            return f"no overload of {label}() takes this number of arguments ({given.positional})"
        return f"{label}() {misfit(signatures[0], given).removeprefix('now ')}"


def _wanted(meaning: Value) -> tuple[type, object]:
    """Say what was looked for, without the file in which it was."""
    return type(meaning), getattr(meaning, "name", meaning)


def _open_calls(delta: Delta) -> set[int]:
    """Find the lines above each change that leave a bracket open, so that it may be among their arguments."""
    lines = delta.after.text.split("\n")
    return {
        at + 1
        for change in delta.differences
        for at in range(change.new_start)[-_LONGEST_CALL:]
        if lines[at].count("(") > lines[at].count(")") and not _is_closed(lines[at : change.new_start])
    }


def _is_closed(lines: list[str]) -> bool:
    """Tell whether the first line's brackets end here. A string may hold one, so the indents must agree."""
    text = "".join(lines)
    if text.count("(") > text.count(")"):
        return False
    first, *others = (len(line) - len(line.lstrip()) for line in lines if line.strip())
    return any(depth <= first for depth in others)
