"""Links a file's references as they were before a change and as they are now, to see which were cut off.

Every edge that is certain or likely counts, in any language, so a template's use of a field and a client's
request are found as a call is.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ix_hooks.core import disk
from ix_hooks.graph import languages
from ix_hooks.graph.facts import Reference, pack, unpack
from ix_hooks.graph.index.extract import extract_file
from ix_hooks.graph.link import lookups
from ix_hooks.graph.link.edges import Links
from ix_hooks.graph.link.linker import Linker
from ix_hooks.graph.verify.delta import GONE
from ix_hooks.graph.verify.index import Version
from ix_hooks.graph.verify.present import MappedPaths
from ix_hooks.graph.verify.world import World
from ix_hooks.graph.warnings.losses import Losses
from ix_hooks.graph.warnings.survey import Survey

MAX_FILES = 60
_STORED = "SELECT packed FROM refs JOIN files ON id = file WHERE path = ? AND checksum = ?"
_NO_WORDS = pack(({}, set()))


class CutOff(NamedTuple):
    """A site that led to a definition, and now leads to none."""

    path: str
    line: int
    name: str
    relation: str
    target: tuple[str, str]
    was_certain: bool


class Relinking:
    """`broken` are the lines that need no second look."""

    def __init__(self, survey: Survey, losses: Losses, broken: set[tuple[str, int]]) -> None:
        self._survey, self._losses, self._broken = survey, losses, broken

    @cached_property
    def now(self) -> World:
        survey, overlay = self._survey, {}
        for path in filter(languages.language_of, {*survey.unmapped, *survey.changes}):
            overlay[path] = self._present_version(path)
        gone = {path for path, version in overlay.items() if version is GONE}
        kept = {path: version for path, version in overlay.items() if path not in gone}
        return World(survey.project.root, survey.index, MappedPaths(survey.index, kept, gone), kept)

    def _present_version(self, path: str) -> Version:
        try:
            return self._survey.index.version(path, disk.read(self._survey.project.root, path))
        except disk.Unreadable:
            return GONE

    @cached_property
    def before(self) -> World:
        return self.now.with_files({path: delta.before for path, delta in self._losses.sources.items()})

    def _readers(self, among: set[str] | None) -> list[str]:
        """List the files whose links may have depended on what was lost."""
        keys: set[lookups.Key] = set()
        for path, delta in self._losses.sources.items():
            routing = self._losses.routing.get(path, [])
            keys |= lookups.changed_keys(path, delta.before.table, delta.after.table)
            keys.update((lookups.PROVIDERS, name) for name in (*delta.withdrawn, *routing))
            if delta.after is GONE:
                keys.add((lookups.EXISTS, path))
        paths = self._survey.index.readers(keys, among) | self.now.overlay.keys()
        return sorted(path for path in paths if path in self.now.paths)

    @cached_property
    def _linkers(self) -> tuple[Linker, Linker]:
        return Linker(self.before), Linker(self.now)

    def cut_off(
        self, words: set[str], is_suspect: Callable[[Reference], bool], among: set[str] | None = None
    ) -> Iterator[CutOff]:
        """Find the sites among some references, in the files that have one of some words."""
        survey = self._survey
        paths = [path for path in self._readers(among) if any(word in survey.text(path) for word in words)]
        # The checks of breaks have been through the files of the changed languages.
        changed = set(map(languages.source_language, self._losses.sources))
        paths.sort(key=lambda path: languages.source_language(path) in changed)
        for path in filter(survey.is_kept_by_hand, paths[:MAX_FILES]):
            if suspects := self._suspects(path, is_suspect):
                yield from self._cut_off_in(path, pack(suspects))

    def _suspects(self, path: str, is_suspect: Callable[[Reference], bool]) -> list[Any]:
        suspects: list[Any] = []
        for language, references, *_ in self._references(path):
            chosen = {}
            for reference in filter(is_suspect, references):
                if sites := [site for site in references[reference] if (path, site[0]) not in self._broken]:
                    chosen[reference] = sites
            if chosen:
                suspects.append((language, chosen, [], []))
        return suspects

    def _references(self, path: str) -> Any:
        root = self._survey.project.root
        stored = self._survey.rows(_STORED, path, disk.current_checksum(root, path))
        packed = stored[0][0] if stored else extract_file(root, path).references
        return unpack(packed) if packed else []

    def _cut_off_in(self, path: str, suspects: bytes) -> Iterator[CutOff]:
        earlier, present = self._linkers
        # A changed file's references fit only its new table, so there just the removals are undone.
        if delta := self._losses.sources.get(path):
            earlier = Linker(self.before.with_files({path: delta.undone()}))
        if not (edges := _trusted(earlier((path, suspects, _NO_WORDS)))):
            return
        still_linked = {edge[:2] for edge in _trusted(present((path, suspects, _NO_WORDS)))}
        for (line, name, relation, _, target_path, key), was_certain in edges.items():
            if (line, name) not in still_linked:
                yield CutOff(path, line, name, relation, (target_path, key), was_certain)


def _trusted(links: Links) -> dict[tuple[int, str, str, str, str, str], bool]:
    return {edge: bool(proof.certain) for edge, proof in links.edges.items() if proof.certain or proof.likely}
