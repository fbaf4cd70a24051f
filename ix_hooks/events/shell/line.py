"""Reads a shell line into its simple commands. It runs nothing and expands nothing."""

# Callers read no more of a line than this.
MAX_LINE = 20_000

_OPERATORS = ("&&", "||", "|&", ";;", "|", ";", "&", "\n", "(", ")", "`")
_REDIRECTS = ("&>>", "<<<", "<<-", "&>", ">>", ">&", "<&", ">|", "<>", "<<", ">", "<")
_HARMLESS_TARGETS = ("/dev/null", "/dev/stdout", "/dev/stderr")
# Commands that run another, and those of their options that take a value.
_WRAPPERS = {
    "time": (),
    "command": (),
    "nice": ("-n",),
    "timeout": ("-s", "-k"),
    "xargs": ("-I", "-n", "-P", "-L", "-d", "-s", "-E", "-a"),
}


class Command:
    def __init__(self, after: str) -> None:
        self.words: list[str] = []
        self.after = after  # the operator before it, such as `|`
        self.wrappers: list[str] = []
        self.assignments: list[str] = []
        self.written: list[str] = []  # the files that it redirects into
        self.appends = False  # to those files
        self.reads_here_document = False
        self.here_document = ""
        # Of PowerShell, whose `words` are those of a POSIX twin: the words as they were typed, and by word.
        self.typed: list[str] = []
        self.spellings: dict[str, str] = {}

    @property
    def program(self) -> str:
        return program_of(self.words)

    def unwrap(self) -> None:
        """Drop what stands before the program: assignments, `!`, braces, and wrappers with their options."""
        words = self.words[::-1]
        while words:
            name, equals, _ = words[-1].partition("=")
            if words[-1] in ("!", "{", "}"):
                words.pop()
            elif equals and name.isidentifier():
                self.assignments.append(words.pop())
            elif words[-1] in _WRAPPERS:
                wrapper = words.pop()
                self.wrappers.append(wrapper)
                while words and words[-1].startswith("-"):
                    if words.pop() in _WRAPPERS[wrapper] and words:
                        words.pop()
                if wrapper == "timeout" and words:
                    words.pop()
            else:
                break
        self.words = words[::-1]


class Line:
    """A parsed line. `commands` has an entry, perhaps without words, after every operator.

    `has_effects` is set by a redirect into a file, and by all that hides what runs: a substitution, a
    here-document or an open quote.
    """

    def __init__(self, text: str, is_powershell: bool = False) -> None:
        self.commands = [Command("")]
        self.has_effects = False
        self._text = text
        self._at = 0
        self._here_documents: list[tuple[str, Command]] = []  # each with the word that ends it
        if is_powershell:
            self._read_powershell()
        else:
            while self._at < len(text):
                self._step()
        for command in self.commands:
            command.unwrap()

    def _read_powershell(self) -> None:
        from ix_hooks.events.shell.powershell.reading import twins_in

        self.commands = []
        for twin in twins_in(self._text):
            command = Command(twin.after)
            command.words, command.typed, command.spellings = twin.words, twin.typed, twin.spellings
            command.written, command.appends = twin.written, twin.appends
            command.here_document, command.reads_here_document = twin.here_document, bool(twin.here_document)
            self.has_effects |= bool(twin.written)
            self.commands.append(command)

    def _take(self, choices: tuple[str, ...]) -> str:
        found = next((choice for choice in choices if self._text.startswith(choice, self._at)), "")
        self._at += len(found)
        return found

    def _step(self) -> None:
        if self._take((" ", "\t", "\r", "\\\n")):
            return
        if self._text[self._at] == "#":
            self._at = self._find("\n")
        elif self._take(("$(", "<(", ">(")):
            self.has_effects = True
            self.commands.append(Command("("))
        elif redirect := self._take(_REDIRECTS):
            self._redirect(redirect)
        elif operator := self._take(_OPERATORS):
            self.has_effects |= operator == "`"
            self.commands.append(Command(operator))
            if operator == "\n":
                self._read_here_documents()
        else:
            word = self._word()
            if not (word.isdigit() and self._text.startswith((">", "<"), self._at)):
                self.commands[-1].words.append(word)

    def _find(self, wanted: str) -> int:
        found = self._text.find(wanted, self._at)
        return len(self._text) if found < 0 else found

    def _redirect(self, redirect: str) -> None:
        while self._take((" ", "\t")):
            pass
        target = self._word()
        if redirect in ("<<", "<<-"):
            self._here_documents.append((target, self.commands[-1]))
            self.commands[-1].reads_here_document = True
        if redirect in (">&", "<&") and (target.isdigit() or target == "-"):
            return  # a descriptor is copied or closed
        if redirect.startswith("<"):
            self.has_effects |= redirect != "<"
        elif target not in _HARMLESS_TARGETS:
            self.has_effects = True
            self.commands[-1].written.append(target)
            self.commands[-1].appends = redirect.endswith(">>")

    def _read_here_documents(self) -> None:
        while self._here_documents and self._at < len(self._text):
            end = self._find("\n")
            last_word, command = self._here_documents[0]
            if self._text[self._at : end].strip() == last_word:
                self._here_documents.pop(0)
            else:
                command.here_document += self._text[self._at : end + 1]
            self._at = end + 1

    def _word(self) -> str:
        text = self._text
        parts: list[str] = []
        while self._at < len(text) and text[self._at] not in " \t\r\n|&;()<>`":
            if text.startswith("$(", self._at):
                break
            character = text[self._at]
            self._at += 1
            if character == "'":
                end = self._find("'")
                self.has_effects |= end == len(text)
                parts.append(text[self._at : end])
                self._at = end + 1
            elif character == '"':
                parts.append(self._double_quoted())
            elif character == "\\":
                parts.append(text[self._at : self._at + 1].strip("\n"))
                self._at += 1
            else:
                # In `$'...'` a quote can be escaped, so the rest of the line may have been misread.
                self.has_effects |= character == "$" and text.startswith("'", self._at)
                parts.append(character)
        return "".join(parts)

    def _double_quoted(self) -> str:
        text = self._text
        parts: list[str] = []
        while self._at < len(text):
            character = text[self._at]
            self._at += 1
            if character == '"':
                return "".join(parts)
            if character == "\\" and (escaped := self._take(('"', "\\", "$", "`", "\n"))):
                character = escaped.strip("\n")
            elif character == "`" or (character == "$" and text.startswith("(", self._at)):
                self.has_effects = True
            parts.append(character)
        self.has_effects = True
        return "".join(parts)


def program_of(words: list[str]) -> str:
    """Name the program that a command's words run, without its directory."""
    return words[0].rpartition("/")[2] if words else ""


def git_subcommand(words: list[str]) -> list[str]:
    """Return the words of a git command from its subcommand on."""
    at = 1
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in ("-C", "-c", "--git-dir", "--work-tree") else 1
    return words[at:]
