"""The ways in which the languages write a name, beyond `Class.member`."""

from ix_hooks.graph.languages.table import LANGUAGES

# A markup symbol's qualified name begins with what it is, and its name is the rest. `$(` goes before `$`.
_SIGILS = sorted((sigil for spec in LANGUAGES for sigil in spec.sigils), key=len, reverse=True)
# A file with one of these endings may itself be a type, which goes by the file's name.
TYPE_FILES = [ending for spec in LANGUAGES if spec.files_are_types for ending in spec.sources]


def plain(written: str) -> str:
    """Strip a name's sigil: `btn` for `.btn`, `CC` for `$(CC)`, and `clean` for the SAS macro `%clean`."""
    sigil = next(filter(written.startswith, _SIGILS), "")
    name = written.removeprefix(sigil)
    if sigil.endswith("("):
        name = name[:-1]
    return name or written


def dotted(written: str) -> str:
    """Join a name's parts by dots: `a.B.c` for `a::B::c`, `\\a\\B->c`, `a.B#c` and `a.B:c`."""
    written = written.removeprefix("crate::").removesuffix("()")
    for separator in ("::", "->", "\\", "#", ":"):
        written = written.replace(separator, ".")
    return written.lstrip(".")


def namespaces(text: str, used_too: bool) -> set[str]:
    """List the parts of the namespaces' names that a source file opens, or also of those that it uses."""
    import re  # which a hook that finds no such name has no need of

    found = re.findall(r"(using\s+)?\b(?:namespace|package)\s+([\w.:\\]+)", text)
    return {part for using, name in found if used_too or not using for part in dotted(name).split(".")}
