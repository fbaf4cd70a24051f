"""Finds which of the files and definitions that a stored item cites are gone from a work tree.

A citation is gone if the project had it, around the time of the item or later, and nothing in the work tree
provides it now. The checks run from cheap to dear, and most citations end at the first: the thing is there.

The evidence that the project had it is git's last 1,000 commits, or an earlier map. Fields, settings and
ignored files are never marked. Nor is what the text itself calls removed, or an item outside the project's
own scope.
"""

from __future__ import annotations

import os
import posixpath
import time

from ix_hooks.core.errors import IxError
from ix_hooks.memory.citations import Citation, citations, is_cited_as_absent, is_cited_as_gone
from ix_hooks.memory.item import DOCUMENT
from ix_hooks.memory.scopes import OF_AGENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.core.project import Project
    from ix_hooks.graph.history.absence import Absence
    from ix_hooks.graph.history.presence import Presence
    from ix_hooks.graph.history.removals import Removal, Removals
    from ix_hooks.memory.item import Item
    from ix_hooks.memory.scopes import Access

COMMAND_SECONDS = 20
# Somebody else's removal is dated when they made it, which may be this long before it was pulled.
_PULLED_WITHIN = 30 * 86400
_MAX_CITATIONS, _MAX_SHOWN = 40, 3

# Its `kind` is `file` or `definition`, and its `name` is as cited. A file may have `renamedTo`.
Gone = dict[str, str]


class Checker:
    """Checks items against one work tree, and asks git nothing further once `seconds` have passed."""

    def __init__(self, access: Access, seconds: float = COMMAND_SECONDS, tree: Project | None = None) -> None:
        self._project = tree or access.project
        self._own_scope = access.own
        self._seconds = seconds
        self._end = time.monotonic() + seconds
        self._sources: tuple[Presence, Removals] | None = None
        self._verdicts: dict[tuple[str, str, str], bool] = {}

    def gone(self, item: Item, quoted: str = "") -> list[Gone]:
        """List what is gone of all that an item cites, or of what the `quoted` part of it does."""
        # What another scope holds may be about any project. A document is as current as its file.
        if not self._project or item.source == DOCUMENT:
            return []
        if item.scope.partition(OF_AGENT)[0] != self._own_scope:
            return []
        found = []
        for citation in citations(quoted or item.whole_text(), self._project.root)[:_MAX_CITATIONS]:
            if time.monotonic() > self._end:
                break
            try:
                if gone := self._check(self._project, item, citation):
                    found.append(gone)
            except (IxError, OSError):
                continue  # there is no evidence, and so no mark
        return found

    def marked(self, item: Item, line: str) -> str:
        return line + mark(self.gone(item, line))

    def _check(self, project: Project, item: Item, cited: Citation) -> Gone | None:
        presence, removals = self._open(project)
        has_path = presence.of_path(cited.path) if cited.path else None
        has_name = presence.of_name(cited.name, cited.owner) if cited.name else None
        if has_path or has_name:
            return None
        if cited.path:
            lost = removals.of(f"/{posixpath.basename(cited.path)}", has_path is False)
            if has_path is False:
                lost += presence.unmapped_removals(path=cited.path)
            lost = [one for one in lost if f"/{one.path}".endswith(f"/{cited.path}")]
            if lost := _news(item, cited, lost):
                return self._gone_path(project, cited, lost[0])
        if not cited.name:
            return None
        lost = removals.of(cited.name, has_name is False)
        if has_name is False:
            lost += presence.unmapped_removals(name=cited.name)
        if lost := _news(item, cited, lost):
            homes = {path for path, _, _ in presence.definitions(cited.owner)}
            lost.sort(key=lambda one: one.path not in homes)
            return self._gone_name(project, cited, lost)
        return None

    def _gone_path(self, project: Project, cited: Citation, removal: Removal) -> Gone | None:
        key = ("file", cited.path, removal.path)
        if key not in self._verdicts:
            self._verdicts[key] = self._absence(project).of_path(cited.path, removal)
        if not self._verdicts[key]:
            return None
        gone = {"kind": "file", "name": cited.word}
        if removal.new_path and os.path.lexists(os.path.join(project.root, removal.new_path)):
            gone["renamedTo"] = removal.new_path
        return gone

    def _gone_name(self, project: Project, cited: Citation, lost: list[Removal]) -> Gone | None:
        key = ("definition", cited.word, lost[0].path)
        if key not in self._verdicts:
            self._verdicts[key] = self._absence(project).of_name(cited.name, cited.owner, lost)
        return {"kind": "definition", "name": cited.word} if self._verdicts[key] else None

    def _open(self, project: Project) -> tuple[Presence, Removals]:
        from ix_hooks.graph.history.presence import Presence
        from ix_hooks.graph.history.removals import Removals

        if self._sources is None:
            self._sources = Presence(project), Removals(project, self._seconds)
        return self._sources

    def _absence(self, project: Project) -> Absence:
        from ix_hooks.graph.history.absence import Absence

        return Absence(project, self._seconds)


def _news(item: Item, cited: Citation, removals: list[Removal]) -> list[Removal]:
    """Keep the removals that the item's writer did not know of."""
    text = item.whole_text()
    if not removals or cited.word not in text or is_cited_as_gone(cited.word, text):
        return []
    earliest = item.time - _PULLED_WITHIN
    if is_cited_as_absent(cited.word, text):
        earliest = int(item.time)
    return [removal for removal in removals if removal.time >= earliest]


def describe(gone: list[Gone]) -> str:
    phrases = [_phrase(one) for one in gone[:_MAX_SHOWN]]
    if len(gone) > _MAX_SHOWN:
        phrases.append(f"{len(gone) - _MAX_SHOWN} more")
    return "; ".join(phrases)


def mark(gone: list[Gone]) -> str:
    """Write what follows a line for a model, which is nothing if nothing is gone."""
    from ix_hooks.core.markup import escaped_within

    return f" [gone: {escaped_within(describe(gone), 200)}]" if gone else ""


def _phrase(gone: Gone) -> str:
    if gone["kind"] == "definition":
        return f"{gone['name']} is no longer defined"
    if "renamedTo" in gone:
        return f"{gone['name']} is now {gone['renamedTo']}"
    return f"{gone['name']} no longer exists"
