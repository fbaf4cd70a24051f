"""The record of what `setup` wrote in a host's home, by which `--remove` leaves that as it was."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ix_hooks.core.platform import dirs
from ix_hooks.hosts.bridged import RECEIPT

Files = dict[Path, str]


class Receipt:
    """One that is missing or damaged reads as empty.

    Its paths are stored from its own folder. In a home that was copied, they must not lead to the first.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / RECEIPT
        self.version = self.program = ""
        self.checksums: dict[str, str] = {}  # of the files that were written
        self.folders: list[str] = []  # those that had to be made
        # The user's file before our entries were merged in, or None for no file.
        self.originals: dict[str, bytes | None] = {}
        with suppress(FileNotFoundError, NotADirectoryError, ValueError, TypeError, KeyError, AttributeError):
            self._load()

    def _load(self) -> None:
        stored = json.loads(self.path.read_bytes())
        checksums = {self._absolute(name): checksum for name, checksum in stored["checksums"].items()}
        folders = [self._absolute(name) for name in stored["folders"]]
        originals = {
            self._absolute(name): None if digits is None else bytes.fromhex(digits)
            for name, digits in stored["originals"].items()
        }
        self.version, self.program = str(stored["version"]), str(stored["program"])
        self.checksums, self.folders, self.originals = checksums, folders, originals

    def save(self) -> None:
        self.make_folder(self.path.parent)
        originals = {name: None if data is None else data.hex() for name, data in self.originals.items()}
        stored = {
            "version": self.version,
            "program": self.program,
            "checksums": {self._relative(name): checksum for name, checksum in self.checksums.items()},
            "folders": [self._relative(name) for name in self.folders],
            "originals": {self._relative(name): digits for name, digits in originals.items()},
        }
        dirs.write_whole(str(self.path), json.dumps(stored, indent=2).encode())

    def recover(self, files: Files, home: Path) -> None:
        """Stand in for a receipt that was lost: take as ours the files that are as we would write them."""
        for path, text in files.items():
            if _holds(path, text):
                self.checksums[str(path)] = _checksum(text.encode())
                made = [str(folder) for folder in path.parents if home in folder.parents]
                self.folders = list(dict.fromkeys([*self.folders, *made]))

    def write(self, registration: Files, skills: Files) -> list[Path]:
        """Write the files, and delete those of an earlier version. Return the skills that are the user's."""
        kept = [path for path, text in skills.items() if self._is_users(path, text)]
        for path in set(map(Path, self.checksums)) - registration.keys() - skills.keys():
            if self.is_as_written(path):
                path.unlink()
                _remove_if_empty(folder for folder in self.folders if Path(folder) in path.parents)
            del self.checksums[str(path)]
        for path, text in (registration | skills).items():
            if path not in kept:
                self.make_folder(path.parent)
                if not _holds(path, text):
                    dirs.write_whole(str(path), text.encode())
                self.checksums[str(path)] = _checksum(text.encode())
        return kept

    def undo(self, registration: Files, skills: Files) -> list[Path]:
        """Delete the files, and the folders that were made for them. Return the skills that were edited."""
        edited = []
        for path in {*registration, *map(Path, self.checksums)}:
            if path in registration or not self._is_users(path, skills.get(path, "")):
                with suppress(NotADirectoryError):
                    dirs.remove(str(path))
            else:
                edited.append(path)
        dirs.remove(str(self.path))
        _remove_if_empty({*self.folders, str(self.path.parent)})
        return sorted(edited)

    def make_folder(self, folder: Path) -> None:
        missing = [str(each) for each in (folder, *folder.parents) if not os.path.lexists(each)]
        self.folders = list(dict.fromkeys([*self.folders, *missing]))
        dirs.make_private(str(folder))

    def is_as_written(self, path: Path) -> bool:
        return path.is_file() and _checksum(path.read_bytes()) == self.checksums.get(str(path))

    def _is_users(self, path: Path, text: str) -> bool:
        """Say whether something is there that this setup did not write, as in a folder that hosts share."""
        if not os.path.lexists(path) or self.is_as_written(path):
            return False
        return not (str(path) in self.checksums and _holds(path, text))  # an upgrade was killed

    def _absolute(self, name: str) -> str:
        return os.path.normpath(self.path.parent / name)

    def _relative(self, name: str) -> str:
        return os.path.relpath(name, self.path.parent)


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def _remove_if_empty(folders: Iterable[str]) -> None:
    for folder in sorted(folders, key=len, reverse=True):
        with suppress(OSError):  # it is gone, or holds something of the user's by now
            os.rmdir(folder)


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
