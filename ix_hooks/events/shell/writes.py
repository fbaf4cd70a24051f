"""Finds the files that a tool call can have edited, as far as its input shows.

`effects` asks whether a line may write anything at all. This asks what it can be blamed for, so a run of the
tests, a formatter or `git stash` counts for nothing.
"""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ix_hooks.core import disk, settings
from ix_hooks.events import event as e
from ix_hooks.events.event import Event
from ix_hooks.events.patches import patched_paths
from ix_hooks.events.shell import programs
from ix_hooks.events.shell.effects import only_reads, sed_scripts
from ix_hooks.events.shell.line import Command, git_subcommand
from ix_hooks.events.shell.places import Step, steps_in

# How strongly a call points at a file.
UNLIKELY = 0  # a program that shows no sign of writing
POSSIBLE = 1  # a tool that we do not know, or a command that was left running
LIKELY = 2  # a script, or a pattern that the file matches
NAMED = 3

_UNKNOWN_PART = r"\$\{[^}]*\}|\$\w*|\{[^}]*\}"
_PATH_IN_CODE = r"""["'`]([^\s"'`]{1,200}\.\w{1,6})["'`]"""
_MAX_MENTIONS = 200
_MAX_SHELLS = 3


class Write:
    """A possible edit. `place` is absolute: a file, a folder, or a pattern with `*` and `?`.

    With `whole_tree` it only says which work tree is meant. `text` holds every word that the write can add,
    if that is known, and with `is_literal` also every word that it can take away. One that
    `is_by_hand` is spelt out by the call itself, unlike a program's output or a copy.
    """

    def __init__(
        self,
        place: str,
        strength: int,
        *,
        whole_tree: bool = False,
        only_removes: bool = False,
        text: str = "",
        is_literal: bool = False,
    ) -> None:
        self.place, self.strength, self.whole_tree = place, strength, whole_tree
        self.only_removes, self.text, self.is_literal = only_removes, text, is_literal
        self.is_by_hand = False


def writes_of(call: Event, cwd: str) -> list[Write]:
    if call.action == e.SHELL:
        return _of_line(call, cwd)
    if call.action == e.OTHER_WRITER and programs.tool_may_edit(call.tool):
        return [Write(cwd, POSSIBLE, whole_tree=True)]
    if call.action != e.EDIT or call.failed:
        return []
    if not call.paths:
        return [Write(cwd, LIKELY, whole_tree=True)]
    return [Write(os.path.join(cwd, path), NAMED) for path in call.paths if path.isprintable()]


def _of_line(call: Event, cwd: str) -> list[Write]:
    if not call.command.strip():
        if call.in_background:
            return []
        return [Write(cwd, LIKELY, whole_tree=True)]
    steps = steps_in(call.command, cwd, has_run=True, is_powershell=call.is_powershell)
    writes = list(_of_steps(steps, depth=0))
    if any(programs.sets_work_aside(step.command.words) for step in steps):
        return [write for write in writes if write.strength == NAMED]  # git has changed the others
    if not settings.BASH_EDIT_CLASSIFIER.is_on():
        writes.append(Write(cwd, LIKELY, whole_tree=True))
    return writes


def _of_steps(steps: list[Step], depth: int) -> Iterator[Write]:
    _mark_substitutions(steps)
    listed: list[str] = []  # the folders that the start of a pipeline searches
    for step in steps:
        command = step.command
        if command.after not in ("|", "|&"):
            listed = _folders_named(step)
        yield from _redirects(step)
        if "xargs" in command.wrappers:
            command.words = [word for word in command.words if word != "{}"]
            command.words += [f"{folder}/*" for folder in listed or step.directories]
        if command.words:
            yield from _of_program(step, depth)


def _mark_substitutions(steps: list[Step]) -> None:
    """Give the words after `$(...)` back to the command that it stands in, with a mark for its output."""
    outer: list[Command] = []
    for previous, step in pairwise(steps):
        command = step.command
        if command.after == "(" or (command.after == "`" and not outer):
            outer.append(previous.command)
        elif command.after in (")", "`") and outer:
            owner = outer.pop()
            if owner.words:
                owner.words += ["$_", *command.words]
                command.words = []


