"""The state that changes are measured from: a commit, and the files that differed from it at the time."""

from __future__ import annotations

import marshal
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from ix_hooks.core import disk, git
from ix_hooks.core.errors import IxError
from ix_hooks.core.project import own_git_directory
from ix_hooks.core.session import unpack
from ix_hooks.graph import languages
from ix_hooks.graph.mentions import kinds
from ix_hooks.graph.verify import checkout, left_out

# The most uncommitted source that is kept. Files beyond it are not compared at all.
MAX_PINNED_BYTES = 16 * 1024 * 1024
# So many uncommitted files that are not source are kept. More are some program's output.
_MAX_PINNED_OTHERS = 200
_SECRETS = ("auth.json", "credential", "creds", "secret", "service-account", "service_account")
# The endings of configuration and its templates. A file of an unknown kind may be a key or a diary.
_CONFIGURATION = """
    .cfg .conf .config .csproj .hcl .in .ini .j2 .jinja .jinja2 .json .json5 .jsonc .plist .properties .props
    .service .tf .tmpl .toml .yaml .yml"""
_TOOL_FILES = ("caddyfile", "containerfile", "dockerfile", "jenkinsfile", "justfile", "procfile")
_UNFINISHED = ("MERGE_HEAD", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_OWN_COMMITS = ("commit:", "commit (amend):", "commit (initial):")
_MAX_MOVES = 200

# The files that differ from a base: their content then, and now unless they are gone.
Changes = dict[str, tuple[bytes, bytes | None]]


class Base:
    """`commit` is empty before the first one. In `dirty`, None stands for a file that was deleted.

    The files in `unknown` differed too, but cannot or may not be kept, and are never compared. `pinned_at`
    is the time at which the work tree was seen to be so, and `reflog` a stamp of HEAD's history then.
    `index_written` is when git had last written its index, and `overlooks_nothing` says that this index made
    git look at every file. `created` names those among the changes that the base lacks.
    """

    def __init__(self, root: str, commit: str, dirty: dict[str, bytes | None], unknown: set[str]) -> None:
        self.root, self.commit, self.dirty, self.unknown = root, commit, dirty, unknown
        self.pinned_at, self.reflog = 0.0, ""
        self.index_written, self.overlooks_nothing = 0.0, False
        self.created: set[str] = set()
        # Runs the commands that look at the whole work tree. A hook shares their answers with the others.
        self.ask_git: Callable[..., bytes] = lambda *arguments: git.run(git.command(root, *arguments))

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
        raise IxError(f"{revision} is not a commit here", "Give one that `git log` knows, or fetch it first")

    @classmethod
    def before_commits(cls, root: str, since: float) -> Base:
        """Take HEAD, or where it stood before the commits made in this work tree since a time."""
        base = cls.at(root, "HEAD")
        if base.commit and since:
            for commit, when, how in _moves(root):
                base.commit = commit
                if when < int(since) or not how.startswith(_OWN_COMMITS):
                    break
        return base

    @classmethod
    def pin(cls, root: str) -> Base:
        """Take the work tree as it is now, without writing to git's objects or index."""
        options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall")
        base, room = cls(root, "", {}, set()), MAX_PINNED_BYTES
        base.pinned_at, base.reflog = time.time(), _reflog_stamp(root)
        base.index_written = _index_written(root)
        command = git.command(root, "status", *options, "--ignore-submodules")
        status = git.beside(root, lambda: git.run(command))
        hidden = set(filter(is_watched, base.overlooked.present))
        base.overlooks_nothing = not base.overlooked.present and not base.overlooked.absent
        paths = []
        for entry in os.fsdecode(status()).split("\0"):
            if entry.startswith("# branch.oid ") and not entry.endswith("(initial)"):
                base.commit = entry.rpartition(" ")[2]
            if fields := {"1": 8, "u": 10, "?": 1}.get(entry[:1]):
                paths.append(entry.split(" ", fields)[-1])
        paths += base.differing(hidden)
        paths = list(filter(is_watched, paths))
        unwanted = left_out.by_user(root, paths)
        unwanted.update([path for path in paths if not is_source(path)][_MAX_PINNED_OTHERS:])
        for path in sorted(paths, key=lambda path: (is_verified(path), is_source(path)), reverse=True):
            if room <= 0 or path in unwanted:
                base.unknown.add(path)
                continue
            try:
                base.dirty[path] = data = on_disk(root, path)
                room -= len(data or b"")
            except disk.Unreadable:
                base.unknown.add(path)
        return base

    def packed(self) -> bytes:
        when = (self.pinned_at, self.reflog, self.index_written, self.overlooks_nothing)
        return marshal.dumps((self.root, self.commit, self.dirty, self.unknown, *when), 4)

    @classmethod
    def unpacked(cls, packed: bytes) -> Base | None:
        try:
            root, commit, dirty, unknown, *when = unpack(packed)
            base = cls(root, commit, dirty, unknown)
            if when:  # which version 0.3.0 did not keep
                base.pinned_at, base.reflog, base.index_written, base.overlooks_nothing = when
        except ValueError:
            return None
        return base

    def changes(self) -> Changes:
        """Read every file that differs and can be read. A new one was empty."""
        if not self.commit:
            return {}
        changes = self.differing(set(filter(is_own, self.candidates)))
        for path in sorted(filter(is_own, self.new_files)):
            with suppress(disk.Unreadable):
                changes[path] = b"", disk.read(self.root, path)
                self.created.add(path)
        return changes

    def written(self, changes: Changes) -> Changes:
        """Give the changes with all of a new file as added, even where it has joined the base."""
        return changes | {path: (b"", changes[path][1]) for path in self.created & changes.keys()}

    @cached_property
    def candidates(self) -> set[str]:
        """List the files of the base that may differ now."""
        if not self.commit:
            return set(self.dirty)
        statuses = git.beside(self.root, lambda: self._statuses)
        paths = {*self.overlooked.present, *self.dirty}
        paths.update(path for path, status in statuses().items() if status != "A")
        return paths - self.overlooked.absent

    @cached_property
    def new_files(self) -> set[str]:
        """List the files that the base lacks, tracked or not. git has to walk the whole tree for them."""
        listed = self.ask_git("ls-files", "-z", "--others", "--exclude-standard")
        paths = {path for path in git.entries(listed) if not path.endswith("/")}
        paths.update(path for path, status in self._statuses.items() if status == "A")
        return paths - self.candidates - self.unknown

    @cached_property
    def _statuses(self) -> dict[str, str]:
        """Ask git how each tracked file differs. It is asked once: a base serves one comparison."""
        if not self.commit:
            return {}
        # `git diff` would rewrite the index, and so take its lock.
        options = ("-z", "--name-status", "--no-renames", "--ignore-submodules")
        listed = self.ask_git("diff-index", *options, self.commit, "--")
        fields = git.entries(listed)
        return dict(zip(fields[1::2], fields[::2], strict=False))

    @cached_property
    def overlooked(self) -> checkout.Overlooked:
        if self.overlooks_nothing and self.index_written == _index_written(self.root):
            return checkout.Overlooked(set(), set())
        return checkout.overlooked(self.root)

    def differing(self, paths: set[str]) -> Changes:
        changed = {}
        for path, before in self.read(sorted(paths - self.unknown)).items():
            try:
                if before is not None and not is_same(before, after := on_disk(self.root, path)):
                    changed[path] = (before, after)
            except disk.Unreadable:
                continue
        return changed

    def read(self, paths: list[str]) -> dict[str, bytes | None]:
        """Read what files held at the base. None stands for one that was not there."""
        found = {path: self.dirty.get(path) for path in paths}
        committed = [path for path in paths if path not in self.dirty]
        if self.commit and committed:
            found |= checkout.contents(self.root, self.commit, committed)
        return found

    def may_differ(self, path: str) -> bool:
        """Tell, without asking git, whether a file can be other than it was when the base was pinned."""
        return not self.pinned_at or path in self.unknown or has_changed(self.root, path, self.pinned_at)

    def was_left(self) -> bool:
        """Tell whether HEAD has moved other than by committing: by a merge, rebase, checkout or reset."""
        if not self.commit or (self.reflog and self.reflog == _reflog_stamp(self.root)):
            return False
        moves = _moves(self.root)
        for (commit, _, how), (earlier, _, _) in zip(moves, [*moves[1:], ("", 0, "")], strict=False):
            if commit == self.commit:
                return False
            if commit != earlier and not how.startswith(_OWN_COMMITS):
                return True
        # With the reflog switched off, there is no telling how HEAD moved.
        return bool(moves) or Base.at(self.root, "HEAD").commit != self.commit


def commits_left(root: str, since: float) -> list[str]:
    """List the commits that HEAD has left by a checkout since a time."""
    return [
        earlier
        for (_, when, how), (earlier, _, _) in pairwise(_moves(root))
        if when >= int(since) and how.startswith("checkout:")
    ]


def _moves(root: str) -> list[tuple[str, int, str]]:
    """List where HEAD has been, latest first: the commit, the time, and how it got there."""
    options = (f"-{_MAX_MOVES}", "--no-show-signature", "--date=unix", "--format=%H %gd %gs")
    log = git.run(git.command(root, "log", "-g", *options, "HEAD", "--")).decode(errors="replace")
    rows = (line.split(" ", 2) for line in log.split("\n")[:-1])
    return [(commit, int(when.removeprefix("HEAD@{").rstrip("}")), how) for commit, when, how in rows]


def _reflog_stamp(root: str) -> str:
    """Stamp the reflog, which shows that HEAD moved without asking git. Empty if it is no plain file."""
    try:
        return disk.stamp(os.stat(os.path.join(own_git_directory(root), "logs", "HEAD")))
    except OSError:
        return ""


def _index_written(root: str) -> float:
    return disk.changed_at(own_git_directory(root), "index") or 0


def is_merging(root: str) -> bool:
    """Tell whether a merge, rebase, cherry-pick or revert is under way."""
    directory = own_git_directory(root)
    return any(os.path.exists(os.path.join(directory, name)) for name in _UNFINISHED)


def is_same(before: bytes | None, after: bytes | None) -> bool:
    """Overlook line ends: under `core.autocrlf`, which is usual on Windows, no blob equals its file."""
    if before is None or after is None:
        return before is after
    return after.replace(b"\r\n", b"\n") == before.replace(b"\r\n", b"\n")


def on_disk(root: str, path: str) -> bytes | None:
    return disk.read(root, path) if os.path.lexists(os.path.join(root, path)) else None


def has_changed(root: str, path: str, since: float) -> bool:
    """Tell whether a file or folder is there, and may have been written since a time."""
    changed_at = disk.changed_at(root, path)
    # A file's time may be rounded down by two seconds.
    return changed_at is not None and changed_at > since - 2


def decoded(data: bytes | None, path: str) -> str:
    """Give the text of one side of a change. It is empty if the file is absent or binary."""
    try:
        return disk.decode(data or b"", path)
    except disk.Unreadable:
        return ""


def checksum_of(changes: Changes) -> str:
    return disk.checksum(b"\0".join(side or b"" for sides in changes.values() for side in sides))


def is_own(path: str) -> bool:
    # A name with a line break cannot be asked of `cat-file`, and one that is not UTF-8 is never indexed.
    return not is_dependency(path) and path.isprintable()


def is_source(path: str) -> bool:
    return bool(languages.source_language(path)) and is_own(path)


def is_watched(path: str) -> bool:
    """Tell whether the hook follows a file, and so copies it: source, templates and configuration."""
    if is_source(path):
        return True
    if not is_own(path) or any(word in path.lower() for word in _SECRETS):
        return False
    name, kind = path.rpartition("/")[2].lower(), kinds.kind_of(path)
    if languages.language_of(path):
        return True
    if kind == kinds.CONFIGURATION:
        return kinds.ending_of(name) in _CONFIGURATION.split() or any(word in name for word in _TOOL_FILES)
    is_translation = name.endswith((".json", ".toml")) and kinds.is_data(path)
    return bool(kind) or is_translation


def is_verified(path: str) -> bool:
    spec = languages.spec_of(path)
    return bool(spec.checker) and not path.endswith(spec.unverified) and is_source(path)


def is_dependency(path: str) -> bool:
    return any(f"/{folder}/" in f"/{path}" for folder in disk.DEPENDENCIES)
