"""The record of what `setup` wrote in a host's home, by which `--remove` leaves that as it was."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from ix_hooks.core.platform import dirs
from ix_hooks.hosts.bridged import RECEIPT

Files = dict[Path, str]


class Receipt:
    """One that is missing or damaged reads as empty."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / RECEIPT
        try:
            stored = dict(json.loads(self.path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            stored = {}
        self.version: str = stored.get("version", "")
        self.program: str = stored.get("program", "")
        self.checksums: dict[str, str] = stored.get("checksums", {})  # of the files that were written
        self.folders: list[str] = stored.get("folders", [])  # those that had to be made
        # The user's file before our entries were merged in: its bytes in hexadecimal, or None for no file.
        self.originals: dict[str, str | None] = stored.get("originals", {})

    def write(self, registration: Files, skills: Files) -> list[Path]:
        """Write the files, and delete those of an earlier version. Return the skills that are the user's."""
        kept = [path for path, text in skills.items() if self._is_users(path, text)]
        for path in set(map(Path, self.checksums)) - registration.keys() - skills.keys():
            if self.is_as_written(path):
                path.unlink()
            del self.checksums[str(path)]
        for path, text in (registration | skills).items():
            if path not in kept:
                self.make_folder(path.parent)
                dirs.write_whole(str(path), text.encode())
                self.checksums[str(path)] = _checksum(text.encode())
        return kept

    def undo(self, registration: Files, skills: Files) -> list[Path]:
        """Delete the files, and the folders that were made for them. Return the skills that were edited."""
        edited = []
        for path in {*registration, *skills, *map(Path, self.checksums)}:
            if path in registration or not self._is_users(path, skills.get(path, "")):
                dirs.remove(str(path))
            elif str(path) in self.checksums:
                edited.append(path)
        dirs.remove(str(self.path))
        for folder in sorted({*self.folders, str(self.path.parent)}, key=len, reverse=True):
            with suppress(OSError):  # it is gone, or holds something of the user's by now
                Path(folder).rmdir()
        return sorted(edited)

    def make_folder(self, folder: Path) -> None:
        missing = [str(each) for each in (folder, *folder.parents) if not each.exists()]
        dirs.make_private(str(folder))
        self.folders = list(dict.fromkeys([*self.folders, *missing]))

    def is_as_written(self, path: Path) -> bool:
        return path.is_file() and _checksum(path.read_bytes()) == self.checksums.get(str(path))

    def save(self) -> None:
        self.make_folder(self.path.parent)
        stored = {name: value for name, value in vars(self).items() if name != "path"}
        dirs.write_whole(str(self.path), json.dumps(stored, indent=2).encode())

    def _is_users(self, path: Path, text: str) -> bool:
        """Say whether a file is there that neither this version nor an earlier one wrote."""
        return path.exists() and not self.is_as_written(path) and path.read_bytes() != text.encode()


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
