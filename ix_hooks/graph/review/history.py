"""The files that usually change together with others, by git's history."""

import os
from collections import Counter
from typing import NamedTuple

from ix_hooks.core import git

MAX_COMMITS = 2000
# A commit of more files is a reformatting or a move, and says nothing of what belongs together.
MAX_FILES = 30
# Only a file's latest commits count, since what it changes with changes too.
LATEST = 20
LEAST_TOGETHER = 3
# The least share of a file's commits. Two are added to them, so that a short history needs a higher share.
LEAST_SHARE = 0.55


class Companion(NamedTuple):
    path: str
    changed: str  # the changed file that it goes with
    together: int
    commits: int  # of the changed file

    @property
    def share(self) -> float:
        return self.together / (self.commits + 2)


def absent_companions(root: str, commit: str, changed: set[str]) -> list[Companion]:
    """List the files that usually changed with one of `changed` up to a commit, the most regular first."""
    history: dict[str, list[set[str]]] = {}
    for files in commits_up_to(root, commit):
        for path in files & changed:
            history.setdefault(path, []).append(files)
    found = []
    for path, commits in history.items():
        latest = commits[:LATEST]
        others = Counter(other for files in latest for other in files - changed)
        found += [Companion(other, path, together, len(latest)) for other, together in others.items()]
    best: dict[str, Companion] = {}
    for each in sorted(found, key=lambda each: (-each.share, each)):
        is_regular = each.together >= LEAST_TOGETHER and each.share >= LEAST_SHARE
        if is_regular and os.path.isfile(os.path.join(root, each.path)):
            best.setdefault(each.path, each)
    return list(best.values())


def commits_up_to(root: str, commit: str) -> list[set[str]]:
    """List the files of each commit, latest first. A first commit adds all that there is, and is left out."""
    which = (f"-{MAX_COMMITS}", "--no-merges", "--min-parents=1")
    form = ("-z", "--name-only", "--no-renames", "--no-show-signature", "--format=%x00")
    log = os.fsdecode(git.run(git.command(root, "log", *which, *form, commit, "--")))
    commits = [set(entry.split("\0")) - {""} for entry in log.split("\0\0\n")]
    return [files for files in commits if len(files) <= MAX_FILES]
