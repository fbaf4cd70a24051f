"""Where the files on disk and git's view of them part: filters, and files that git is told not to look at."""

import os
import re

from ix_hooks.core import git
from ix_hooks.core.threads import Future

# With one of these attributes, what git stores is not what it checks out.
_CONVERSIONS = ("filter", "working-tree-encoding")


class Overlooked:
    """Tracked files that git takes to be unchanged without looking.

    `present` are marked assume-unchanged or skip-worktree. `absent` are left out of a sparse checkout.
    """

    def __init__(self, present: set[str], absent: set[str]) -> None:
        self.present, self.absent = present, absent


def overlooked(root: str) -> Overlooked:
    found = Overlooked(set(), set())
    listed = git.run(git.command(root, "ls-files", "-z", "-v"))
    for mark, name in re.findall(rb"\0([a-zS]) ([^\0]+)", b"\0" + listed):
        path = os.fsdecode(name)
        if mark in b"sS" and not os.path.lexists(os.path.join(root, path)):
            found.absent.add(path)
        else:
            found.present.add(path)
    return found


def contents(root: str, commit: str, paths: list[str]) -> dict[str, bytes | None]:
    """Read what a checkout of a commit would put in files. None stands for one that it lacks."""
    converted = Future(lambda: _converted(root, paths))
    found = _stored(root, commit, paths)
    for path in filter(found.get, converted.result()):
        try:
            # One at a time, because with `--batch` git gives the size from before the filter.
            found[path] = git.run(git.command(root, "cat-file", "--filters", f"{commit}:{path}"))
        except git.NoAnswer:
            raise
        except git.GitError:
            continue  # what is stored stands in, and is reported as unchecked if it does not parse
    return found


def _stored(root: str, commit: str, paths: list[str]) -> dict[str, bytes | None]:
    found: dict[str, bytes | None] = dict.fromkeys(paths)
    feed = os.fsencode("".join(f"{commit}:{path}\n" for path in paths))
    output, at = git.run(git.command(root, "cat-file", "--batch"), feed), 0
    for path in paths:
        end = output.index(b"\n", at)
        header, at = output[at:end].split(b" "), end + 1
        if header[-1].isdigit():
            size = int(header[-1])
            if header[1] == b"blob":
                found[path] = output[at : at + size]
            at += size + 1
    return found


def _converted(root: str, paths: list[str]) -> set[str]:
    feed = os.fsencode("".join(f"{path}\0" for path in paths))
    output = git.run(git.command(root, "check-attr", "-z", "--stdin", *_CONVERSIONS), feed)
    fields = os.fsdecode(output).split("\0")
    rows = zip(fields[::3], fields[2::3], strict=False)
    return {path for path, value in rows if value not in ("unspecified", "unset")}
