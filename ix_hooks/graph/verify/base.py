"""The state that changes are measured from: a commit, and the files that differed from it at the time."""

from __future__ import annotations

import marshal
import os
from functools import cached_property

from ix_hooks.core import disk, git
from ix_hooks.core.errors import IxError
from ix_hooks.graph import languages

# The most uncommitted source that is kept. Files beyond it are not compared at all.
MAX_PINNED_BYTES = 16 * 1024 * 1024
_UNFINISHED = ("MERGE_HEAD", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_OWN_COMMITS = ("commit:", "commit (amend):", "commit (initial):")
_MAX_MOVES = 200

# The source files of a base that now differ: their content then, and now unless they are gone.
Changes = dict[str, tuple[bytes, bytes | None]]


class Base:
    """`commit` is empty before the first one. In `dirty`, None stands for a file that was deleted.

    The files in `unknown` differed too, but could not be kept, and are never compared.
    """

    def __init__(self, root: str, commit: str, dirty: dict[str, bytes | None], unknown: set[str]) -> None:
        self.root, self.commit, self.dirty, self.unknown = root, commit, dirty, unknown

    @classmethod
    def at(cls, root: str, revision: str) -> Base:
        command = git.command(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        try:
            return cls(root, git.run(command).decode().strip(), {}, set())
        except git.GitError as error:
            if "single revision" not in str(error):
                raise
        if revision == "HEAD":
            return cls(root, "", {}, set())
        raise IxError(f"{revision} is not a commit here. Give one that `git log` knows, or fetch it first")

    @classmethod
    def pin(cls, root: str) -> Base:
        """The work tree as it is now. Nothing is written, so git's objects and index stay as they are."""
        options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall")
        status = git.run(git.command(root, "status", *options, "--ignore-submodules"))
        base, room = cls(root, "", {}, set()), MAX_PINNED_BYTES
        for entry in os.fsdecode(status).split("\0"):
            if entry.startswith("# branch.oid ") and not entry.endswith("(initial)"):
                base.commit = entry.rpartition(" ")[2]
            fields = {"1": 8, "u": 10, "?": 1}.get(entry[:1])
            if not fields or not _is_source(path := entry.split(" ", fields)[-1]):
                continue
            if room <= 0:
                base.unknown.add(path)
                continue
            try:
                base.dirty[path] = data = on_disk(root, path)
                room -= len(data or b"")
            except disk.Unreadable:
                base.unknown.add(path)
        return base

    def adopt(self, paths: list[str]) -> bool:
        """Take in those of these files that are new, as they are now. Says whether there were any.

        Otherwise a module that was written in this turn could be changed under its callers unnoticed.
        """
        fresh = [path for path in paths if _is_source(path) and path not in self.dirty.keys() | self.unknown]
        room = MAX_PINNED_BYTES - sum(len(data or b"") for data in self.dirty.values())
        before = len(self.dirty)
        for path, committed in self.read(fresh if room > 0 else []).items():
            try:
                if committed is None and (data := on_disk(self.root, path)):
                    self.dirty[path] = data
            except disk.Unreadable:
                continue
        return len(self.dirty) > before

    def packed(self) -> bytes:
        return marshal.dumps((self.root, self.commit, self.dirty, self.unknown), 4)

    @classmethod
    def unpacked(cls, packed: bytes) -> Base | None:
        try:
            return cls(*marshal.loads(packed))
        except (EOFError, ValueError, TypeError):
            return None

    def changes(self) -> Changes:
        return self.differing({*self.dirty, *filter(_is_source, self._touched)})

    def unchecked(self) -> list[str]:
        """The changed programs whose language has no checker."""
        paths = (path for path in self._touched if languages.is_program(path) and path.isprintable())
        return list(
            self.differing({p for p in paths if languages.source_language(p) not in languages.VERIFIED})
        )

    @cached_property
    def _touched(self) -> list[str]:
        """The files of the commit that may differ now. git is asked once, as a base serves one comparison."""
        if not self.commit:
            return []
        # `git diff` would rewrite the index, and so take its lock.
        options = ("-z", "--name-only", "--no-renames", "--diff-filter=a", "--ignore-submodules")
        listed = git.run(git.command(self.root, "diff-index", *options, self.commit, "--"))
        return os.fsdecode(listed).split("\0")

    def differing(self, paths: set[str]) -> Changes:
        changed = {}
        for path, before in self.read(sorted(paths - self.unknown)).items():
            try:
                if before is not None and (after := on_disk(self.root, path)) != before:
                    changed[path] = (before, after)
            except disk.Unreadable:
                continue
        return changed

    def read(self, paths: list[str]) -> dict[str, bytes | None]:
        """What files held at the base. None for one that was not there."""
        found = {path: self.dirty.get(path) for path in paths}
        committed = [path for path in paths if path not in self.dirty] if self.commit else []
        if committed:
            feed = os.fsencode("".join(f"{self.commit}:{path}\n" for path in committed))
            output, at = git.run(git.command(self.root, "cat-file", "--batch"), feed), 0
            for path in committed:
                end = output.index(b"\n", at)
                header, at = output[at:end].split(b" "), end + 1
                if header[-1].isdigit():
                    size = int(header[-1])
                    found[path] = output[at : at + size] if header[1] == b"blob" else None
                    at += size + 1
        return found

    def was_left(self) -> bool:
        """Whether HEAD has since moved other than by committing: by a merge, rebase, checkout or reset."""
        if not self.commit:
            return False
        command = ("log", "-g", f"-{_MAX_MOVES}", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
        lines = git.run(git.command(self.root, *command)).decode(errors="replace").split("\n")[:-1]
        moves = [line.partition(" ") for line in lines]
        for (commit, _, how), (earlier, _, _) in zip(moves, [*moves[1:], ("", "", "")], strict=False):
            if commit == self.commit:
                return False
            if commit != earlier and not how.startswith(_OWN_COMMITS):
                return True
        # With the reflog switched off, there is no telling how HEAD moved.
        return bool(moves) or Base.at(self.root, "HEAD").commit != self.commit


def is_merging(root: str) -> bool:
    """Whether a merge, rebase, cherry-pick or revert is under way."""
    directory = os.path.join(root, ".git")
    if os.path.isfile(directory):  # a linked work tree or a submodule
        with open(directory, "rb") as link:
            directory = os.path.join(root, os.fsdecode(link.read()).removeprefix("gitdir:").strip())
    return any(os.path.exists(os.path.join(directory, name)) for name in _UNFINISHED)


def on_disk(root: str, path: str) -> bytes | None:
    return disk.read(root, path) if os.path.lexists(os.path.join(root, path)) else None


def _is_source(path: str) -> bool:
    # A name with a line break cannot be asked of `cat-file`, and one that is not UTF-8 is never indexed.
    is_ours = not any(f"/{folder}/" in f"/{path}" for folder in disk.DEPENDENCIES)
    return languages.source_language(path) in languages.VERIFIED and is_ours and path.isprintable()
