"""The names that people and search tools give to languages."""

from ix_hooks.graph import languages

# Where a file's language is called neither by its ending nor by the module that reads it.
_LABELS = {
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), "javascript"),
    **dict.fromkeys(("cc", "cpp", "cxx", "hh", "hpp", "hxx"), "cpp"),
    **dict.fromkeys(("sh", "bash", "zsh"), "shell"),
    "md": "markdown",
    "pyi": "python",
    "txt": "text",
    "yml": "yaml",
}
_OTHER_NAMES = {"bash": "shell", "c#": "csharp", "c++": "cpp", "golang": "go", "terraform": "hcl"}


def label(path: str) -> str:
    ending = _ending(path)
    return _LABELS.get(ending) or languages.source_language(path) or ending or "text"


def is_in_language(path: str, language: str) -> bool:
    """A language is given by its name or by a file ending. An empty one stands for any."""
    name = language.lower().lstrip(".")
    return not language or _OTHER_NAMES.get(name, name) == label(path) or name == _ending(path)


def names_program(word: str) -> bool:
    """Whether a file ending, or a type as in `rg --type`, stands for code that is indexed."""
    is_name = word in (*_OTHER_NAMES, "javascript", "shell") or (
        word in languages.SOURCES and word not in languages.MARKUP
    )
    return is_name or languages.is_program(f".{word}")


def _ending(path: str) -> str:
    stem, _, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if stem else ""
