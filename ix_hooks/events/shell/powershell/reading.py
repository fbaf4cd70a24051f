"""Follows a PowerShell line, with its variables and pipes, and lists the twins of what it runs."""

from __future__ import annotations

import posixpath
import re
from itertools import pairwise

from ix_hooks.events.shell.powershell import cmdlets, native
from ix_hooks.events.shell.powershell.cmdlets import FILTER, Arguments, as_operand
from ix_hooks.events.shell.powershell.syntax import Element, Group, NotUnderstood, Pipeline, Word, parse

# The twin of what is not understood. It is a program that nobody knows, which may write anything.
UNKNOWN = "powershell"
_KEYWORDS = (
    "if elseif else foreach for while do until try catch finally param return throw exit break continue"
)
_HARMLESS_METHODS = """
    trim trimstart trimend split replace substring contains startswith endswith indexof lastindexof tolower
    toupper tostring padleft padright insert add join format where foreach getenumerator containskey equals
    isnullorempty isnullorwhitespace escape match matches ismatch min max round exists getbytes getstring"""
_HARMLESS_MEMBERS = f"{_HARMLESS_METHODS} fullname name basename path filename line linenumber value length"
_HARMLESS_TYPES = r"\[(?:system\.)?(?:text\.\w+|io\.path|math|string|regex)\]::"
_FILE_METHOD = r"\[(?:system\.)?io\.file\]::(\w+)"
_VARIABLE = r"\$\{([^{}]+)\}(\.(?i:fullname|path)\b)?"
_MAX_VALUE, _MAX_VARIABLE, _MAX_VALUES, _MAX_SHELLS = 20_000, 2000, 20, 3


class Twin:
    """A POSIX command that does what a part of the line does. The fields are those of `line.Command`."""

    def __init__(self, words: list[str], typed: list[str] | None = None) -> None:
        self.words, self.typed = words, typed or []
        self.after = ";"
        self.spellings: dict[str, str] = {}
        self.written: list[str] = []
        self.appends = False
        self.here_document = ""


def twins_in(line: str) -> list[Twin]:
    reader = _Reader()
    reader.read(line)
    return reader.twins


