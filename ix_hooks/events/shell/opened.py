"""Finds the files that a shell line is about to open or change, as far as it names them."""

import os

from ix_hooks.events.event import Event
from ix_hooks.events.shell.effects import may_write
from ix_hooks.events.shell.line import Command, git_subcommand
from ix_hooks.events.shell.places import steps_in

_VIEWERS = "cat tac head tail less more bat nl sed gsed awk gawk grep egrep fgrep rg ag jq yq diff cut sort"
_GIT_VIEWERS = ("diff", "show", "blame", "grep")
_MAX_FILES = 20


def files_read(call: Event) -> list[str]:
    """List the files whose text the line shows. A search of a whole folder opens none in particular."""
    places = []
    for step in steps_in(call.command, call.cwd, has_run=False, is_powershell=call.is_powershell):
        if _shows_text(step.command):
            words = [word for word in step.command.words[1:] if word and not word.startswith("-")]
            places += [place for word in words[:_MAX_FILES] for place in step.places(word)]
    return [file for place in places for file in _matches(place) if os.path.isfile(file)]


def files_changed(call: Event) -> list[str]:
    """List what the line spells out that it writes or removes. A program's own output is not known."""
    if not may_write(call.command, call.is_powershell):
        return []
    from ix_hooks.events.shell.writes import NAMED, writes_of

    writes = [write for write in writes_of(call, call.cwd) if not write.whole_tree]
    places = [write.place for write in writes if write.strength == NAMED or write.is_by_hand]
    return [file for place in places for file in _matches(place)]


def _shows_text(command: Command) -> bool:
    if command.program == "git":
        return "".join(git_subcommand(command.words)[:1]) in _GIT_VIEWERS
    return command.program in _VIEWERS.split()


def _matches(place: str) -> list[str]:
    if not place.isprintable():
        return []
    if "*" not in place and "?" not in place:
        return [place]
    from glob import iglob  # few lines get this far
    from itertools import islice

    return list(islice(iglob(place), _MAX_FILES))
