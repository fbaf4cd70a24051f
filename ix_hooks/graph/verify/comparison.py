"""Compares the work tree with a base, and gathers what is needed to judge the sites that may be affected."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cache, cached_property

from ix_hooks.core import disk
from ix_hooks.core.context import notify
from ix_hooks.core.errors import IxError
from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.index.scan import Listing
from ix_hooks.graph.index.update import pending
from ix_hooks.graph.link import lookups
from ix_hooks.graph.link.linker import with_directories
from ix_hooks.graph.link.values import Instance
from ix_hooks.graph.verify.base import Base, Changes, is_verified
from ix_hooks.graph.verify.checker import checker_for
from ix_hooks.graph.verify.conflicts import conflict_markers
from ix_hooks.graph.verify.delta import GONE, UNWRITTEN, Delta, words
from ix_hooks.graph.verify.findings import Finding
from ix_hooks.graph.verify.index import Index
from ix_hooks.graph.verify.judge import Judge, Suspects
from ix_hooks.graph.verify.new_code import NewCode
from ix_hooks.graph.verify.syntax import syntax_errors
from ix_hooks.graph.verify.world import World

# Up to this many files that the graph has not seen yet are read here, so that no map need be waited for.
MAX_UNMAPPED = 150
# Another work tree may be on another branch, and its first map is a long way off.
MAX_UNMAPPED_IF_BORROWED = 400


class NeedsMap(IxError):
    """The graph is absent, or too far behind."""


class Comparison:
    """One comparison, to be closed afterwards. `listing` is called only if need be."""

    def __init__(
        self, project: Project, base: Base, changes: Changes, listing: Callable[[], Listing]
    ) -> None:
        self.project, self.base, self.changes, self.listing = project, base, changes, cache(listing)
        self.index = Index(project)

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
        by_line: dict[tuple[str, int], list[Finding]] = {}
        for judge in self.judges(self.deltas):
            for each in set(judge.breaks(suspects(judge))):
                by_line.setdefault((each.path, each.line), []).append(each)
            # What was removed or changed explains a line better than what is wanting on it.
            for each in _in_changed_code(judge):
                by_line.setdefault((each.path, each.line), [each])
        return sorted(each for on_line in by_line.values() for each in on_line)

    def _may_have_broken_sites(self) -> bool:
        """Most edits add sound code to a body. The graph as it stands shows that, and no file is listed."""
        if not self.deltas:
            return False
        if not self.index.database or any(map(may_break, self.deltas, self.deltas.values())):
            return True
        overlay = {path: delta.after for path, delta in self.deltas.items() if delta.after is not GONE}
        paths = {*self.index.paths()} - self.deltas.keys() | overlay.keys()
        as_mapped = World(self.project.root, self.index, with_directories(paths), overlay)
        return any(map(_in_changed_code, self._judges_in(as_mapped, self.deltas)))

    def judges(self, deltas: dict[str, Delta]) -> Iterator[Judge]:
        """Yield a judge for each changed language, who sees every file as it now is. Raises NeedsMap."""
        return self._judges_in(_present(self.project, self.listing(), self.index, deltas), deltas)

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
    if any(losses) or delta.changed_signatures:
        return True
    return bool(checker_for(languages.language_of(path) or "").reconstructed(delta))


def _present(project: Project, listing: Listing, index: Index, deltas: dict[str, Delta]) -> World:
    unmapped = listing.stamps
    if index.database:
        unmapped = pending(index.database, project, listing._replace(searched={})).changed
    limit = MAX_UNMAPPED_IF_BORROWED if index.is_borrowed else MAX_UNMAPPED
    if len(unmapped.keys() - deltas.keys()) > limit:
        raise NeedsMap("the graph is not built yet, or is far behind", "Run `ix-hooks map`")
    overlay = {path: delta.after for path, delta in deltas.items() if path in listing.stamps}
    for path in unmapped.keys() - overlay.keys():
        try:
            overlay[path] = index.version(path, disk.read(project.root, path))
        except disk.Unreadable as reason:
            overlay[path] = GONE._replace(problem=str(reason))
    return World(project.root, index, with_directories(listing.stamps), overlay)


def suspects(judge: Judge) -> Suspects:
    """Say where to look. The graph may be from before, during or after the change: all must give the same."""
    index, now = judge.index, judge.now.world
    files, names = set(now.overlay), {"default"}  # JavaScript's default export has no name of its own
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
    files = {
        path for path in files | index.readers(keys) if languages.source_language(path) == judge.now.language
    }
    if any(delta.is_sweeping() for delta in judge.deltas.values()):
        return Suspects(files, None)
    return Suspects(files, names)


def _lost_on_the_way(index: Index, path: str, delta: Delta) -> set[lookups.Key]:
    """Find what a file lacked when it was mapped between two edits. No edge leads to that, only lookups."""
    if delta.before.references is None or delta.after.references is None:
        return set()
    mapped = Delta(delta.before, GONE._replace(table=index.table(path), provides=index.provides(path)))
    keys = {(path, key) for key in mapped.lost} | {(lookups.PROVIDERS, name) for name in mapped.withdrawn}
    if not mapped.after.table:
        keys.add((lookups.EXISTS, path))
    return keys