class _Reader:
    def __init__(self) -> None:
        self.twins: list[Twin] = []
        self._variables = {"pwd": ["."], "home": ["~"], "env:userprofile": ["~"]}
        self._replacements: list[str] = []  # the line's `-replace` operations so far, as sed's scripts
        self._files_read: set[str] = set()
        self._after = ""  # the operator before the next twin
        self._shells = 0
        # What the pipe holds, where that is known: text that is spelt out, or the files that were listed.
        self._text: str | None = None
        self._listed: list[str] = []

    def read(self, line: str) -> None:
        try:
            self._pipelines(parse(line))
        except NotUnderstood:
            self._add(Twin([UNKNOWN], [line]))

    def _add(self, twin: Twin) -> None:
        twin.after, self._after = self._after, ";"
        self.twins.append(twin)

    def _pipelines(self, pipelines: list[Pipeline]) -> None:
        for at, pipeline in enumerate(pipelines):
            if at:
                self._after = pipeline.after
            self._pipeline(pipeline)

    def _pipeline(self, pipeline: Pipeline) -> None:
        begun = len(self.twins)
        self._text, self._listed = None, []
        # Brackets are evaluated first. The first element's come last, since they may feed the pipe.
        for element in reversed(pipeline.elements):
            for group in _groups(element):
                if not group.is_block:
                    self._group(group)
        self._text = None
        if not any(element.is_expression() for element in pipeline.elements[:1]):
            self._listed = []
        for at, element in enumerate(pipeline.elements):
            self._element(element, is_first=at == 0, follows_twin=len(self.twins) > begun)
        if pipeline.variable:
            self._assign(pipeline, has_output=len(self.twins) > begun)

    def _group(self, group: Group) -> None:
        self._pipelines(group.pipelines)
        method = group.method
        arguments = [value for word in _words(group)[:1] for value in self._values(word)]
        if on_file := re.fullmatch(_FILE_METHOD, method):
            self._file_method(on_file[1], arguments)
        elif method == ".replace" and len(arguments) == 2:
            self._note_replacement(arguments)
        elif method and method[1:] not in _HARMLESS_METHODS.split() and not re.match(_HARMLESS_TYPES, method):
            self._add(Twin([UNKNOWN], [f"{method}(…)"]))

    def _file_method(self, name: str, arguments: list[str]) -> None:
        paths = [as_operand(path) for path in arguments[:1]]
        if name.startswith(("read", "exists")):
            self._files_read.update(paths)
            self._add(Twin(["cat", *paths]))
        elif name.startswith(("writeall", "appendall")):
            self._write(Twin([]), paths, "".join(arguments[1:2]), appends=name.startswith("append"))
        else:
            self._add(Twin([UNKNOWN], [f"[IO.File]::{name}(…)"]))

    def _assign(self, pipeline: Pipeline, has_output: bool) -> None:
        name = pipeline.variable
        words = [word for element in pipeline.elements for word in element.words]
        values = self._listed
        if not values and len(words) == 1 and not has_output:
            values = self._values(words[0])
        elif not values and len(pipeline.elements) == 1:
            values = self._computed_path(words)
        if name.lower().startswith("env:"):
            typed = [pipeline.assignment + " ".join(word.typed for word in words)]
            self._add(Twin(["export", f"{name[4:]}={' '.join(values) or '${}'}"], typed))
            return
        if has_output and self.twins[-1].words:
            self._after = "|"
            self._add(Twin([FILTER]))  # nothing is shown
        self._variables.pop(name.lower(), None)
        if pipeline.replaces and len(values) <= _MAX_VALUES and sum(map(len, values)) <= _MAX_VARIABLE:
            self._variables[name.lower()] = values

    def _values(self, word: Word) -> list[str]:
        """List what a word stands for. What is not known stays as `${name}`."""
        return [value for each in (word, *word.others) for value in self._value(each)]

    def _value(self, word: Word) -> list[str]:
        if word.text in ("${}", "${}.Path") and word.groups and not word.groups[0].is_block:
            return self._computed_path(_words(word.groups[0])) or ["${}"]
        if word.typed.startswith(("'", "@'")):
            return [word.text]
        if whole := re.fullmatch(_VARIABLE, word.text):
            return self._variables.get(whole[1].lower()) or [f"${{{whole[1]}}}"]
        if re.fullmatch(r"\$\w+\.\w+", word.typed):
            return ["${}"]
        return [re.sub(_VARIABLE, self._filled, word.text, count=_MAX_VALUES)[:_MAX_VALUE]]

    def _filled(self, variable: re.Match[str]) -> str:
        values = self._variables.get(variable[1].lower(), [])
        return values[0] if len(values) == 1 else variable[0]

    def _computed_path(self, words: list[Word]) -> list[str]:
        """Evaluate a list, or one of the cmdlets that only work out a path."""
        name = words[0].typed.lower() if words else ""
        if name in ("join-path", "resolve-path", "get-location"):
            parts = [as_operand(self._value(word)[0]) for word in words[1:] if not word.is_parameter()]
            return [posixpath.join(*parts or ".")[:_MAX_VALUE]]
        if len(words) == 1 and not name[0].isalpha():
            return self._values(words[0])
        return []

    def _element(self, element: Element, is_first: bool, follows_twin: bool) -> None:
        words, begun = element.words, len(self.twins)
        is_fed = follows_twin and not is_first
        if is_fed:
            self._after = "|"
        for operator, operands in pairwise(words):
            if operator.typed.lower() in ("-replace", "-creplace", "-ireplace"):
                self._note_replacement(self._values(operands))
        if element.is_expression():
            self._expression(element, follows_twin)
        elif words[0].typed[0] != "{" and not (is_first and _is_statement(element)):
            self._command(element, is_fed)
        for group in _groups(element):
            if group.is_block:
                self._block(group)
        targets = [as_operand(self._value(word)[0]) for word in element.redirects]
        if paths := [path for path in targets if path.lower() not in ("${null}", "nul", "/dev/null")]:
            if len(self.twins) == begun:
                self._write(Twin([]), paths, self._piped_text(), element.appends)
            else:
                self.twins[-1].written, self.twins[-1].appends = paths, element.appends

    def _piped_text(self) -> str:
        return "${}" if self._text is None else self._text

    def _block(self, group: Group) -> None:
        listed = self._listed
        self._variables["_"] = self._variables["psitem"] = listed
        self._pipelines(group.pipelines)
        self._variables["_"] = self._variables["psitem"] = []
        self._text, self._listed = None, listed

    def _expression(self, element: Element, follows_brackets: bool) -> None:
        first, *rest = element.words
        if any(word.text.endswith("=") and word.typed.endswith("=") for word in element.words):
            self._add(
                Twin([UNKNOWN], [word.typed for word in element.words])
            )  # assigned to in some other way
        elif not follows_brackets:
            values = self._values(first)
            self._text = None if rest else "\n".join(values)
            if not rest and all(re.fullmatch(r"\S+\.\w+", value) for value in values):
                self._listed = [as_operand(value) for value in values]
        elif rest or first.text != "${}":
            self._after = "|"
            self._add(Twin([FILTER]))

    def _note_replacement(self, operands: list[str]) -> None:
        old, new = (each.replace("/", "\\/") for each in [*operands, ""][:2])
        self._replacements.append(f"s/{old}/{new}/g")

    def _command(self, element: Element, is_fed: bool) -> None:
        first, *arguments = element.words
        twin = Twin([], [word.typed for word in element.words])
        twin.typed[0] = f"{element.operator} {first.typed}".lstrip()
        name = self._value(first)[0]
        if cmdlet := cmdlets.cmdlet_named(name):
            given = cmdlets.bind(cmdlet, [(word.is_parameter(), self._values(word)) for word in arguments])
            self._cmdlet(twin, cmdlet, given, is_fed)
        else:
            twin.words = [name, *(",".join(self._values(word)) for word in arguments)]
            self._program(twin, is_sourced=element.operator == ".")
        self._text = None

    def _cmdlet(self, twin: Twin, cmdlet: str, given: Arguments, is_fed: bool) -> None:
        if "whatif" in given:
            return
        if cmdlet in cmdlets.WRITERS:
            self._writer(twin, cmdlet, given, is_fed)
            return
        if cmdlet.endswith(("-item", "-content")) and "path" not in given:
            given["path"] = self._listed or ["${}"]
        if cmdlet == "select-string" and "path" not in given and not self._listed:
            given["of text"] = []
        twin.words, twin.written = cmdlets.twin_of(cmdlet, given), given.get("outfile", [])
        if cmdlet == "select-string" and "of text" in given and not is_fed:
            twin.words = [FILTER]
        elif cmdlet == "foreach-object" and not _calls_nothing(given):
            twin.words = [UNKNOWN]
        elif cmdlet == "get-content":
            self._files_read.update(given["path"])
            self._listed = []
        elif cmdlet in ("get-childitem", "get-item"):
            self._listed = cmdlets.paths_of(given)
            if cmdlet == "get-childitem":
                self._listed = [each if "*" in each else f"{each}/*" for each in self._listed]
        elif cmdlet == "push-location":  # up to its Pop-Location, that is a subshell
            self._add(Twin([]))
            self._after = "("
        elif cmdlet == "pop-location":
            self._add(Twin([]))
            self._after = ")"
        self._add(twin)

    def _writer(self, twin: Twin, cmdlet: str, given: Arguments, is_fed: bool) -> None:
        paths = given.get("path") or ["${}"]
        if names := given.get("name"):
            paths = [posixpath.join(folder, names[0]) for folder in given.get("path", ["."])]
        appends = cmdlet == "add-content" or "append" in given
        if "".join(given.get("itemtype", [])).lower().startswith("d"):
            twin.words = ["mkdir", *paths]
            self._add(twin)
        elif is_fed and (appends or self._files_read.isdisjoint(paths)):
            self.twins[-1].written, self.twins[-1].appends, self._after = paths, appends, ";"
        else:
            self._write(twin, paths, "\n".join(given.get("value", [self._piped_text()])), appends)

    def _write(self, twin: Twin, paths: list[str], text: str, appends: bool) -> None:
        """Add the twin of writing text. Writing a file that the line has read is an edit in place."""
        if appends or self._files_read.isdisjoint(paths):
            twin.words, twin.written, twin.appends = ["cat"], paths, appends
            twin.here_document = f"{text}\n"
            if "${" in text:
                twin.words, twin.appends = ["echo", "${}"], False  # what it adds is not known
        else:
            scripts = [word for script in self._replacements[-_MAX_VALUES:] for word in ("-e", script)]
            # `-f` says that the line may do more to the text than these show.
            twin.words = ["sed", "-i", *(scripts or ["-e", "s///"]), "-f", "-", *paths]
        self._add(twin)

    def _program(self, twin: Twin, is_sourced: bool) -> None:
        words, typed = twin.words, twin.typed
        words[0] = native.program_named(words[0])
        name = posixpath.basename(words[0])
        options = [word.lower() for word in words]
        if name in ("pwsh", "powershell") and self._inner_line(words, options):
            return
        if name in ("pwsh", "powershell") and "-file" in options[:-1]:
            _drop_launcher(twin, options.index("-file") + 1)
        elif name == "cmd" and options[1:2] == ["/c"] and words[2:] and " " not in words[2]:
            _drop_launcher(twin, 2)
        elif name == "python" and re.fullmatch(r"-[23][\d.]*", "".join(words[1:2])):
            del words[1]
            typed[:2] = [" ".join(typed[:2])]
        twin.words = native.with_slashes(twin.words)
        twin.spellings = dict(zip(twin.words, twin.typed, strict=True))
        if name == "findstr":
            twin.words = native.findstr(words[1:])
        elif name == "where":
            twin.words[0] = "which"
        elif is_sourced or name in ("activate", "activate.ps1"):
            twin.words.insert(0, "source")
        twin.here_document = self._text or ""
        self._listed = []
        self._add(twin)

    def _inner_line(self, words: list[str], options: list[str]) -> bool:
        """Read the line that another PowerShell is given, and say whether there was one."""
        at = next((at for at, option in enumerate(options) if option in ("-c", "-command")), 0)
        if not at or self._shells >= _MAX_SHELLS or words[at + 1 :] in ([], ["-"]):
            return False
        self._shells += 1
        self.read(" ".join(words[at + 1 :])[:_MAX_VALUE])
        return True


