"""The project at one time, as the linker sees it: the stored graph, with some files laid over it."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from ix_hooks.core import disk, git
from ix_hooks.graph import languages
from ix_hooks.graph.facts import unpack_table
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.link.linker import resolver_for, with_directories
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Instance, identity
from ix_hooks.graph.ranking.terms import terms_of
from ix_hooks.graph.verify.index import Index, References, Version, bars_judging

_FEW_FILES, _FEW_WORDS = 300, 8


class _Joined(Collection[str]):
    """Two sets of paths as one, without reading all of the first."""

    def __init__(self, many: Collection[str], few: set[str]) -> None:
        self._many, self._few = many, few

    def __contains__(self, path: object) -> bool:
        return path in self._few or path in self._many

    def __iter__(self) -> Iterator[str]:
        return iter({*self._many, *self._few})

    def __len__(self) -> int:
        return len({*self._many, *self._few})


class World:
    def __init__(self, root: str, index: Index, paths: Collection[str], overlay: dict[str, Version]) -> None:
        self.root, self.root_name = root, root.rpartition("/")[2]
        self.paths, self.overlay = paths, overlay
        self._index = index
        self._texts = {path: version.text for path, version in overlay.items()}
        self._signatures: dict[str, set[str]] = {}
        self._resolvers: dict[str, Resolver] = {}
        self._ending_in = cache(lambda ending: sorted(path for path in paths if path.endswith(ending)))
        self.descendants = cache(self._descendants)
        self._heirs_in_overlay = cache(self._find_heirs_in_overlay)
        self._provided: dict[str, list[str]] = {}
        for path, version in overlay.items():
            for name in version.provides:
                self._provided.setdefault(name, []).append(path)

    def with_files(self, versions: dict[str, Version]) -> "World":
        paths = _Joined(self.paths, with_directories(versions))
        return World(self.root, self._index, paths, self.overlay | versions)

    def table(self, path: str) -> bytes | None:
        if path in self.overlay:
            return self.overlay[path].table
        return self._index.table(path) if path in self.paths else None

    def providers(self, name: str) -> Sequence[str]:
        stored = [p for p in self._index.providers(name) if p in self.paths and p not in self.overlay]
        return sorted((*stored, *self._provided.get(name, ())))

    def may_define(self, name: str) -> list[str]:
        """List the files that may define a name at their top level. The graph may be behind."""
        laid_over = [path for path, version in self.overlay.items() if name in version.text]
        return sorted(path for path in {*self._index.homes(name), *laid_over} if path in self.paths)

    def holding(self, word: str, ending: str) -> list[str]:
        """List the files with an ending that hold a word. For a few words, git finds them sooner."""
        paths, searches = self._ending_in(ending), self._index.searches
        if len(paths) > _FEW_FILES and (word, ending) not in searches and len(searches) < _FEW_WORDS:
            searches[word, ending] = set(git.grep_files(self.root, "-e", word, "--", f"*{ending}"))
        if (found := searches.get((word, ending))) is not None:
            paths = [path for path in paths if path in found or path in self.overlay]
        return [path for path in paths if word in self.text(path)]

    def mentioning(self, word: str, ending: str, homes: Sequence[str] = ()) -> list[str]:
        """List the files that have a word in a string, or as a name that is in `homes` or leads nowhere.

        The graph knows those, so unlike `holding` this reads no other file.
        """
        if not word.isidentifier() or not self._index.database:
            return self.holding(word, ending)
        users = [path for home in homes for path, _ in self._index.users(home, word)]
        return self._with_word({*self._index.mentioning(word), *users}, word, ending)

    def holding_outside_tests(self, word: str, ending: str) -> list[str]:
        """Do as `holding`, by the graph's index of words if that can have this one."""
        terms = terms_of(word)
        if terms and self._index.database:
            paths = self._with_word(set(self._index.ranked_under(terms[0])), word, ending)
        else:
            paths = self.holding(word, ending)
        return [path for path in paths if not is_test(path)]

    def _with_word(self, mapped: set[str], word: str, ending: str) -> list[str]:
        paths = (
            path for path in mapped | self.overlay.keys() if path.endswith(ending) and path in self.paths
        )
        return sorted(path for path in paths if word in self.text(path))

    def resolver(self, language: str) -> Resolver:
        if language not in self._resolvers:
            self._resolvers[language] = resolver_for(language, self)
        return self._resolvers[language]

    def references(self, path: str) -> References:
        if path in self.overlay and (own := self.overlay[path].references) is not None:
            return own
        return self._index.references(path)

    def has_signature(self, path: str, key: str) -> bool:
        """Tell a function without parameters from one that is not there, which the linker cannot."""
        if path not in self._signatures:
            self._signatures[path] = set(unpack_table(self.table(path)).signatures)
        return key in self._signatures[path]

    def is_sound(self, path: str) -> bool:
        """Tell whether a file was read in full and without a syntax error."""
        if path in self.overlay:
            return not bars_judging(path, self.overlay[path].problem)
        return not self._index.has_problem(path)

    def unsound(self) -> list[str]:
        known = {*self._index.with_problems(), *self.overlay}
        return [p for p in known if p in self.paths and not self.is_sound(p) and p.isprintable()]

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = disk.text_of(self.root, path)
        return self._texts[path]

    def _find_heirs_in_overlay(self, language: str) -> dict[object, list[tuple[str, str]]]:
        """List the classes of the files that the graph has not seen, under each of their ancestors."""
        heirs: dict[object, list[tuple[str, str]]] = {}
        for path, version in self.overlay.items():
            if version.table and languages.language_of(path) == language:
                signatures = unpack_table(version.table).signatures
                for key in (key for key, signature in signatures.items() if signature.bases):
                    for above in self.resolver(language).lineage(Instance(path, key))[1:]:
                        heirs.setdefault(identity(above), []).append((path, key))
        return heirs

    def _descendants(self, ancestor: Instance) -> list[Instance]:
        """Find the classes below one. The graph may be behind, so it only says which ones to test."""
        language = languages.language_of(ancestor.path) or ""
        resolver = self.resolver(language)
        pending = [(ancestor.path, ancestor.key)]
        pending += self._heirs_in_overlay(language).get(pending[0], ())
        found, seen = [], set(pending)
        for path, key in pending:
            if resolver.is_a(Instance(path, key), ancestor):
                found.append(Instance(path, key))
                below = [symbol for symbol in self._index.subclasses(path, key) if symbol not in seen]
                seen.update(below)
                pending += below
        return [each for each in found if (each.path, each.key) != (ancestor.path, ancestor.key)]
