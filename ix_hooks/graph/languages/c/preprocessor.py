"""Takes the directives out of a file, since a grammar cannot read them in the middle of a construct."""

import re
from dataclasses import dataclass
from typing import NamedTuple

COMMENT = rb"//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)"
LITERAL = rb"""R"(?P<fence>[^\s()\\]{0,16})\(.*?(?:\)(?P=fence)"|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'"""  # noqa: E501
_DIRECTIVE = rb'^[ \t]*#[ \t]*(?P<word>\w*)(?P<rest>(?:\\.|"(?:\\.|[^"\\\n])*"|%s|[^\n])*)' % COMMENT
_PIECE = re.compile(
    b"%s|(?P<comment>%s)|%s|(?P<mark>[{}();,])" % (_DIRECTIVE, COMMENT, LITERAL), re.MULTILINE | re.DOTALL
)
_QUIET = re.compile(b"%s|%s" % (COMMENT, LITERAL), re.DOTALL)
_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Directive(NamedTuple):
    word: str  # `include`, `define` or `undef`
    rest: bytes
    line: int


@dataclass
class _Conditional:
    start: int  # of the branch in hand
    depth: int  # of brackets, where the conditional began
    is_dead: bool
    kept: int = 0  # how many directives came before the branch
    is_settled: bool = False  # a branch was kept that no other can follow


def blank(source: bytearray, start: int, end: int) -> None:
    """Lines and columns stay as they were."""
    source[start:end] = source[start:end].translate(_SPACES)


def without_text(code: bytes) -> bytes:
    """With comments and literals blanked."""
    return _QUIET.sub(lambda match: match[0].translate(_SPACES), code)


def strip(source: bytes) -> tuple[bytearray, list[Directive]]:
    """The code without comments and directives, and the includes and macros.

    Every branch of a conditional is kept, except `#if 0` and the alternatives to half a construct.
    """
    code = bytearray(source)
    found: list[Directive] = []
    open_: list[_Conditional] = []
    depth = counted = last_end = 0
    line = 1
    for piece in _PIECE.finditer(source):
        if mark := piece["mark"]:
            depth += (mark in b"{(") - (mark in b"})")
            last_end = last_end if mark in b"()" else piece.end()
            continue
        word = piece["word"]
        if piece["comment"] or word is not None:
            blank(code, *piece.span())
        if word in (b"include", b"include_next", b"import", b"define", b"undef"):
            line, counted = line + source.count(b"\n", counted, piece.start()), piece.start()
            found.append(
                Directive("include" if word.startswith(b"i") else word.decode(), piece["rest"], line)
            )
        elif word in (b"if", b"ifdef", b"ifndef"):
            open_.append(_Conditional(piece.end(), depth, _is_never(piece), len(found)))
        elif open_ and word in (b"else", b"elif", b"elifdef", b"elifndef", b"endif"):
            branch = open_[-1]
            if branch.is_dead or branch.is_settled:
                blank(code, branch.start, piece.start())
                depth = branch.depth
                if branch.is_dead:
                    del found[branch.kept :]
            elif word != b"endif":
                unfinished = code[max(last_end, branch.start) : piece.start()].strip()
                branch.is_settled = depth != branch.depth or bool(unfinished)
            branch.start, branch.depth, branch.kept = piece.end(), depth, len(found)
            branch.is_dead = _is_never(piece)
            if word == b"endif":
                open_.pop()
    return code, found


def _is_never(piece: re.Match[bytes]) -> bool:
    return piece["word"] in (b"if", b"elif") and without_text(piece["rest"]).strip() == b"0"