def _drop_launcher(twin: Twin, length: int) -> None:
    twin.words = [native.program_named(twin.words[length]), *twin.words[length + 1 :]]
    twin.typed[: length + 1] = [" ".join(twin.typed[: length + 1])]


def _groups(element: Element) -> list[Group]:
    return [group for word in (*element.words, *element.redirects) for group in word.groups]


def _words(group: Group) -> list[Word]:
    """List the words of a group that holds one command or expression."""
    if len(group.pipelines) != 1 or len(group.pipelines[0].elements) != 1:
        return []
    return group.pipelines[0].elements[0].words


def _is_statement(element: Element) -> bool:
    """Recognise `if (...) {...} else {...}` and the like, which do nothing but what their brackets hold."""
    bare = [word.typed.lower() for word in element.words if word.typed[0].isalpha() or word.typed[0] == "."]
    is_keyword = element.words[0].typed.lower() in _KEYWORDS.split()
    return is_keyword and all(word in _KEYWORDS.split() for word in bare)


def _calls_nothing(given: Arguments) -> bool:
    """Say whether ForEach-Object was given a block or a property, and not a method such as `Delete`."""
    members = [value for values in given.values() for value in values if value != "${}"]
    return all(member.lower() in _HARMLESS_MEMBERS.split() for member in members)
