"""Reads stories: coding work on one project over several sessions, and checks of what memory gives after it.

A file holds many stories. A line is `keyword: text` or `keyword argument: text`. Further lines of a text are
indented by two spaces, and may have blank lines between them. A line that starts with `#` is a comment.

    story: NAME                  begins a story, in an empty repository. Names are unique
    file PATH: CONTENT           a file of the project. Written again, it changes the file
    delete: PATH                 the file is deleted
    session NAME: 9 days ago     begins a session, oldest first. Also `3 hours ago, on BRANCH` (default main)
    user: TEXT                   a prompt, which begins a turn
    agent: TEXT                  said in mid-turn if a tool line follows; a turn's last is its final reply
    read: PATH                   tool calls
    edit: PATH
    run: COMMAND                 a command that succeeds, with its output on the indented lines
    fail: COMMAND                one that fails, likewise
    todo: [x] ITEM               the host's to-do tool with the whole list, an `[x]` or `[ ]` item to a line
    choice: QUESTION => ANSWER   the host's question tool, and what the user picked or typed
    compact:                     the host compacts the conversation, between turns or in mid-turn
    store CATEGORY: TEXT         a memory, dated as the session: fact, decision, preference, goal or bug
    store CATEGORY GLOB: TEXT    the same, tied to files

Checks come last. Each is independent, and is made now, in a new session, on the branch of the last session.

    ask: PROMPT                  the first prompt of the new session
    ask on BRANCH: PROMPT        the same, with another branch checked out
    ask in SESSION: PROMPT       the next prompt of a session that ends with `compact:`. What is given at
                                 the compaction counts too
    open: PATH                   the agent reads that file
    unrelated: PROMPT            a first prompt for which nothing in the story is of use

An `ask` or `open` is followed by:

    current: PHRASE | OTHER      one of these must be given; case and spacing do not count. All such lines
                                 must hold
    withdrawn: PHRASE | OTHER    optional. It is a fault to give one while the `current` lines do not hold

Memory quotes what was said, so a phrase is one to five words that stand verbatim in the story. A `current`
phrase occurs only in turns that carry the present truth, and a `withdrawn` one comes from the turn that was
overtaken. For a memory that cites a deleted file or definition, write `current: gone`, and its name as
`withdrawn`.
"""

import re
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

MAIN = "main"
CHANGES = ("file", "delete", "store")
_SAID = ("user", "agent", "read", "edit", "run", "fail", "todo", "choice", "compact")
_AGE = re.compile(r"(\d+) (minute|hour|day|week|month)s? ago(?:, on (\S+))?")


class Line(NamedTuple):
    keyword: str
    argument: str
    text: str


@dataclass
class Session:
    name: str
    age: timedelta
    branch: str
    lines: list[Line] = field(default_factory=list)


@dataclass
class Check:
    kind: str  # ask, open or unrelated
    text: str
    branch: str
    session: str = ""  # the one that was compacted, if the check is not made in a new one
    current: list[list[str]] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)


@dataclass
class Story:
    name: str
    setup: list[Line] = field(default_factory=list)  # what comes before the first session
    sessions: list[Session] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)


def read_stories(path):
    """A fault is told by its place alone, since the file may be held out."""
    stories = []
    for number, text in _entries(Path(path).read_text()):
        try:
            _add(stories, _line(text))
        except ValueError as error:
            raise ValueError(f"{path}:{number}: {error}") from None
    return stories


def _entries(text):
    """Each line's number, and its text with the further lines that belong to it."""
    entries = []
    for number, line in enumerate(text.splitlines(), 1):
        if entries and (line.startswith("  ") or not line.strip()):
            entries[-1][1] += f"\n{line[2:]}"
        elif line.strip() and not line.startswith("#"):
            entries.append([number, line])
    return entries


def _line(entry):
    parts = re.fullmatch(r"(\w+)(?: ([^:\n]+))?:(.*)", entry, re.DOTALL)
    if not parts:
        raise ValueError("expected `keyword: text`")
    return Line(parts[1], parts[2] or "", parts[3].strip())


def _add(stories, line):
    if line.keyword == "story":
        stories.append(Story(line.text))
        return
    if not stories:
        raise ValueError("expected `story: NAME`")
    story = stories[-1]
    if line.keyword in ("ask", "open", "unrelated"):
        story.checks.append(_check(story, line))
    elif line.keyword in ("current", "withdrawn"):
        _add_phrases(story, line)
    elif story.checks:
        raise ValueError("only checks may follow a check")
    elif line.keyword == "session":
        story.sessions.append(_session(line))
    elif line.keyword in CHANGES and not story.sessions:
        story.setup.append(line)
    elif line.keyword in CHANGES + _SAID and story.sessions:
        story.sessions[-1].lines.append(line)
    else:
        raise ValueError("the keyword is unknown, or needs a session")


def _session(line):
    age = _AGE.fullmatch(line.text)
    if not age:
        raise ValueError("expected `N days ago` or `N hours ago`, and perhaps `, on BRANCH`")
    unit = timedelta(days=30) if age[2] == "month" else timedelta(**{f"{age[2]}s": 1})
    return Session(line.argument, int(age[1]) * unit, age[3] or MAIN)


def _check(story, line):
    place, _, name = line.argument.partition(" ")
    if place == "on":
        return Check(line.keyword, line.text, name)
    if not place:
        return Check(line.keyword, line.text, story.sessions[-1].branch if story.sessions else MAIN)
    branches = {session.name: session.branch for session in story.sessions}
    if place != "in" or name not in branches:
        raise ValueError("expected `on BRANCH`, or `in` and one of the story's sessions")
    return Check(line.keyword, line.text, branches[name], session=name)


def _add_phrases(story, line):
    phrases = [phrase.strip() for phrase in line.text.split("|")]
    if not story.checks or not all(phrases):
        raise ValueError("a phrase is empty, or follows no check")
    if line.keyword == "current":
        story.checks[-1].current.append(phrases)
    else:
        story.checks[-1].withdrawn += phrases
