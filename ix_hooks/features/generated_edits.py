"""What `ix-generated` says: that a file which the agent edits is generated, and what to change instead.

It reads the file itself, so it covers every kind of file, with either backend.

A shell command counts if it spells out the change: `sed -i`, `perl -i`, `echo` or a here-document into the
file, an inline script, `patch` or `git apply`. To run a generator, redirect a program's output, copy, restore
or delete is no edit. Files that a command reaches through a pattern, `xargs`, `find` or a patch are found
only if they are in the embedded graph, and only if the same line runs nothing that may have regenerated them.
"""

from __future__ import annotations

import os
import re
import time

from ix_hooks import hosts
from ix_hooks.api import generated
from ix_hooks.core import disk
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import count
from ix_hooks.events.event import EDIT, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.core.project import Project
    from ix_hooks.events.event import Event
    from ix_hooks.events.request import Request
    from ix_hooks.events.shell.writes import Write

FILES, COMMAND = 3, 100
# Seconds between the end of a call and the start of a hook, on a busy machine.
_HOOK_DELAY = 1
# The seconds that a command is taken to have run for, if the host does not say.
_USUAL_LENGTH = 10


def tell(request: Request) -> Reply:
    event = request.event
    # What is held for a call's result would be held twice if the call were replayed.
    call = event.call if hosts.load(event.host).gives_context_before_tools else None
    edited = [(tree, path) for tree in request.work_trees() for path in _generated_edits(tree, event)]
    if not edited:
        raise Silence("the call edits no generated file")
    news = [(tree, path) for tree, path in edited if request.session.claim(f"generated {path}", call)]
    if not news:
        raise Silence(f"{edited[0][1]} was already reported in this session", "--force reports it again")
    lines = [advice(tree, path) for tree, path in news[:FILES]]
    if len(news) > FILES:
        lines.append(f"The same holds for {count(len(news) - FILES, 'more edited file')}.")
    return Reply(context="[ix] " + "\n".join(lines), note=f"said that {news[0][1]} is generated")


def _generated_edits(tree: Project, event: Event) -> list[str]:
    if event.action != EDIT:
        return _edited_by_command(tree, event)
    paths = (tree.relative(path, event.cwd) for path in event.paths if "\0" not in path)
    return [path for path in dict.fromkeys(paths) if path and generated.is_generated(tree, path)]


def _edited_by_command(tree: Project, event: Event) -> list[str]:
    """List the generated files that a command has just changed, unless it may have run their generator."""
    from ix_hooks.events.shell.writes import LIKELY, writes_of

    writes = writes_of(event, event.cwd)
    may_have_generated = any(write.strength >= LIKELY and not write.is_by_hand for write in writes)
    by_hand = [write for write in writes if write.is_by_hand and write.place.isprintable()]
    if not by_hand:
        raise Silence("the command spells out no edit")
    # The graph knows what a pattern can have reached, and a file whose header was just overwritten.
    marked = generated.marked_files(tree)
    started = time.time() - _HOOK_DELAY - (_USUAL_LENGTH if event.seconds is None else event.seconds)
    found = []
    for write in by_hand:
        if os.path.isfile(write.place):
            path = tree.relative(write.place)
            if not path or _changed_at(tree, path) < started:
                continue
            if path in marked or generated.is_generated(tree, path):
                found.append(path)
        elif not may_have_generated:
            reached = _reached(tree, write, list(marked))
            touched = [path for path in reached if _changed_at(tree, path) >= started]
            # `sed -i` writes a file anew even if nothing in it matches.
            found += [path for path in touched if disk.current_checksum(tree.root, path) != marked[path]]
    return list(dict.fromkeys(found))


def _reached(tree: Project, write: Write, paths: list[str]) -> list[str]:
    """Pick the paths that a folder or a pattern covers."""
    place = tree.relative(write.place)
    if place is None:
        return []
    if write.whole_tree or not place:
        return paths
    pattern = re.sub(r"(?:\\\*)+/?", ".*", re.escape(place)).replace(r"\?", ".")
    return list(filter(re.compile(f"{pattern}(?:/.*)?").fullmatch, paths))


def _changed_at(tree: Project, path: str) -> float:
    try:
        return os.stat(os.path.join(tree.root, path)).st_mtime
    except OSError:
        return 0


def advice(tree: Project, path: str) -> str:
    from ix_hooks.core.redact import redact
    from ix_hooks.features.citing import harmless, quote

    origin = generated.origin(tree, path)
    made, instead = f"{path} is generated", "its source or its generator"
    if origin.generator:
        made += f" by {redact(origin.generator)}"
    if origin.source:
        made, instead = f"{made} from {redact(origin.source)}", "that source"
    again = "regenerate it"
    if origin.command:
        again = f"run {quote(origin.command, COMMAND)}"
    if origin.directive:
        again += f" (see the go:generate line in {harmless(origin.directive)})"
    return f"{harmless(made)}, so an edit by hand will be overwritten. Change {instead} instead, and {again}."
