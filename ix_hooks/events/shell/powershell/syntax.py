"""Parses PowerShell into pipelines of words. It runs nothing, and does not tell an operator from a word."""

from __future__ import annotations

import re

# PowerShell takes typographic quotes for plain ones.
_SINGLE, _DOUBLE = "'\u2018\u2019\u201a\u201b", '"\u201c\u201d\u201e'
_ENDS_WORD = " \t\r\n;|&)},"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "", "\n": ""}
_MAX_DEPTH = 20
_BLANK = re.compile(r"(?:[ \t\r]|`\r?\n|<#(?s:.*?)(?:#>|\Z)|#.*)*")
_TARGET = re.compile(r"(?:\[[\w.\[\]]+\] ?)?\$([\w:]+)([\w.\[\]$]*)[ \t]*(\+?=|(?<=\s)[iI][nN]\s)")
_PROPERTY = re.compile(r"\[[\w.]+\]::\w+[ \t]*=")
_KEY = re.compile(r"""(?:\w+|'[^'\n]*'|"[^"\n$]*")[ \t]*=""")
_REDIRECT = re.compile(r"[1-6*]?(>>?)(&[12])?")
_VARIABLE = re.compile(r"\{([^}\n]{0,200})\}|((?:\w+:(?=\w))?\w+)")
_METHOD = re.compile(r"(?:\[[\w.]{1,80}\]::|\.)\w*$")
_HERE_STRING = re.compile(r"""@(['"])[ \t]*\r?\n""")


class NotUnderstood(Exception):
    """A quote or a bracket is left open, or the line is nested too deeply."""


class Group:
    """What stands in brackets. `method` is the one that it is the arguments of, as in `.trim` or `[x]::y`."""

    def __init__(self, pipelines: list[Pipeline], is_block: bool, method: str = "") -> None:
        self.pipelines, self.is_block, self.method = pipelines, is_block, method


class Word:
    """`text` has no quotes. In it a variable is `${name}`, and the value of a group `${}`."""

    def __init__(self) -> None:
        self.text = self.typed = ""
        self.groups: list[Group] = []
        self.others: list[Word] = []  # those that follow it after commas

    def is_parameter(self) -> bool:
        return self.typed.startswith("-") and self.typed[1:2].isalpha()


class Element:
    """A command or an expression of a pipeline."""

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.operator = ""  # `&` or `.`, if it is called by one
        self.redirects: list[Word] = []
        self.appends = False

    def is_expression(self) -> bool:
        first = self.words[0].typed
        is_number = first[0].isdigit() and not first.strip("0123456789.,+-")
        return not self.operator and (is_number or first[0] in f"$([{{@-+!,{_SINGLE}{_DOUBLE}")


class Pipeline:
    def __init__(self, after: str) -> None:
        self.after = after  # the operator before it
        self.elements: list[Element] = []
        self.variable = ""  # that it is assigned to
        self.assignment = ""  # that, as it was typed, up to the value
        self.replaces = False  # the variable then holds just this value, or in `foreach` each of these


