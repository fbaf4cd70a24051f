"""Reads the input of Claude Code's Grep and Glob, which other hosts' search tools have copied."""

from ix_hooks.events import event as e
from ix_hooks.events.event import Event
from ix_hooks.events.payload import Table, text_of

# ripgrep's names for file types, where they differ from the ending.
_TYPE_ENDINGS = {"python": "py", "typescript": "ts", "javascript": "js", "golang": "go"}


def read_search(event: Event, given: Table) -> None:
    """Fill in what is searched for, and how. Where it is searched is left to the host."""
    event.pattern = text_of(given, "pattern")
    event.wants_more_than_lines = any(map(given.get, ("-i", "-A", "-B", "-C", "context", "multiline")))
    if event.action == e.SEARCH:
        event.search_options = _search_options(given)
    event.file_filter = text_of(given, "glob")
    file_type = text_of(given, "type")
    if file_type and not event.file_filter:
        event.file_filter = f"*.{_TYPE_ENDINGS.get(file_type, file_type)}"


def _search_options(given: Table) -> tuple[tuple[str, str], ...]:
    """Spell Grep's input as grep's options. By default it lists files, and it numbers any lines."""
    names = {"context": "C", "-C": "C", "-A": "A", "-B": "B", "-i": "i", "head_limit": "head"}
    options = [(name, str(given[key])) for key, name in names.items() if given.get(key)]
    if given.get("output_mode") != "content" or given.get("offset"):
        options.append(("l", ""))
    if given.get("-n") is not False:
        options.append(("n", ""))
    return tuple(options)