def _folders_named(step: Step) -> list[str]:
    return [place for word in step.command.words[1:] for place in step.places(word) if os.path.isdir(place)]


def _redirects(step: Step) -> Iterator[Write]:
    command = step.command
    text = ""
    if command.appends and command.program in ("echo", "printf", "cat"):
        text = " ".join([*command.words, command.here_document])
    for write in _at(step, command.written, text=text, is_literal=True):
        if write.place.endswith("*"):  # a variable that is redirected into is nearly always a log
            write.strength = UNLIKELY
        elif command.program in ("echo", "printf", "cat"):
            write.is_by_hand = command.program != "cat" or bool(command.here_document)
        yield write


def _by_hand(writes: Iterable[Write]) -> Iterator[Write]:
    for write in writes:
        write.is_by_hand = write.strength > UNLIKELY
        yield write


def _at(
    step: Step, words: list[str], *, only_removes: bool = False, text: str = "", is_literal: bool = False
) -> Iterator[Write]:
    for word in filter(None, words):
        for place in step.places(word):
            if not os.path.lexists(place):
                place = re.sub(_UNKNOWN_PART, "*", place)
            is_vague = "*" in place or "?" in place or (os.path.isdir(place) and not only_removes)
            strength = LIKELY if is_vague else NAMED
            yield Write(place, strength, only_removes=only_removes, text=text, is_literal=is_literal)


def _of_program(step: Step, depth: int) -> Iterator[Write]:
    command = step.command
    command.words = programs.without_launcher(command.words)
    if not command.words or only_reads(command):
        return
    program, operands = command.program, _operands(command.words)
    if program == "git":
        yield from _of_git(step)
    elif program == "find":
        yield from _of_find(step, depth)
    elif program in ("rm", "unlink", "rmdir"):
        yield from _at(step, operands, only_removes=True)
    elif program in ("mv", "cp", "ln"):
        yield from _of_move(step, operands, keeps_source=program != "mv")
    elif program in ("ed", "ex", "vi", "vim") or (program == "tee" and _is_typed_in(command)):
        yield from _by_hand(_at(step, operands))
    elif program in ("tee", "truncate", "sponge"):
        yield from _at(step, operands)
    elif program in ("sed", "gsed"):
        yield from _by_hand(_of_sed(step))
    elif programs.edits_in_place(command.words):
        yield from _by_hand(_at(step, operands, text=" ".join(command.words)))
    elif program in programs.SHELLS and (line := _inline_code(command)) and depth < _MAX_SHELLS:
        for directory in step.directories:
            yield from _of_steps(steps_in(line, directory, has_run=False), depth + 1)
    elif program == "apply_patch" and (paths := patched_paths("\n".join([command.here_document, *operands]))):
        yield from _by_hand(_at(step, paths))
    elif program == "patch":
        yield from _by_hand(_of_script(step, operands))
    elif not programs.leaves_code_alone(command.words):
        yield from _of_script(step, operands)


def _is_typed_in(tee: Command) -> bool:
    return bool(tee.here_document) or "-a" in tee.words


def _operands(words: list[str]) -> list[str]:
    return [word for word in words[1:] if word and not word.startswith("-")]


def _of_sed(step: Step) -> Iterator[Write]:
    words = [word for word in step.command.words if word]  # BSD's `-i ''`
    scripts = sed_scripts(words[1:])
    files = [word for word in _operands(words) if word not in scripts]
    text = " ".join(scripts)
    if "-f" in words or re.search(r"\$[\w{(]|\\[uUlL]", text):
        yield from _at(step, files)
        return
    is_literal = all(re.fullmatch(r"\d*s[^*+\[;\n]*|[\d$]+[ia].*", script) for script in scripts)
    yield from _at(step, files, text=text, is_literal=is_literal and not re.search(r"\\[wWsS1-9]", text))


