"""Whether the edges to a definition are all that use it, so that "I saw nothing" never reads as "nothing".

They are not if it has a mention or is an entry point. A definition with no known use is also incomplete while
a file of its language is too large or cannot be read, or if it is in a file that nothing imports and that a
runtime or a tool may load. Hints leave out that last case, as it is slow to tell.
"""

from __future__ import annotations

from ix_hooks.core.text import count
from ix_hooks.graph import languages
from ix_hooks.graph.query.entry_points import decoration, why_run_unseen
from ix_hooks.graph.query.mentions import Mention, mentions_of
from ix_hooks.graph.query.symbols import Site, Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ix_hooks.graph.query.embedded import EmbeddedGraph

MAX_REASONS = 3


class Unseen:
    """What may use a target without an edge: `mentions`, the likeliest first, and `reasons` in words."""

    def __init__(self, mentions: list[Mention], reasons: list[str]) -> None:
        self.mentions, self.reasons = mentions, reasons

    def __bool__(self) -> bool:
        return bool(self.mentions or self.reasons)

    def files(self) -> set[str]:
        return {mention.path for mention in self.mentions}

    def tally(self) -> str:
        return f"{count(len(self.mentions), 'unresolved mention')} in {count(len(self.files()), 'file')}"

    def in_words(self) -> str:
        """Say all that is not seen, as the rest of a sentence."""
        parts = list(self.reasons)
        if self.mentions:
            parts.insert(0, self.tally())
        return "; ".join(parts)


def unseen_uses(
    graph: EmbeddedGraph, target: Symbol, members: Sequence[Symbol] = (), uses: list[Site] | None = None
) -> Unseen:
    """Find what may use a target or its `members` unseen. Its known `uses` are looked up if not given."""
    reasons = []
    if target.key:
        if uses is None:
            uses = graph.callers(target, through_bases=True)
        if reason := why_run_unseen(graph, target, uses):
            reasons.append(f"it {reason}")
        elif not uses:
            reasons += used_twin(graph, target) + unsearched_file(
                graph, languages.source_language(target.path)
            )
    for reason in _of_members(graph, members):
        if len(reasons) == MAX_REASONS:
            break
        reasons.append(reason)
    return Unseen(mentions_of(graph, target, members), reasons)


def unlisted_uses(
    graph: EmbeddedGraph, target: Symbol, listed: list[Site], members: Sequence[Symbol] = ()
) -> Unseen:
    """Find what a list of a target's own sites lacks. A guess in it is a doubt, but no mention as well."""
    through_bases = []
    if bases := graph.overridden(target):
        through_bases = [site for site in graph.callers(target, through_bases=True) if site.through]
    unseen = unseen_uses(graph, target, members, listed + through_bases)
    if guesses := {(site.path, site.line) for site in listed if not site.is_trusted}:
        unseen.mentions = [each for each in unseen.mentions if (each.path, each.line) not in guesses]
        unseen.reasons.append(f"{count(len(guesses), 'site')} only guessed")
    if through_bases:
        unseen.reasons.append(f"{count(len(through_bases), 'use')} of {bases[0].qualified} may reach it")
    return unseen


def with_loading(graph: EmbeddedGraph, target: Symbol, unseen: Unseen) -> Unseen:
    """Add that an unused target's file may be loaded by convention. That is too slow to tell for a hint."""
    if unseen.reasons or "." in target.key:
        return unseen
    if any(not is_test for _, is_test in graph.dependent_files(target.path)):
        return unseen
    if any(not site.is_test for site in graph.callers(target)):
        return unseen
    from ix_hooks.graph.languages.conventions import conventions_for

    if conventions_for(target.path).is_entry_point(target.path, graph.text(target.path)):
        subject = "its file" if target.key else "it"
        unseen.reasons.append(f"{subject} may be loaded by a runtime, a tool or a framework")
    return unseen


def used_twin(graph: EmbeddedGraph, target: Symbol) -> list[str]:
    """Give a reason if the same definition is used in a twin file, as a compiled one beside its source is."""
    stem = target.path.rpartition(".")[0]
    for twin in graph.definitions(target.qualified):
        if twin.path != target.path and twin.path.rpartition(".")[0] == stem and graph.callers(twin):
            return [f"its twin in {twin.path} is used"]
    return []


def unsearched_file(graph: EmbeddedGraph, language: str | None) -> list[str]:
    """Give a reason if a file of a language was skipped, and so may hold the only use of something."""
    query = """SELECT path, problem FROM files WHERE skipped AND language = ?
        AND problem NOT IN ('binary', 'minified') ORDER BY path LIMIT 1"""
    return [f"{path} was not searched ({why})" for path, why in graph.database.execute(query, (language,))]


def _of_members(graph: EmbeddedGraph, members: Sequence[Symbol]) -> Iterator[str]:
    """Of a class's members only the decorated count: whatever else reaches them must first have the class."""
    given: set[str] = set()
    for member in members:
        if "." in member.key:
            reason = decoration(graph, member, is_used=True)
        else:
            reason = why_run_unseen(graph, member, graph.callers(member))
        if reason and reason not in given:
            given.add(reason)
            yield f"{member.qualified} {reason}"
