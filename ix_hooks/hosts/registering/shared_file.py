"""Merges our entries into a file of hooks that is the user's, and takes them out again."""

from collections.abc import Container
from pathlib import Path
from typing import Any, TypeGuard

from ix_hooks.hosts import users_json
from ix_hooks.hosts.registering import launcher
from ix_hooks.hosts.registering.receipt import Receipt
from ix_hooks.hosts.users_json import Document, formatted


class SharedFile:
    """A file of the form `{"hooks": {event: [entry]}}`, in which we have one entry for each event.

    An entry has a `command`, or is a group whose `hooks` have one each. `header` holds the further keys that
    the host needs in the file.
    """

    def __init__(self, path: Path, entries: dict[str, Document], header: Document | None = None) -> None:
        self.path = path
        self._entries = entries
        self._header = header or {}

    def read(self) -> Document:
        """Read the file. One that cannot be understood raises, so that it is never overwritten."""
        return self._parse(users_json.content(self.path))

    def merge(self, receipt: Receipt) -> None:
        """Add our entries after the user's. One that is there keeps its place: a host may trust by place."""
        before = users_json.content(self.path)
        document = self._header | self._parse(before)
        events = document.get("hooks", {})
        if _without_ours(events) == events:
            receipt.originals[str(self.path)] = before
        # An event that an earlier version wanted goes with its entry: a host may refuse one it does not know.
        merged = _without_ours(events, lasting={*self._entries, *self._original_events(receipt)})
        for event, ours in self._entries.items():
            merged[event] = _with_entry(events.get(event, []), ours)
        document["hooks"] = merged
        if document != self._parse(before):
            receipt.make_folder(self.path.parent)
            receipt.save()  # first, so that the original outlasts a setup that is killed
            users_json.write(self.path, formatted(document, like=before))

    def withdraw(self, receipt: Receipt) -> None:
        """Take our entries out. If no more has changed, restore the bytes."""
        now = users_json.content(self.path)
        document = self._parse(now)
        events = document.get("hooks", {})
        if _without_ours(events) == events:
            return
        document["hooks"] = _without_ours(events, lasting=self._original_events(receipt))
        original = receipt.originals.get(str(self.path))
        is_known = str(self.path) in receipt.originals
        if not is_known or self._meaning(document) != self._meaning(self._parse(original)):
            users_json.write(self.path, formatted(document, like=now))
        elif original is not None:
            users_json.write(self.path, original)
        elif self.path.is_symlink():  # the user has made it one of their dotfiles
            users_json.write(self.path, formatted(document, like=now))
        else:
            self.path.unlink()

    def has_entries(self) -> bool:
        return any(map(_our_commands, self.read().get("hooks", {}).values()))

    def missing_events(self) -> list[str]:
        """List the events that do not run this home's launcher just once."""
        events = self.read().get("hooks", {})
        return [
            event
            for event, ours in self._entries.items()
            if _our_commands(events.get(event, [])) != _our_commands([ours])
        ]

    def _original_events(self, receipt: Receipt) -> list[str]:
        return list(self._parse(receipt.originals.get(str(self.path))).get("hooks", {}))

    def _meaning(self, document: Document) -> Document:
        """Leave out what a merge may have added without changing what the host does."""
        events = {event: entries for event, entries in document.get("hooks", {}).items() if entries}
        return self._header | document | {"hooks": events}

    def _parse(self, data: bytes | None) -> Document:
        document = users_json.parse(self.path, data)
        events = document.get("hooks", {})
        if not isinstance(events, dict):
            raise users_json.refusal(self.path, 'has a "hooks" that is not an object')
        for event, entries in events.items():
            if not isinstance(entries, list):
                raise users_json.refusal(self.path, f'has a "{event}" that is not a list')
        return document


def has_ours(entry: object) -> bool:
    return any(map(_is_ours, (entry, *_handlers(entry))))


def _our_commands(entries: list[Any]) -> list[object]:
    handlers = (handler for entry in entries for handler in (entry, *_handlers(entry)))
    return [handler["command"] for handler in handlers if _is_ours(handler)]


def _is_ours(handler: object) -> TypeGuard[Document]:
    return isinstance(handler, dict) and launcher.is_run_by(str(handler.get("command")))


def _handlers(entry: object) -> list[object]:
    handlers = entry.get("hooks") if isinstance(entry, dict) else None
    return handlers if isinstance(handlers, list) else []


def _with_entry(entries: list[Any], ours: Document) -> list[Any]:
    place = next((at for at, entry in enumerate(entries) if has_ours(entry)), None)
    if place is None:
        return [*entries, ours]
    return [*entries[:place], ours, *_entries_without_ours(entries[place:])]


def _entries_without_ours(entries: list[Any]) -> list[Any]:
    """Drop our entries, but keep a hook that the user has put in one of our groups."""
    left = []
    for entry in entries:
        if not has_ours(entry):
            left.append(entry)
        elif theirs := [handler for handler in _handlers(entry) if not _is_ours(handler)]:
            left.append(entry | {"hooks": theirs})
    return left


def _without_ours(events: dict[str, list[Any]], lasting: Container[str] = ()) -> dict[str, list[Any]]:
    """Drop our entries, and the events that had no others, unless they are `lasting`."""
    left = {event: _entries_without_ours(entries) for event, entries in events.items()}
    emptied = {event for event in events if events[event] and not left[event] and event not in lasting}
    return {event: entries for event, entries in left.items() if event not in emptied}
