"""Compares the work tree with a base, and gathers what is needed to judge the sites that may be affected."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from typing import TypeVar

from ix_hooks.core.context import notify
from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.link import lookups
from ix_hooks.graph.link.linker import with_directories
from ix_hooks.graph.link.values import Instance
from ix_hooks.graph.verify import present
from ix_hooks.graph.verify.base import Base, Changes, is_verified
from ix_hooks.graph.verify.checker import checker_for
from ix_hooks.graph.verify.conflicts import conflict_markers
from ix_hooks.graph.verify.delta import GONE, UNWRITTEN, Delta, words
from ix_hooks.graph.verify.findings import Finding
from ix_hooks.graph.verify.index import Index, Parse, parsed
from ix_hooks.graph.verify.judge import Judge, Suspects
from ix_hooks.graph.verify.new_code import NewCode
from ix_hooks.graph.verify.present import Known
from ix_hooks.graph.verify.quota import Quota
from ix_hooks.graph.verify.syntax import syntax_errors
from ix_hooks.graph.verify.world import World

Found = TypeVar("Found")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.index.scan import Listing


class Comparison:
    """One comparison, to be closed afterwards.

    A hook gives what is `known` to have changed, and a `quota`, since it has neither time nor room for all.
    """

    def __init__(
        self,
        project: Project,
        base: Base,
        changes: Changes,
        known: Known | None = None,
        quota: Quota | None = None,
        parse: Parse = parsed,
    ) -> None:
        self.project, self.base, self.changes = project, base, changes
        self._known, self.quota = known, quota or Quota()
        self.index = Index(project, parse)
        self.listing = cache(self._list)

    def _list(self) -> Listing:
        from ix_hooks.graph.index.scan import scan  # which a hook seldom needs

        return scan(self.project)

    def close(self) -> None:
        self.index.close()

    def delta(self, path: str) -> Delta:
        before, after = self.changes[path]
        was = self.index.version(path, before)
        is_new = path in self.base.created
        if is_new and (not before or was.problem):
            was = UNWRITTEN
        return Delta(was, GONE if after is None else self.index.version(path, after), is_new)

    @cached_property
    def deltas(self) -> dict[str, Delta]:
        """Compare the facts of the changed files in the languages that are verified."""
        return {path: self.delta(path) for path in self.changes if is_verified(path)}

    def broken_files(self) -> list[Finding]:
        """Find new conflict markers and syntax errors. That takes no graph."""
        written = self.base.written(self.changes)
        # Markers that `git stash pop` wrote have joined the hook's base, so they are counted in the commit.
        marked = [each.path for each in conflict_markers({p: (b"", now) for p, (_, now) in written.items()})]
        committed = Base(self.base.root, self.base.commit, {}, set()).read(marked)
        markers = conflict_markers({path: (committed[path] or b"", written[path][1]) for path in marked})
        for each in markers:
            del written[each.path]
        return markers + syntax_errors(self.index, written)

    def broken_sites(self) -> list[Finding]:
        """Find the sites that are certainly broken. Raises NeedsMap."""
        if not self._may_have_broken_sites():
            return []
        return self.judged(self.deltas, self._broken_sites)

    def _broken_sites(self, judges: Iterator[Judge]) -> list[Finding]:
        by_line: dict[tuple[str, int], list[Finding]] = {}
        for judge in judges:
            for each in set(judge.breaks(suspects(judge), self.quota)):
                by_line.setdefault((each.path, each.line), []).append(each)
            # What was removed or changed explains a line better than what is wanting on it.
            for each in _in_changed_code(judge):
                by_line.setdefault((each.path, each.line), [each])
        return sorted(each for on_line in by_line.values() for each in on_line)

    def _may_have_broken_sites(self) -> bool:
        """Most edits only add sound code. The graph as it stands shows that, and no file is listed."""
        if not self.deltas:
            return False
        if not self.index.database or any(map(may_break, self.deltas, self.deltas.values())):
            return True
        as_mapped = present.as_known(self.project, self.index, self.deltas, ())
        if any(map(_in_changed_code, self._judges_in(as_mapped, self.deltas))):
            return True
        # The graph may still hold a definition that has been taken back.
        return not all(map(self.index.is_current, present.read_from_graph(as_mapped, self.index)))

    def judged(self, deltas: dict[str, Delta], ask: Callable[[Iterator[Judge]], Found]) -> Found:
        """Ask the judges. The project is listed only if the known changes turn out not to be all."""
        if self._known and self._goes_by_known:
            world = present.as_known(self.project, self.index, deltas, self._known.paths)
            found = ask(self._judges_in(world, deltas))
            if present.holds(world, self.index, self._known.since):
                return found
            self._goes_by_known = False
        return ask(self.judges(deltas))

    @cached_property
    def _goes_by_known(self) -> bool:
        return present.can_go_by(self._known, self.project, self.index)

    def unmapped(self) -> Collection[str]:
        """Find the source files that the graph does not hold as they are."""
        if self._known and self._goes_by_known:
            return present.unmapped_among(self.project, self.index, self._known.paths)
        if not self.index.database:
            return self.listing().stamps
        from ix_hooks.graph.index.update import pending

        return pending(self.index.database, self.project, self.listing()._replace(searched={})).changed

    def judges(self, deltas: dict[str, Delta]) -> Iterator[Judge]:
        """Yield a judge for each changed language, who sees every file as it now is. Raises NeedsMap."""
        world = present.as_listed(self.project, self.index, deltas, self.listing().stamps, self.unmapped())
        return self._judges_in(world, deltas)

    def _judges_in(self, now: World, deltas: dict[str, Delta]) -> Iterator[Judge]:
        for language in sorted({languages.language_of(path) or "" for path in deltas}):
            own = {
                path: delta
                for path, delta in deltas.items()
                if languages.language_of(path) == language and (delta.after is GONE or path in now.paths)
            }
            yield Judge(language, self.base, self.index, now, own)


def _in_changed_code(judge: Judge) -> list[Finding]:
    """Apply the language's own rules, and then those for any new code."""
    spec = languages.BY_NAME[judge.now.language]
    found: list[Finding] = []
    for rule in judge.now.rules:
        try:
            found += spec.load(rule)(judge)
        except Exception as error:  # one check's fault must not cost the others their findings
            notify(f"a check of {spec.name} was cut short by an internal error: {rule}: {error!r}")
    return sorted(found) + sorted(NewCode(judge).findings())


