"""Compares an agent's changes with its base, at a cost that a hook can bear."""

import marshal
from contextlib import suppress
from functools import partial

from ix_hooks.core import disk
from ix_hooks.core.platform import deadlines, dirs
from ix_hooks.core.session import BASE, unpack
from ix_hooks.events.request import Request
from ix_hooks.features.edits.authorship import OwnChanges
from ix_hooks.graph.facts import Definition
from ix_hooks.graph.index import fingerprint
from ix_hooks.graph.index.background import map_job
from ix_hooks.graph.verify.base import Changes
from ix_hooks.graph.verify.comparison import Comparison
from ix_hooks.graph.verify.index import Version, parsed
from ix_hooks.graph.verify.present import Known
from ix_hooks.graph.verify.quota import Quota


def comparison_of(request: Request, own: OwnChanges, changes: Changes, enough_files: int) -> Comparison:
    """Sites are counted until so many files have some, or two thirds of the hook's time are up."""
    project, known = request.project, None
    if own.base.pinned_at:
        paths = own.uncommitted.union(map_job(project.cache).requested())
        known = Known(paths, own.base.pinned_at, own.base.index_written)
    quota = Quota(enough_files, deadlines.seconds_left() / 3)
    return Comparison(project, own.base, changes, known, quota, partial(_parsed_once, request, changes))


def _parsed_once(request: Request, changes: Changes, path: str, text: str) -> Version:
    """Keep a changed file's facts for the turn, or each call would parse all that the turn has changed."""
    if path not in changes:
        return parsed(path, text)
    root = request.project.root
    subject = ascii((root, path, fingerprint.stamp(), disk.checksum(text.encode())))
    name = f"{BASE}-facts-{dirs.file_name_for(disk.checksum(subject.encode()))}"
    match unpack(request.session.load(name)):
        case (_, kept_for, *fields, definitions) if kept_for == subject:
            return Version._make([text, *fields, [*map(Definition._make, definitions)]])
    version = parsed(path, text)
    with suppress(OSError, ValueError):  # the disk is full, or an expression is nested too deeply
        kept = (root, subject, *version[1:-1], [*map(tuple, version.definitions)])
        request.session.save(name, marshal.dumps(kept))
    return version
