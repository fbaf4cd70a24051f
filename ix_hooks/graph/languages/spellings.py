"""The ways in which the languages write a name, beyond `Class.member`."""

# A markup symbol's qualified name begins with what it is, and its name is the rest.
_MARKS = ("make:", "ant:", "xsd:", "xsl:", "$(", "$", ".", "#", "@", "%")
# A file with one of these endings may itself be a type, which goes by the file's name.
TYPE_FILES = (".zig",)


def plain(written: str) -> str:
    """`btn` for `.btn`, `CC` for `$(CC)`, and `clean` for the SAS macro `%clean`."""
    mark = next((mark for mark in _MARKS if written.startswith(mark)), "")
    return written[len(mark) : -1 if mark == "$(" else None] or written


def dotted(written: str) -> str:
    """`a.B.c` for `a::B::c`, `\\a\\B->c`, `a.B#c` and `a.B:c`."""
    written = written.removeprefix("crate::").removesuffix("()")
    for separator in ("::", "->", "\\", "#", ":"):
        written = written.replace(separator, ".")
    return written.lstrip(".")


def namespaces(text: str, used_too: bool) -> set[str]:
    """The parts of the names of the namespaces that a source file opens, or also of those that it uses."""
    import re

    found = re.findall(r"(using\s+)?\b(?:namespace|package)\s+([\w.:\\]+)", text)
    return {part for using, name in found if used_too or not using for part in dotted(name).split(".")}