def may_break(path: str, delta: Delta) -> bool:
    """Tell whether a file lost or changed something that other code may use."""
    if not delta.is_readable(path) or delta.before is UNWRITTEN:
        return False
    losses = (delta.lost, delta.left, delta.lost_inner, delta.withdrawn, delta.orphaned)
    if any(losses) or delta.changed_signatures - delta.added:
        return True
    return bool(checker_for(languages.language_of(path) or "").reconstructed(delta))


def suspects(judge: Judge) -> Suspects:
    """Say where to look. The graph may be from before, during or after the change: all must give the same."""
    index, now = judge.index, judge.now.world
    files, names = set(now.overlay), set(judge.now.export_names)
    keys: set[lookups.Key] = set()
    for path, delta in judge.deltas.items():
        if delta.before is UNWRITTEN:
            continue
        names |= delta.names()
        keys.update((path, key) for key in delta.lost | delta.left | delta.orphaned)
        keys.update((path, key) for key in judge.now.entries_of_changed(delta))
        keys.update((lookups.PROVIDERS, name) for name in delta.withdrawn)
        if may_break(path, delta):
            keys.update(_lost_on_the_way(index, path, delta))
        if delta.after is GONE:
            keys.update((lookups.EXISTS, gone) for gone in with_directories([path]) if gone not in now.paths)
            names.add(posixpath.splitext(posixpath.basename(path))[0])
        targets = [(path, key) for key in delta.changed_signatures]
        for key in judge.now.reconstructed(delta):
            targets += [(path, key), *((kin.path, kin.key) for kin in now.descendants(Instance(path, key)))]
            names.update(("cls", "super", "this"))  # by which a constructor is called without its name
        for target in targets:
            names.update(words(target[1]))
            for user, name in index.users(*target):
                files.add(user)
                names.add(name)
    among = None
    if all(_has_lost_only_definitions(judge, path) for path in judge.deltas):
        among = index.possible_users(judge.deltas, names)  # which spares reading every file's lookups
    files |= index.readers(keys, among)
    files = {path for path in files if languages.source_language(path) == judge.now.language}
    if any(delta.is_sweeping() for delta in judge.deltas.values()):
        return Suspects(files, None)
    return Suspects(files, names)


def _has_lost_only_definitions(judge: Judge, path: str) -> bool:
    """Tell whether edges lead to all that a file has lost. None leads to an import, for one."""
    delta = judge.deltas[path]
    if delta.after is GONE or delta.is_sweeping() or judge.now.entries_of_changed(delta):
        return False
    definitions = delta.before.definitions
    if delta.before.references is None:
        definitions = judge.index.mapped_definitions(path)
    return delta.lost | delta.left <= {each.key for each in definitions}


def _lost_on_the_way(index: Index, path: str, delta: Delta) -> set[lookups.Key]:
    """Find what a file lacked when it was mapped between two edits. No edge leads to that, only lookups."""
    if delta.before.references is None or delta.after.references is None:
        return set()
    mapped = Delta(delta.before, GONE._replace(table=index.table(path), provides=index.provides(path)))
    keys = {(path, key) for key in mapped.lost} | {(lookups.PROVIDERS, name) for name in mapped.withdrawn}
    if not mapped.after.table:
        keys.add((lookups.EXISTS, path))
    return keys