def _of_move(step: Step, operands: list[str], keeps_source: bool) -> Iterator[Write]:
    sources, targets = operands[:-1], operands[-1:]
    if not keeps_source:
        yield from _at(step, sources, only_removes=True)
    for target in targets:
        if any(map(os.path.isdir, step.places(target))):
            yield from _at(step, [os.path.join(target, os.path.basename(source)) for source in sources])
        else:
            yield from _at(step, [target])


def _of_git(step: Step) -> Iterator[Write]:
    words = git_subcommand(step.command.words)
    subcommand, operands = "".join(words[:1]), _operands(words)
    is_index_only = "--staged" in words and "--worktree" not in words
    if subcommand == "mv":
        yield from _of_move(step, operands, keeps_source=False)
    elif subcommand == "rm" and "--cached" not in words:
        yield from _at(step, operands, only_removes=True)
    elif subcommand == "clean":
        yield from _at(step, ["*"], only_removes=True)
    elif subcommand == "checkout" or (subcommand == "restore" and not is_index_only):
        yield from _at(step, [word for word in operands if any(map(os.path.exists, step.places(word)))])
    elif subcommand == "apply" and not {"--check", "--cached", "--stat"} & set(words):
        yield from _by_hand(_anywhere(step, LIKELY))


def _of_find(step: Step, depth: int) -> Iterator[Write]:
    words = step.command.words
    first_test = next((at for at, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
    name = "*"
    if words.count("-name") == 1 and not {"!", "-not", "-o", "-prune"} & set(words):
        name += "".join(words[words.index("-name") + 1 :][:1]).lstrip("*")
    found = [place for root in words[1:first_test] or ["."] for place in step.places(f"{root}/{name}")]
    if "-delete" in words:
        yield from _at(step, found, only_removes=True)
    for at, word in enumerate(words):
        if word in ("-exec", "-execdir"):
            inner = Command("")
            for argument in words[at + 1 :]:
                if argument in (";", "+"):
                    break
                if argument == "{}":
                    inner.words += found
                else:
                    inner.words.append(argument)
            yield from _of_program(Step(inner, step.directories), depth)


def _inline_code(command: Command) -> str:
    for option, value in pairwise(command.words):
        if option in ("-c", "-lc", "-ec", "-e", "--eval"):
            return value
    if _operands(command.words):
        return ""
    return command.here_document


def _of_script(step: Step, operands: list[str]) -> Iterator[Write]:
    """Judge a program that we do not know. Its code, if at hand, shows whether it writes, and where."""
    code = _code_of(step, operands)
    if code and not programs.code_writes(code):
        yield from _anywhere(step, UNLIKELY)
        return
    is_checker = programs.is_checker(step.command.program)
    arguments = operands if is_checker else operands[1:]
    words = dict.fromkeys([*re.findall(_PATH_IN_CODE, code)[:_MAX_MENTIONS], *arguments])
    mentioned = [place for word in words for place in step.places(word) if os.path.exists(place)]
    text = " ".join([code, *step.command.words]) if code else ""
    writes = [Write(place, LIKELY, text=text) for place in mentioned]
    if code and code == _inline_code(step.command) and not programs.code_roams(code):
        yield from _by_hand(writes)
    else:
        yield from writes
    is_confined = mentioned and (is_checker or (code and not programs.code_roams(code)))
    yield from _anywhere(step, UNLIKELY if is_confined else LIKELY)


def _code_of(step: Step, operands: list[str]) -> str:
    command = step.command
    if not programs.is_interpreter(command.program) or "-m" in command.words:
        return ""
    if code := _inline_code(command):
        return code
    scripts = [place for word in operands[:1] for place in step.places(word)]
    return "".join(disk.text_of(*os.path.split(place)) for place in scripts)


def _anywhere(step: Step, strength: int) -> list[Write]:
    return [Write(directory, strength, whole_tree=True) for directory in step.directories]
