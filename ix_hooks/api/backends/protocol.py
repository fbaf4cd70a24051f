"""The few coarse questions that a hook asks of a code graph, and their answers as data."""

from __future__ import annotations

from ix_hooks.core.errors import Silence
from ix_hooks.core.text import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ix_hooks.events.shell.definitions import Wanted
    from ix_hooks.events.shell.searches import Search
    from ix_hooks.graph.query.symbols import Site, Symbol


class Uses:
    """The one definition of a name, and what uses it. `sites` has the most telling first.

    `tallies` count the uses in words, and are None if they are not known. `unseen` says what else may use it,
    and `mentions` are the likeliest such places.
    """

    symbol: Symbol
    sites: list[Site]
    total: int
    tallies: list[str] | None
    namesakes = 0
    unseen = ""
    mentions: Sequence[Site] = ()

    def snippet(self, site: Site) -> str:
        raise NotImplementedError

    def every_site(self, most: int) -> list[Site] | None:
        """Return all that the search itself would show, or None if that is not sure or exceeds `most`."""
        raise NotImplementedError

    def are_within(self, place: str, sites: list[Site]) -> bool:
        """Say whether a search of a file or folder would meet the definition and these sites."""
        paths = [self.symbol.path, *(site.path for site in sites)]
        return not place or all(f"{path}/".startswith(f"{place}/") for path in paths)

    def command(self) -> list[str]:
        """Return the command that lists every use."""
        words = ["ix-hooks", "callers", self.symbol.qualified]
        if self.namesakes:
            words += ["--path", self.symbol.path]
        return words


class Definitions:
    """The definitions that a search is after. Their files are as they were when mapped."""

    symbols: list[Symbol]
    is_outside = False  # of what is searched, so that the search will not find them

    def full_path(self, symbol: Symbol) -> str:
        raise NotImplementedError

    def lines(self, path: str) -> list[str]:
        raise NotImplementedError

    def printed(self, symbol: Symbol) -> set[int]:
        """Return the lines of a definition's file that the search itself prints."""
        raise NotImplementedError

    def popularity(self, symbol: Symbol) -> tuple[int, int]:
        """Count the subclasses of a definition's class, and the uses of both, to choose among namesakes."""
        raise NotImplementedError

    def members(self, symbol: Symbol) -> list[Symbol]:
        raise NotImplementedError

    def some_calls(self, symbol: Symbol, most: int) -> list[Site]:
        raise NotImplementedError


class Assessment:
    """How risky it is to change a file. `busiest` has its most used definitions, each with its users.

    `figures` replaces the count of `dependents` for Ix, which also counts the uses of a file's members.
    """

    def __init__(
        self,
        path: str,
        level: str,
        dependents: int = 0,
        *,
        in_tests: int = 0,
        busiest: list[tuple[str, int]] | None = None,
        is_much_used: bool = True,
        figures: str = "",
        remark: str = "",
    ) -> None:
        self.path, self.level, self.dependents, self.in_tests = path, level, dependents, in_tests
        self.busiest = busiest or []
        self.is_much_used, self.figures, self.remark = is_much_used, figures, remark
        # How many other files mention it or what it defines, without an edge.
        self.mentioned_in = 0
        self.unseen = ""  # what else may use it, in words, if that was asked

    def usage(self) -> str:
        if self.figures:
            return self.figures
        files = count(self.dependents, "dependent file")
        if self.in_tests:
            files += f" ({self.in_tests} in tests)"
        if self.mentioned_in:
            files += f", and unresolved mentions in {self.mentioned_in} more"
        return files


class Starts:
    """Where a task starts: the best files with their definitions, those that it names, and a few more."""

    def __init__(self, files: dict[str, list[Symbol]], named: list[str], further: list[str]) -> None:
        self.files, self.named, self.further = files, named, further


class Backend:
    """The protocol. Each question raises Silence if it has no answer that can be relied on."""

    # How many of a shell line's names may be looked up, misses included.
    most_names: int
    # Whether `assess` knows who the dependents are, and so counts each once over several files.
    knows_dependents: bool

    def uses_of(self, name: str, search: Search) -> Uses:
        raise NotImplementedError

    def definitions_of(self, wanted: Wanted, search: Search) -> Definitions:
        raise Silence("this backend cannot vouch that a definition's lines are still those of its file")

    def routes_at(self, url: str, search: Search) -> list[tuple[str, Symbol]]:
        """Return the routes that serve a URL's path, each with its handler."""
        raise Silence("this backend knows no routes")

    def files_under(self, folder: str) -> list[str]:
        raise NotImplementedError

    def outlines(self, paths: list[str]) -> dict[str, list[str]]:
        """Return the names that each file defines at its top level, as far as they are known."""
        raise NotImplementedError

    def assess(self, paths: list[str], once: bool) -> tuple[list[Assessment], int]:
        """Assess each file, and count their dependents. With `once`, a slow backend refuses a repeat."""
        raise NotImplementedError

    def unseen_uses(self, path: str) -> str:
        """Say what may use a file beyond its dependents, if the backend can tell. It may be slow."""
        return ""

    def starts(self, task: str, stamp: str) -> Starts:
        """Find where a task starts. The session's `stamp` is claimed, unless a later try may do better."""
        raise NotImplementedError

    def own_edit_report(self, follows_report: bool) -> str | None:
        """Return the backend's own report on the request's edit, or None if it makes none."""
        return None

    def explores(self) -> bool:
        """Tell whether `explore` answers from this backend's graph, and need not build a second one."""
        return False

    def knows_routes(self) -> bool:
        return False

    def require_answers(self) -> None:
        """Raise Silence unless the graph commands will have something to answer from."""
        raise NotImplementedError
