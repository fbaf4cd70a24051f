"""Notes that a turn was taken while learning was off, so that it stays unlearnt when that is switched on.

Only a hook can see a switch in the host's environment, or one that was set and unset in an editor. It
reads no transcript: it notes a checksum of the prompt, and how long the transcript was at the turn's end.
"""

import os

from ix_hooks.core import quick_json
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.privacy import journal
from ix_hooks.core.privacy.switches import kinds_off
from ix_hooks.core.project import Project, find_project
from ix_hooks.core.session import Session
from ix_hooks.events.event import PROMPT, Event


def witness(event: Event) -> None:
    kinds = kinds_off_for(event)
    if not kinds:
        return
    if event.kind == PROMPT:
        journal.add_prompt(prompt_mark(event.session, event.prompt), kinds)
        return
    path = os.path.join(event.cwd, os.path.expanduser(event.transcript))
    if os.path.isfile(path):
        note = {"path": os.path.abspath(path), "size": os.path.getsize(path), "kinds": kinds}
        name = dirs.file_name_for(f"{path}/{'-'.join(kinds)}")
        dirs.write_whole(os.path.join(notes_directory(), f"{name}.json"), quick_json.dumps(note).encode())


def kinds_off_for(event: Event) -> list[str]:
    """List what may not be learnt. All is off in a disabled repository, wherever the session began."""
    for directory in {Session(event.session).project_root(), event.start_directory, event.cwd or "."}:
        if directory:
            folder = Project(real_path(directory))
            if folder.is_disabled() or (find_project(directory) or folder).is_disabled():
                return list(journal.KINDS)
    return kinds_off(event.agent_name)


def prompt_mark(session: str, prompt: str) -> str:
    return dirs.file_name_for(f"{session} {prompt.strip()[:1000]}/")


def notes_directory() -> str:
    """Return where the notes on transcripts wait, until a learner turns them into lines of the journal."""
    return os.path.join(journal.directory(), "transcripts")