def parse(text: str) -> list[Pipeline]:
    return _Parser(text).pipelines("")


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._depth = text, 0, 0

    def _peek(self) -> str:
        return self._text[self._at : self._at + 1]

    def _take(self, *choices: str) -> str:
        found = next((choice for choice in choices if self._text.startswith(choice, self._at)), "")
        self._at += len(found)
        return found

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _skip_lines(self) -> None:
        self._match(_BLANK)
        while self._take("\n"):
            self._match(_BLANK)

    def pipelines(self, closing: str, is_table: bool = False) -> list[Pipeline]:
        """Read up to a closing bracket, or else to the end."""
        self._depth += 1
        found: list[Pipeline] = []
        after = ""
        while self._depth < _MAX_DEPTH:
            self._skip_lines()
            if self._peek() == closing:
                self._at += 1
                self._depth -= 1
                return found
            if self._peek() in ("", ")", "}"):
                break
            if is_table:
                self._match(_KEY)
            found.append(self._pipeline(after))
            after = self._take("&&", "||", ";", "&") or ";"
        raise NotUnderstood

    def _pipeline(self, after: str) -> Pipeline:
        pipeline, start = Pipeline(after), self._at
        self._match(_PROPERTY)  # as `[Console]::OutputEncoding`, which changes no file
        if target := self._match(_TARGET):
            self._skip_lines()
            pipeline.variable, pipeline.assignment = target[1], self._text[start : self._at]
            pipeline.replaces = target[3] != "+=" and not target[2]
        while True:
            element = self._element()
            if element.words:
                pipeline.elements.append(element)
            self._skip_lines()  # the next line may begin with the bar
            if self._text.startswith("||", self._at) or not self._take("|"):
                return pipeline
            self._skip_lines()

    def _element(self) -> Element:
        element = Element()
        element.operator = self._take("&", ". ").strip()
        while True:
            self._match(_BLANK)
            if self._peek() in "\n;|&)}":
                return element
            if redirect := self._match(_REDIRECT):
                if not redirect[2]:
                    self._match(_BLANK)
                    element.redirects.append(self._word())
                    element.appends = redirect[1] == ">>"
            else:
                element.words.append(self._list())

    def _list(self) -> Word:
        start = self._at
        first = self._word()
        end = self._at
        while self._match(_BLANK) and self._take(","):
            self._skip_lines()
            first.others.append(self._word())
            first.groups += first.others[-1].groups
            end = self._at
        first.typed = self._text[start:end]
        return first

    def _word(self) -> Word:
        word, start = Word(), self._at
        while (character := self._peek()) not in _ENDS_WORD:
            if character == ">" and self._text[start] in f"$(@{_SINGLE}{_DOUBLE}":
                break  # in a bare word it is an ordinary character
            is_name = self._at > start and self._text[start].isalpha()
            if character in "({" and is_name and not _METHOD.search(word.text[-100:]):
                break  # as in `if(` and `else{`
            part = self._part(word)
            word.text += part
        word.typed = self._text[start : self._at]
        return word

    def _part(self, word: Word) -> str:
        if opening := self._match(_HERE_STRING):
            return self._here_string(word, opening[1])
        if bracket := self._take("(", "@(", "@{", "{"):
            return self._group(word, bracket)
        character = self._peek()
        self._at += 1
        if character in _SINGLE:
            return self._quoted(word, _SINGLE)
        if character in _DOUBLE:
            return self._quoted(word, _DOUBLE)
        return self._expanded(word, character)

    def _group(self, word: Word, bracket: str) -> str:
        called = _METHOD.search(word.text[-100:].replace("${}", "x"))
        method = called[0].lower() if called and bracket == "(" else ""
        if bracket == "(" and not method and word.text.endswith(("}", ":")) and word.text[0] != "-":
            method = "?"  # its name is in a variable
        closing = "}" if bracket.endswith("{") else ")"
        word.groups.append(Group(self.pipelines(closing, is_table=bracket == "@{"), bracket == "{", method))
        return "${}"

    def _expanded(self, word: Word, character: str) -> str:
        """Give what a character that was just read stands for, outside single quotes."""
        if character == "`":
            self._take("\r")
            escaped = self._peek()
            self._at += 1
            return _ESCAPES.get(escaped, escaped)
        if character == "$" and self._take("("):
            return self._group(word, "$(")
        if character == "$" and (variable := self._match(_VARIABLE)):
            return f"${{{variable[1] or variable[2]}}}"
        return character

    def _quoted(self, word: Word, marks: str) -> str:
        parts: list[str] = []
        while character := self._peek():
            self._at += 1
            if character in marks and not self._take(*marks):  # two of them stand for one
                return "".join(parts)
            parts.append(self._expanded(word, character) if marks == _DOUBLE else character)
        raise NotUnderstood

    def _here_string(self, word: Word, mark: str) -> str:
        self._at -= 1
        parts: list[str] = []
        while not self._take(f"\n{mark}@"):
            if not (character := self._peek()):
                raise NotUnderstood
            self._at += 1
            parts.append(self._expanded(word, character) if mark == '"' else character)
        return "".join(parts)[1:].removesuffix("\r")
