"""Reads conversations from SpecStory's Markdown histories."""

import re
from datetime import datetime
from typing import NamedTuple

_HEADING = re.compile(r"^_\*\*(User|Agent)( - sidechain)?(?: \((.*)\))?\*\*_$", re.MULTILINE)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ T][\d:.]+Z")
_THOUGHT = re.compile(r"<think>.*?</think>", re.DOTALL)
_TOOL = re.compile(r'^<tool-use [^>]*data-tool-name="(\w+)">(.*?)</tool-use>$', re.DOTALL | re.MULTILINE)
_EDITED = re.compile(r"The file (/\S+) has been updated|File created successfully at: (/\S+)")
_COMMAND = re.compile(r"^(?:`([^\n]+)`|```bash\n(.*?)\n```)\s+```text\n(.*)```", re.DOTALL | re.MULTILINE)
_TODO = re.compile(r"^- \[(.)\] (?:[^\x00-\x7f]+ )?(.+)", re.MULTILINE)
_CHOICE = re.compile(r"^\*\*([^\n]+)\*\*$.*^\*\*Answer:\*\* ([^\n]+)", re.DOTALL | re.MULTILINE)
_REFUSED = "The user doesn't want to proceed"
_SUMMARY = "This session is being continued"
# What the host puts in the user's place: to begin a turn, and within one.
_BEGINS_TURN = re.compile(r"<command-|<bash-input|Implement the following plan:|## Context\n\n- Current ")
_ASIDE = re.compile(
    r"<[a-z_]+[-_][a-z_-]+>|\[Request interrupted|Base directory for this skill|Caveat:|# AGENTS"
)
_IMAGE = re.compile(r"\[Image[^\]]*\]")

# A short prompt, or a few long ones, may well be typed again.
_TELLING_CHARS, _TELLING_REPEATS = 40, 3


class Step(NamedTuple):
    """`action` names a method of `Transcript`, or is `command` for a turn that no typed prompt began."""

    time: float
    action: str
    arguments: tuple


def read_conversations(folder):
    """Oldest first. One may be saved under several names, and a resumed one repeats what it resumes."""
    found = [steps for file in sorted(folder.glob("*.md")) if (steps := list(_steps(file.read_text())))]
    seen, conversations = set(), []
    for steps in sorted(found, key=len, reverse=True):
        own = [step for step in steps if step not in seen]
        seen.update(own)
        if any(step.action == "user" for step in own):
            conversations.append(own)
    return list(_without_copies(sorted(conversations, key=lambda steps: steps[0].time)))


def _without_copies(conversations):
    """A conversation that was carried over to another agent begins with a copy, which has new dates."""
    typed = set()
    for steps in conversations:
        prompts = [place for place, step in enumerate(steps) if step.action == "user"]
        repeats = [place for place in prompts if steps[place].arguments[0] in typed]
        texts = (steps[place].arguments[0] for place in prompts)
        typed.update(text for text in texts if len(text) > _TELLING_CHARS)
        if len(repeats) < _TELLING_REPEATS:
            yield steps
        elif new := [place for place in prompts if place > repeats[-1]]:
            yield steps[new[0] :]


def _steps(markdown):
    parts = _HEADING.split(markdown)
    moment, follows_command = _moment(parts[0]), False
    for role, sidechain, label, body in zip(parts[1::4], parts[2::4], parts[3::4], parts[4::4], strict=True):
        moment = _moment(label or "") or moment
        body = body.strip().removesuffix("---").strip()
        if sidechain or not moment or "<synthetic>" in (label or ""):
            continue
        if role == "Agent":
            yield from (Step(moment, action, tuple(rest)) for action, *rest in _agent_actions(body))
        elif body.startswith(_SUMMARY):
            yield Step(moment, "compact", ())
        elif _BEGINS_TURN.match(body):
            yield Step(moment, "command", ())
        elif not follows_command and not _ASIDE.match(body) and _IMAGE.sub("", body).strip():
            yield Step(moment, "user", (body,))
        # The text of a skill or a command comes next, as if the user had typed it.
        follows_command = role == "User" and body.startswith("<command-")


def _moment(text):
    found = _MOMENT.search(text)
    return datetime.fromisoformat(found[0]).timestamp() if found else 0


def _agent_actions(body):
    first, *parts = _TOOL.split(_THOUGHT.sub("", body))
    if first.strip():
        yield "agent", first.strip()
    for tool, shown, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        yield _tool_action(tool, shown)
        if after.strip():
            yield "agent", after.strip()


def _tool_action(tool, shown):
    """A call that is not shown plainly is still one, since it makes the text before it mid-turn."""
    if tool in ("Edit", "MultiEdit", "Write") and (edited := _EDITED.search(shown)):
        return "edit", edited[1] or edited[2]
    if tool == "Bash" and _REFUSED not in shown and (ran := _COMMAND.search(shown)):
        command, output = ran[1] or ran[2], ran[3]
        if output.startswith("Exit code "):
            return "fail", command, output.partition("\n")[2]
        return "run", command, output
    if tool == "TodoWrite" and (items := _TODO.findall(shown)):
        return "todo", tuple(items)
    if tool == "AskUserQuestion" and (choice := _CHOICE.search(shown)):
        return "choice", choice[1], choice[2]
    return ("search",)
