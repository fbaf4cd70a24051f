"""What `ix-rules` says: the memories that are tied to the files of a tool call.

What is said before a call reaches the model only with its result. That is in time if the call reads. If it
edits, only a refusal comes first, and that is kept for the rules that the user has tied to paths.

A memory is given once for each session and agent, and again after a compaction. If recall or the briefing has
given it already, it is repeated only if it is a preference.
"""

from __future__ import annotations

import os
from itertools import islice

from ix_hooks import hosts
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.project import Project
from ix_hooks.events.event import EDIT, READ, SHELL, Reply
from ix_hooks.features.memory.access import access_of, require_store
from ix_hooks.memory.rules.absence import may_have_memories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.memory.item import Item

# For one call: the user's rules with paths, any other memories, and the files that are looked at.
MAX_RULES, MAX_MEMORIES, MAX_FILES = 8, 3, 20
_REFUSAL = (
    "[ix] This call was not run, so that you see the user's rule for {path} first. "
    "If the call complies with it, repeat the call, and it will run."
)
_CONFIRMING = "[ix] This makes a standing rule in your name."


class File:
    def __init__(self, root: str, path: str, is_changed: bool) -> None:
        self.root, self.path, self.is_changed = root, path, is_changed


def file_rules(request: Request) -> Reply:
    require_store(request)
    if _confirms_a_rule(request):  # whether or not the database can be read just now
        return Reply(ask=_CONFIRMING)
    if not may_have_memories():
        raise Silence("no memory is stored", "`ix-hooks remember TEXT` stores one")
    files = _files(request)
    if not files:
        raise Silence("the call names no file of the project")

    from ix_hooks.memory.rules.lookup import candidates_for
    from ix_hooks.memory.rules.ties import is_tied

    candidates = candidates_for(access_of(request).scopes, [file.path for file in files])
    ties = {item: [file for file in files if is_tied(item, file.path, file.root)] for item in candidates}
    if tied := {item: found for item, found in ties.items() if found}:
        return _tell(request, tied)
    raise Silence(f"no memory is tied to {files[0].path}", "`ix-hooks remember TEXT --paths GLOB` ties one")


def _confirms_a_rule(request: Request) -> bool:
    """Tell whether the agent is about to confirm a rule, which is the user's to do."""
    event = request.event
    if "confirm" not in event.command or not hosts.load(event.host).can_ask(event):
        return False
    from ix_hooks.events.shell.line import MAX_LINE, Line
    from ix_hooks.events.shell.programs import without_launcher

    line = Line(event.command[:MAX_LINE], event.is_powershell)
    commands = [without_launcher(command.words) for command in line.commands]
    return any(words[1:3] == ["memory", "confirm"] and "--help" not in words for words in commands)


def _files(request: Request) -> list[File]:
    event = request.event
    changed: list[str] = []
    read: list[str] = []
    if event.action == SHELL:
        from ix_hooks.events.shell.opened import files_changed, files_read

        changed, read = files_changed(event), files_read(event)
    elif event.action == EDIT:
        changed = list(event.paths)
    elif event.action == READ:
        read = list(event.paths)
    places = [place for place in dict.fromkeys([*changed, *read]) if place.isprintable()][:MAX_FILES]
    if not places:
        return []
    trees = request.work_trees() if request.known_project else [Project(request.directory)]
    # A work tree may lie inside another.
    trees.sort(key=lambda tree: -len(tree.root))
    files = []
    for place in places:
        for tree in trees:
            if path := tree.relative(os.path.expanduser(place), event.cwd):
                files.append(File(tree.root, path, place in changed))
                break
    return files


def _tell(request: Request, tied: dict[Item, list[File]]) -> Reply:
    from ix_hooks.core.markup import FILE_TAG, escaped_within
    from ix_hooks.core.text import shorten
    from ix_hooks.features.memory.rules import quoted_by, rules_block

    items = _news(request, tied)
    if not items:
        raise Silence("what is tied to the file has been given", "--force gives it again")
    text = rules_block(request, FILE_TAG, items)
    path = escaped_within(tied[items[0]][0].path, 200)
    note = f'gave "{shorten(" ".join(items[0].text.split()), 50)}" for {path}'
    if len(items) > 1:
        note += f" with {len(items) - 1} more"
    quotes = quoted_by(request, items)
    if _holds_back(request, items[0], tied[items[0]]):
        return Reply(deny=f"{_REFUSAL.format(path=path)}\n{text}", note=note, quotes=quotes)
    return Reply(context=f"[ix] Stored for {path}:\n{text}", note=note, quotes=quotes)


def _news(request: Request, tied: dict[Item, list[File]]) -> list[Item]:
    """Claim a few memories: the user's rules for these paths first, and otherwise the newest."""
    from ix_hooks.features.memory.host_knowledge import is_known_to_host
    from ix_hooks.features.memory.rules import was_given_with_prompt, was_said_here
    from ix_hooks.features.memory.telling import is_news, stamp_of
    from ix_hooks.memory.item import PREFERENCE

    def is_wanted(item: Item) -> bool:
        is_told = was_said_here(request, item) or was_given_with_prompt(request, item)
        return (item.category == PREFERENCE or not is_told) and not is_known_to_host(request, item)

    def stamp(item: Item) -> str:
        """A rule that came with a prompt is said again at its file: that is when it is needed."""
        if item.category == PREFERENCE:
            return f"at a file {stamp_of(item)}"
        return stamp_of(item)

    def is_full(item: Item) -> bool:
        return all(request.session.is_claimed(f"full {file.path}") for file in tied[item])

    unseen = [item for item in tied if not request.session.is_claimed(stamp(item)) and not is_full(item)]
    rules = [item for item in unseen if item.is_standing_rule() and item.paths and is_wanted(item)]
    rules.sort(key=lambda item: not _holds_back(request, item, tied[item]))
    others = list(
        islice((item for item in unseen if item not in rules and is_wanted(item)), MAX_MEMORIES + 1)
    )
    if len(rules) > MAX_RULES or len(others) > MAX_MEMORIES:
        # Opening the file again must not draw the next few.
        for path in {file.path for files in tied.values() for file in files}:
            request.session.claim(f"full {path}")
    news = [
        item for item in (*rules[:MAX_RULES], *others[:MAX_MEMORIES]) if request.session.claim(stamp(item))
    ]
    for item in news:
        is_news(request, item)  # so that recall does not say it again
    return news


def _holds_back(request: Request, item: Item, files: list[File]) -> bool:
    event = request.event
    if not (item.is_standing_rule() and item.paths and any(file.is_changed for file in files)):
        return False
    # Without a session there is no stamp, and the repeated call would be refused too.
    if not event.session or settings.FILE_RULES.value() == "context":
        return False
    return hosts.load(event.host).can_hold_back(event)
