"""Text as people save it, and text made safe to show on one line."""

from ix_hooks.core import context
from ix_hooks.core.platform import shell_is_powershell


def decode_strictly(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with `\\n` for every kind of line end. Raises ValueError otherwise."""
    return unix_lines(data.decode(unicode_form(data)))


def unicode_form(data: bytes) -> str:
    """Tell UTF-8, UTF-16 and UTF-32 apart, with or without a byte order mark."""
    if data[:4].isascii() and 0 not in data[:4]:
        return "utf-8"
    import json  # which most hooks need not load

    return json.detect_encoding(data)


def unix_lines(text: str) -> str:
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Spell out line breaks, terminal escapes and invisible characters, so that text stays on its line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text.replace("\t", " "))


def printable_source(line: str) -> str:
    """Make a line printable, but keep its tabs."""
    return "\t".join(map(printable, line.split("\t")))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def head_and_tail(text: str, limit: int) -> str:
    tail = limit // 4
    return text if len(text) <= limit else f"{text[: limit - tail - 3]} … {text[-tail:]}"


def aligned(rows: list[list[str]]) -> list[str]:
    """Lay cells out as indented lines, with each column as wide as its widest cell."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def count(number: int, noun: str) -> str:
    """Write `1 file` or `2 files`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def writes_powershell() -> bool:
    """Say whether the commands that we suggest are for PowerShell."""
    shown = context.current().is_powershell
    return shell_is_powershell() if shown is None else shown


def shell_line(*words: str) -> str:
    """Join words so that the shell reads them back unchanged. Unlike `shlex.join`, it stays on one line."""
    if not writes_powershell():
        return " ".join(map(_shell_word, words))
    line = " ".join(map(_powershell_word, words))
    return f"& {line}" if line.startswith(("'", '"')) else line


def in_turn(*lines: str) -> str:
    """Join lines into one. Windows PowerShell has no `&&`."""
    return ("; " if writes_powershell() else " && ").join(lines)


def in_folder(folder: str, line: str) -> str:
    """Run a line in a folder, and leave the shell where it was. PowerShell's spelling suits Bash too."""
    if writes_powershell():
        return in_turn(shell_line("pushd", folder), line, "popd")
    return f"({shell_line('cd', folder)} && {line})"


def with_variables(assignments: list[str], *words: str) -> str:
    """Write a command that runs with variables, each given as `NAME=value`. PowerShell has no `env`."""
    if not writes_powershell():
        return shell_line("env", *assignments, *words)
    values = dict(each.split("=", 1) for each in assignments)
    setting = [f"$env:{name}={_powershell_string(value)}" for name, value in values.items()]
    unsetting = [f"$env:{name}=$null" for name in values]
    return in_turn(*setting, shell_line(*words), *unsetting)


def operand(word: str) -> tuple[str, ...]:
    """Give a command its last argument, so that it is not taken for an option."""
    return ("--", word) if word.startswith("-") else (word,)


def _shell_word(word: str) -> str:
    if word and all(c.isalnum() or c in "@%+=:,./-_" for c in word):
        return word
    if word.isprintable():
        return "'" + word.replace("'", "'\\''").replace("</", "<''/") + "'"  # or it would be a closing tag
    data = word.encode("utf-8", "surrogateescape" if _from_file_system(word) else "replace")
    return f"$'{''.join(map(_shell_byte, data))}'"


def _powershell_word(word: str) -> str:
    """Quote a word, in a way that Git Bash reads alike wherever there is one."""
    is_split = word.startswith("-") and ("." in word or ":" in word)  # as PowerShell would `-Dit.test=A`
    if word and not is_split and all(c.isalnum() or c in "%+=:./-_" for c in word):
        return word
    return _powershell_string(word)


def _powershell_string(word: str) -> str:
    if word.isprintable() and "</" not in word and set(word).isdisjoint("'\u2018\u2019\u201a\u201b"):
        return f"'{word}'"
    escaped = "".join(f"`{c}" if c in '`$"\u201c\u201d\u201e' else c for c in word).replace("</", "<`/")
    return '"' + "".join(c if c.isprintable() else f"`u{{{ord(c):x}}}" for c in escaped) + '"'


def _shell_byte(byte: int) -> str:
    if 32 < byte < 127 and byte not in b"'\\<":
        return chr(byte)
    return f"\\x{byte:02x}"


def _from_file_system(word: str) -> bool:
    return all(not "\ud800" <= c <= "\udfff" or "\udc80" <= c <= "\udcff" for c in word)


def shares(sizes: list[int], room: int) -> list[int]:
    """Divide room among texts of these sizes. What a short one leaves goes to the longer ones."""
    limits = [0] * len(sizes)
    for done, place in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        limits[place] = min(sizes[place], room // (len(sizes) - done))
        room -= limits[place]
    return limits
