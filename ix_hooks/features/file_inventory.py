"""The answer to a search for files: which match, and what each defines."""

import os
import posixpath
from itertools import islice

from ix_hooks import hosts
from ix_hooks.api.backends import backend_for
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.platform.paths import path_below
from ix_hooks.core.text import count, printable
from ix_hooks.events.event import Reply
from ix_hooks.events.globs import matching
from ix_hooks.events.request import Request

SHOWN = 5
NAMES_EACH = 3
MAX_DENIED = 20
MAX_WALKED = 2000


def inventory(request: Request) -> Reply:
    event = request.event
    if not event.paths:
        raise Silence("the file search has no path")
    if "/" in event.pattern and not any(sign in event.pattern for sign in "*?[{"):
        raise Silence("the pattern is a plain path")
    folder = request.project.relative(event.paths[0], event.cwd)
    if folder is None:
        raise Silence("the search is outside the project")
    backend = backend_for(request)
    prefix = posixpath.join(folder, "")
    names = matching(event.pattern, [path.removeprefix(prefix) for path in backend.files_under(folder)])
    if not names:
        raise Silence("no indexed file matches")
    host = hosts.load(event.host)
    may_deny = settings.BLOCK_ON_HIGH_CONFIDENCE.is_on() and len(names) <= MAX_DENIED
    may_deny = may_deny and host.can_hold_back(event)
    denies = may_deny and _on_disk(os.path.join(request.project.root, folder), event.pattern) == names
    shown = names if denies else sorted(names, key=_most_telling)[:SHOWN]
    rows = [_row(*outline) for outline in backend.outlines([prefix + name for name in shown]).items()]
    call = event.call if denies else host.replayable_call(event)
    if not request.session.claim(f"glob {folder} {event.pattern}", call):
        raise Silence("these files were already listed in this session")
    if len(names) > len(shown):
        rows.append(f"{len(names) - len(shown)} more")
    files = count(len(names), "indexed file")
    text = printable(f"[ix] {files} under {folder or '.'} matching {event.pattern}: {'; '.join(rows)}")
    note = f"listed {count(len(names), 'file')} under {folder or 'the root'}"
    if denies:
        return Reply(deny=f"{text}\nThat is every match.", note=note)
    return Reply(context=text, note=note)


def _most_telling(name: str) -> tuple[bool, int]:
    return posixpath.basename(name).startswith(("_", "test")), name.count("/")


def _row(path: str, names: list[str]) -> str:
    public = [name for name in names if not name.startswith("_")]
    if len(public) > NAMES_EACH:
        public[NAMES_EACH:] = ["…"]
    return f"{path} ({', '.join(public)})" if public else path


def _on_disk(directory: str, pattern: str) -> list[str] | None:
    """List what the tool itself would find. The graph knows only source files, and may be behind."""
    walk = (os.path.join(folder, name) for folder, _, names in os.walk(directory) for name in names)
    paths = [path_below(directory, path) or "" for path in islice(walk, MAX_WALKED)]
    return sorted(matching(pattern, paths)) if len(paths) < MAX_WALKED else None
