"""What `verify` cannot compare, so that it never passes that off as sound."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ix_hooks.core import disk, git
from ix_hooks.core.listing import storable
from ix_hooks.core.project import Project
from ix_hooks.core.text import count
from ix_hooks.graph import languages
from ix_hooks.graph.languages.labels import label
from ix_hooks.graph.mentions import kinds
from ix_hooks.graph.verify.base import Base, Changes, is_dependency, is_verified, on_disk
from ix_hooks.graph.verify.checkout import overlooked
from ix_hooks.graph.verify.comparison import Comparison, may_break
from ix_hooks.graph.verify.delta import GONE, words
from ix_hooks.graph.verify.index import GRAMMAR_ERROR
from ix_hooks.graph.verify.syntax import DATA_FORMATS, fault_in

WHOLE_TREE = "."
# The one reason that does not make an answer incomplete.
NOT_CODE = "not a program, so no use of a definition is checked in it"


class Gap(NamedTuple):
    path: str
    reason: str


def gaps(comparison: Comparison) -> list[Gap]:
    """List the parts of the tree and the files that are not compared. Of two reasons the later holds."""
    base = comparison.base
    if not base.commit:
        return [Gap(WHOLE_TREE, "there is no commit to compare with")]
    return [
        *_unparsed_users(comparison),
        *_of_other_kinds(comparison),
        *_left_out(base),
        *_changed_submodules(base),
        *_unreadable(base),
        *_used_by_unverified(comparison),
        *_unparsed(comparison),
        *_faulty(comparison),
    ]


def in_other_languages(changes: Changes) -> list[str]:
    """List the changed programs whose language has no checker."""
    return [path for path in sorted(changes) if _is_program(path) and not is_verified(path)]


def blind_spots(project: Project) -> Iterator[tuple[str, str]]:
    """Tell `doctor` what keeps `verify` and the graph from seeing a project whole, each with a remedy."""
    if not project.is_git():
        return
    try:
        absent = list(filter(_is_program, overlooked(project.root).absent))
    except git.UnsafeRepository as error:
        yield f"{error.message}, so verify and ix-dependents see no change there", error.remedy
        return
    if absent:
        files = count(len(absent), "source file")
        problem = f"this sparse checkout leaves out {files}, which the graph and verify cannot see"
        yield problem, "To include them, run: git sparse-checkout disable"


def _is_program(path: str) -> bool:
    is_unread = kinds.ending_of(path) in kinds.UNREAD
    return (languages.is_program(path) or is_unread) and not is_dependency(path)


def _left_out(base: Base) -> Iterator[Gap]:
    """Yield one gap for each top-level folder, as a sparse checkout may lack most of a very large tree."""
    absent = sorted(filter(_is_program, base.overlooked.absent))
    for top, files in Counter("".join(path.partition("/")[:2]) for path in absent).items():
        yield Gap(top, f"{count(files, 'source file')} outside the sparse checkout")


def _changed_submodules(base: Base) -> Iterator[Gap]:
    options = ("-z", "--raw", "--no-renames", "--ignore-submodules=untracked")
    fields = os.fsdecode(git.run(git.command(base.root, "diff-index", *options, base.commit, "--")))
    entries = fields.split("\0")
    for modes, path in zip(entries[::2], entries[1::2], strict=False):
        if "160000" in modes.lstrip(":").split()[:2]:
            yield Gap(path, "a submodule, whose changes are not compared")


def _of_other_kinds(comparison: Comparison) -> Iterator[Gap]:
    """Yield the changed files that no checker judges. JSON and TOML have only their syntax to judge."""
    uncovered = set(in_other_languages(comparison.changes))
    for path, (_, after) in comparison.changes.items():
        if path in uncovered:
            yield Gap(path, f"verify does not cover {label(path)}")
        elif not is_verified(path) and not (after and path.endswith(DATA_FORMATS)):
            yield Gap(path, NOT_CODE)


def _unreadable(base: Base) -> Iterator[Gap]:
    for path in sorted(base.candidates | base.new_files):
        if is_dependency(path):
            continue
        if not path.isprintable():
            yield Gap(storable(path), "its name holds an unprintable character")
        elif reason := _read_error(base.root, path):
            yield Gap(path, reason if _is_program(path) else NOT_CODE)


def _read_error(root: str, path: str) -> str:
    try:
        on_disk(root, path)
    except disk.Unreadable as reason:
        return str(reason)
    return ""


def _used_by_unverified(comparison: Comparison) -> Iterator[Gap]:
    """Yield the changed files of C in a project that has C++, in which a header may be written too."""
    for path in comparison.deltas:
        if endings := languages.spec_of(path).unverified:
            other = next((each for each in comparison.listing().stamps if each.endswith(endings)), None)
            if other:
                yield Gap(path, f"verify does not cover {label(other)}, which may use it")


def _unparsed(comparison: Comparison) -> Iterator[Gap]:
    for path, delta in comparison.deltas.items():
        was, now = delta.before, delta.after
        if now is not GONE and path not in comparison.listing().stamps:
            yield Gap(path, "left out of the graph by an ignore rule")
        elif now.problem.startswith(GRAMMAR_ERROR):
            place = now.problem.removeprefix(GRAMMAR_ERROR)
            yield Gap(path, f"our grammar cannot read it{place}, though it may be valid")
        elif now.problem:
            yield Gap(path, f"not read in full: {now.problem}")
        elif was.problem:
            yield Gap(path, f"did not parse at the base: {was.problem}")


def _faulty(comparison: Comparison) -> Iterator[Gap]:
    """Yield the files that certainly do not parse, whether or not the change is to blame."""
    for path, (before, after) in comparison.changes.items():
        if after and (fault := fault_in(comparison.index, path, before, after)):
            yield Gap(path, f"does not parse: {fault.message} (line {fault.line})")


def _unparsed_users(comparison: Comparison) -> Iterator[Gap]:
    """Yield the files that name something that changed, but cannot be judged."""
    deltas = comparison.deltas
    if not any(map(may_break, deltas, deltas.values())):
        return
    for judge in comparison.judges(deltas):
        world, names = judge.now.world, set()
        for path, delta in judge.deltas.items():
            if may_break(path, delta):
                names |= delta.names() | {word for key in delta.changed_signatures for word in words(key)}
        for path in sorted(world.unsound()):
            if languages.source_language(path) != judge.now.language:
                continue
            if used := names.intersection(re.findall(r"[\w$]+", world.text(path))):
                yield Gap(path, f"names {min(used)}, but does not parse")
