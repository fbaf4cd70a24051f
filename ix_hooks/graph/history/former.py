"""What a file defined before a removal. It is kept: a revision never changes, and a parser loads slowly."""

import json
from contextlib import suppress

from ix_hooks.core.platform import dirs
from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps
from ix_hooks.graph.history.removals import Removal

_FILE, _MAX_FILES = "removals-definitions", 30


def definitions_before(project: Project, removal: Removal, text: str) -> list[list[str]]:
    """List the name, qualified name and kind of each, but for locals. `text` is the file as it was."""
    path, key = Stamps(project).path(_FILE), f"{removal.revision}:{removal.path}"
    kept: dict[str, list[list[str]]] = {}
    with suppress(ValueError):  # a damaged file is written anew
        kept = json.loads(dirs.read_text(path) or "{}")
    if key not in kept:
        from ix_hooks.graph.index.parsing import facts_of

        definitions = facts_of(removal.path, text).definitions
        kept[key] = [
            [found.name, found.qualified, found.kind] for found in definitions if found.role != "local"
        ]
        with suppress(OSError):  # a sandbox may let nothing be written
            dirs.write_whole(path, json.dumps(dict(list(kept.items())[-_MAX_FILES:])).encode())
    return kept[key]
