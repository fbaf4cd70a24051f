"""Decides whether a site is broken, and whether the change is to blame.

A name is *gone* if it finds nothing now, and finds a definition once the removals are undone. So a name
that the linker never could resolve is not reported, and neither is a receiver that only changed its type.
A call *misfits* if it fits none of its callee's signatures, and those differ from the base's.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from tree_sitter import Node

from ix_hooks.graph import languages
from ix_hooks.graph.facts import CALL, DECORATOR, IMPORT, Expr, Reference, unnumbered
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.link.values import Function, Missing, Module, Value, options
from ix_hooks.graph.verify.base import Base, decoded
from ix_hooks.graph.verify.checker import Callee, Checker, Parameters, checker_for, misfit, place_of
from ix_hooks.graph.verify.delta import GONE, Delta
from ix_hooks.graph.verify.findings import REMOVED, SIGNATURE, Finding
from ix_hooks.graph.verify.index import Index, References
from ix_hooks.graph.verify.quota import Quota
from ix_hooks.graph.verify.world import World


class Suspects(NamedTuple):
    files: set[str]
    names: set[str] | None  # the names to look at in them; None for all


class Judge:
    """Judges the sites of one language. `now`, `before` and `undone` are its checker at three moments."""

    def __init__(self, language: str, base: Base, index: Index, now: World, deltas: dict[str, Delta]) -> None:
        self.base, self.index, self._make = base, index, checker_for(language)
        self.now = self._make(now)
        self.now.at_base = lambda: self.before
        self.deltas = {
            path: delta
            for path, delta in deltas.items()
            if delta.is_readable(path) and not self._is_replaced(path, delta)
        }
        self.now.changed = deltas
        self._has_deletions = any(delta.after is GONE for delta in self.deltas.values())
        # What some import is prepared not to find. Its users may be served by the fallback.
        self._optional: set[Value] = set()
        self._changed_signatures = cache(self._compare_signatures)
        # These read a whole file, and are asked for each site in it.
        self.parses = cache(self._is_well_formed)
        self.earlier_references = cache(self._earlier_references)
        self._lines = cache(lambda path: now.text(path).split("\n"))

    @cached_property
    def undone(self) -> Checker:
        return self._make(self.now.world.with_files({p: delta.undone() for p, delta in self.deltas.items()}))

    @cached_property
    def before(self) -> Checker:
        return self._make(self.now.world.with_files({p: delta.before for p, delta in self.deltas.items()}))

    def _earlier_references(self, path: str) -> References:
        """Read a changed file's references at the base. A new file had none."""
        delta = self.deltas[path]
        if delta.is_new:
            return {}
        if delta.before.references is None:
            return self.index.references(path)
        return delta.before.references

    def _is_replaced(self, path: str, delta: Delta) -> bool:
        """Tell whether a deleted file has a successor that is not indexed, as `fast.pyx` for `fast.py`."""
        folder, name = os.path.split(os.path.join(self.base.root, path))
        if delta.after is not GONE or not os.path.isdir(folder):
            return False
        stem, prefix = os.path.splitext(name)[0], path.removesuffix(name)
        return any(
            other.partition(".")[0] == stem and other.endswith(self._make.other_endings)
            for other in os.listdir(folder)
            if prefix + other not in self.now.world.paths
        )

    def breaks(self, suspects: Suspects, quota: Quota) -> list[Finding]:
        if not self.deltas:
            return []
        found: list[tuple[Value, Finding]] = []
        files_by_name: Counter[str] = Counter()
        spent: set[str] = set()
        words: set[str] = set()
        for path in reversed(self.in_turn(suspects.files)):
            if quota.is_over():
                break
            if spent and not any(word in self.now.world.text(path) for word in words):
                continue
            by_name = self._breaks_in(path, suspects.names, lambda reference: reference[0] not in spent)
            for name, sites in by_name.items():
                found += sites
                files_by_name[name] += any(meaning not in self._optional for meaning, _ in sites)
                if quota.is_enough(files_by_name[name]):
                    spent.add(name)
                    words = self._words_besides(spent)
        if quota.has_cut_short:
            # A fallback can serve these sites only from a file that they were resolved through.
            for path in self.index.consulted & suspects.files:
                self._breaks_in(path, suspects.names, lambda reference: reference[1] == IMPORT)
        return [each for meaning, each in found if meaning not in self._optional and self.parses(each.path)]

    def _words_besides(self, spent: set[str]) -> set[str]:
        """Collect the names of what else has changed, since one long list must not hide another break."""
        words = set()
        for delta in self.deltas.values():
            keys = delta.lost | delta.left | delta.changed_signatures | self.now.reconstructed(delta)
            for key in keys - delta.added:
                if spent.isdisjoint(parts := re.findall(r"[\w$]+", unnumbered(key))):
                    words.update(parts)
        return words

    def in_turn(self, paths: set[str]) -> list[str]:
        """Make a stack of files, with the changed ones on top and the tests at the bottom."""
        return sorted(paths, key=lambda path: (path not in self.deltas, is_test(path), path), reverse=True)

    def _breaks_in(
        self, path: str, names: set[str] | None, is_wanted: Callable[[Reference], bool]
    ) -> dict[str, list[tuple[Value, Finding]]]:
        """Judge some references of a file. The findings are given by the name that is used."""
        if path not in self.now.world.paths or not self.now.world.is_sound(path):
            return {}
        found: dict[str, list[tuple[Value, Finding]]] = {}
        references = self.now.world.references(path)
        for reference in filter(is_wanted, references):
            if self.is_suspect(path, reference, names):
                try:
                    found.setdefault(reference[0], []).extend(self._judge(path, reference, references))
                except Exception:
                    continue  # as in linking, a fault or a chain too long to follow costs one reference
        for checker in (self.now, self.undone, self.before):
            checker.resolver.lookups.finish_file(path)
        return found

    def is_suspect(self, path: str, reference: Reference, names: set[str] | None) -> bool:
        name, relation, expr = reference
        if names is None or name in names or (relation == IMPORT and self._has_deletions):
            return True
        # It may go by another name. For a call, only the graph knows which, and it has not seen every file.
        unmapped = self.now.world.overlay.get(path)
        if relation == CALL and expr and expr[0] != "member" and unmapped and unmapped.references is not None:
            return True
        if expr and expr[0] in ("global", "name"):
            expr = self.now.resolver.lookups.name(path, expr[1])
        return bool(expr and expr[0] == "imported" and str(expr[-1]).rpartition(" ")[2] in names)

    def _judge(
        self, path: str, reference: Reference, references: References
    ) -> Iterator[tuple[Value, Finding]]:
        name, relation, expr = reference
        if relation == IMPORT and not self.now.resolves_imports:
            return
        meaning = self.now.meaning(path, expr)
        if self.now.may_be_absent(expr, meaning):
            removal = self._removal(path, name, expr, meaning)
            for line, owner in references[reference]:
                if not (problem := removal or self._inner_removal(path, name, owner, expr, meaning)):
                    continue
                if self.must_find(path, line, name):
                    yield meaning, self.finding(path, line, problem, REMOVED)
                elif relation == IMPORT:
                    self._optional.add(meaning)
        elif relation in (CALL, DECORATOR) and (callee := self.now.callee(path, name, expr)):
            if not (compared := self._changed_signatures(callee)):
                return
            if path not in self.now.world.overlay and _still_fit(*compared):
                return  # which spares parsing every caller of a function that has gained an option
            for line, times in Counter(line for line, _ in references[reference]).items():
                calls = [call for call in self.calls_on(path, line, name) if self.now.may_be_call(call, expr)]
                problems = [self._misfit(path, callee, call) for call in calls]
                # Where a line calls two things of one name, there is no telling which call is whose.
                if any(problems) and (len(calls) == times or all(problems)):
                    yield None, self.finding(path, line, next(filter(None, problems)), SIGNATURE)

    def must_find(self, path: str, line: int, name: str) -> bool:
        """Tell whether a line uses a name in code, and is not prepared for it to be absent."""
        nodes = [node for node in self.now.mentions(path, line, name) if not node.is_extra]
        return bool(nodes) and not any(self.now.is_excused(path, node) for node in nodes)

    def calls_on(self, path: str, line: int, name: str) -> list[Node]:
        return [
            call
            for node in self.now.mentions(path, line, name)
            if node.text == name.encode() and (call := self.now.call_of(node))
        ]

    def finding(self, path: str, line: int, problem: str, kind: str) -> Finding:
        written = "".join(self._lines(path)[line - 1 : line])
        return Finding(path, line, problem, written.strip(), kind)

    # Removals.

    def _removal(self, path: str, name: str, expr: Expr, meaning: Value) -> str:
        was = self.undone.meaning(path, expr)
        if not was or not all(options(was)) or not options(was) or self.undone.may_be_absent(expr, was):
            return ""
        home, key = place_of(options(was)[0])
        wanted = meaning.name if isinstance(meaning, Missing) else key
        word = re.split(r"[.:]", wanted)[-1] or name
        if word in self.unreadable_words or not self.now.is_gone(path, expr, meaning, was, self.undone):
            return ""
        if isinstance(was, Module) and (delta := self.deltas.get(was.path)) and delta.after is GONE:
            return f"{was.path} no longer exists"
        if home not in self.deltas or self.now.resolver.lookups.has(home, key):
            # The definition is still there, but no longer to be had by this route.
            where = meaning.path if isinstance(meaning, Missing) else ""
            is_unimported = not where and bool(expr and expr[0] == "global") and home not in ("", path)
            if is_unimported or (where == path and wanted == word):
                if not self.parses(path):
                    return ""
                return f"{name if is_unimported else word} is no longer defined or imported here"
            key = wanted
            if where in self.now.world.paths:
                home = where
        if not self.parses(home):
            return ""
        label = unnumbered(key) or word
        if not home:
            return f"{label} no longer exists"
        moved = [other for other in self.deltas if other != home and self._gained(other, key)]
        if len(moved) == 1:
            return f"{label} is no longer in {home} (now in {moved[0]})"
        return f"{label} is no longer in {home}"

    def _inner_removal(self, path: str, name: str, owner: str, expr: Expr, meaning: Value) -> str:
        """Word the loss of a name that a function used to define, and that is now looked for outside it."""
        if path in self.deltas and expr and expr[0] in ("global", "lexical"):
            key = self.deltas[path].lost_around(owner, name)
            if key and self.now.is_gone(path, expr, meaning, Function(path, key), self.undone):
                return f"{name} is no longer in {key.rpartition('.')[0]}()"
        return ""

    def _gained(self, path: str, key: str) -> bool:
        return key in self.deltas[path].added and place_of(self.now.resolver.op_name(path, key))[0] == path

    @cached_property
    def unreadable_words(self) -> set[str]:
        """Collect the words of half-written files, into which a definition may have moved."""
        world = self.now.world
        unsound = [path for path in world.unsound() if languages.source_language(path) == self.now.language]
        broken = [
            world.text(path)
            for path, before in self.base.read(sorted(filter(self.base.may_differ, unsound))).items()
            if decoded(before, path) != world.text(path)
        ]
        return {word for text in broken for word in re.findall(r"[\w$]+", text)}

    def _is_well_formed(self, path: str) -> bool:
        delta = self.deltas.get(path)
        return not delta or self.now.is_well_formed(delta.before.text, delta.after.text)

    # Signatures.

    def _compare_signatures(self, callee: Callee) -> tuple[list[Parameters], list[Parameters]] | None:
        """Return a callee's signatures at the base and now, if both are known and they differ."""
        # A definition that has moved is compared with what it was in its old home.
        homes = [path for path, d in self.deltas.items() if callee.key in d.lost or callee.key in d.left]
        if not homes and self._is_untouched(callee):
            return None
        if not self.now.world.is_sound(callee.path) or not (now := self.now.signatures(callee)):
            return None
        origins = [callee]
        if len(homes) == 1:
            origins.append(callee._replace(path=homes[0]))
        for was in map(self.before.signatures, origins):
            if was and set(was) != set(now) and self.parses(callee.path):
                return was, now
        return None

    def _is_untouched(self, callee: Callee) -> bool:
        """Tell whether the change cannot have reached a callee, which spares parsing its files."""
        deciding = self.now.decided_by(callee)
        if deciding is None or any(place_of(each)[0] in self.deltas for each in deciding):
            return False
        return deciding == self.before.decided_by(callee)

    def _misfit(self, path: str, callee: Callee, call: Node) -> str:
        was, now = self._changed_signatures(callee) or ([], [])
        given = self.now.arguments(call)
        if given is None or not all(misfit(params, given) for params in now):
            return ""
        if self.now.is_excused(path, call):
            return ""
        if all(misfit(params, given) for params in was) and not self.is_new(path, call):
            return ""
        label = unnumbered(callee.key)
        if len(now) > 1 and self.now.has_overloads:
            return f"no overload of {label}() takes this number of arguments ({given.positional})"
        return f"{label}() {misfit(now[0], given, was[0])}"

    def is_new(self, path: str, call: Node) -> bool:
        """Tell whether a call was written since the base, and not merely moved or laid out anew."""
        if path in self.base.unknown or not path.isprintable():
            return False
        sources = [delta for other, delta in self.deltas.items() if other == path or delta.after is GONE]
        texts = [delta.before.text for delta in sources if not delta.is_new]
        if path not in self.deltas:
            texts.append(decoded(self.base.read([path])[path], path))
        return not any(_squeezed((call.text or b"").decode()) in _squeezed(text) for text in texts)


def _still_fit(was: list[Parameters], now: list[Parameters]) -> bool:
    """Tell whether each signature has only gained optional parameters at its end, so that old calls fit."""

    def extends(new: Parameters, old: Parameters) -> bool:
        added = new[len(old) :]
        return new[: len(old)] == old and all(is_optional for _, _, is_optional in added)

    return all(any(extends(new, old) for new in now) for old in was)


def _squeezed(code: str) -> str:
    return "".join(code.split()).replace(",)", ")").replace("'", '"')
