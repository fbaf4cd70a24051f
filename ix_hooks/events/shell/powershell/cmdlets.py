"""The POSIX twin of each well-known cmdlet."""

from __future__ import annotations

import posixpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# By parameter, its values. A switch has none.
Arguments = dict[str, list[str]]

# What only reads, and leaves no line of its input sure to be shown.
FILTER = "cut"
WRITERS = ("set-content", "add-content", "out-file", "new-item")
_ALIASES = {
    "get-content": "gc cat type",
    "get-childitem": "gci ls dir",
    "get-item": "gi",
    "select-string": "sls",
    "select-object": "select",
    "set-location": "cd sl chdir",
    "push-location": "pushd",
    "pop-location": "popd",
    "remove-item": "rm ri del erase rd rmdir",
    "move-item": "mv mi move",
    "copy-item": "cp cpi copy",
    "rename-item": "ren rni",
    "new-item": "ni",
    "mkdir": "md",
    "set-content": "sc",
    "add-content": "ac",
    "clear-content": "clc",
    "tee-object": "tee",
    "write-output": "echo write",
    "foreach-object": "% foreach",
    "where-object": "? where",
    "start-sleep": "sleep",
    "stop-process": "kill spps",
    "invoke-webrequest": "iwr irm invoke-restmethod",
}
_READERS = """
    where-object foreach-object sort-object sort group-object group measure-object measure compare-object
    compare diff get-unique gu get-member gm format-table ft format-list fl format-wide fw format-hex
    out-null convertto-json convertfrom-json convertto-csv convertfrom-csv import-csv join-string
    test-path resolve-path rvpa split-path join-path convert-path get-location gl pwd get-command gcm
    get-date get-process gps ps get-filehash get-itemproperty gp get-variable gv get-module get-help
    get-nettcpconnection get-executionpolicy write-host write-warning write-error write-verbose
    measure-command set-strictmode clear-host cls"""
_SAME = {"out-string": "cat", "out-host": "cat", "start-sleep": "sleep", "stop-process": "kill"}
# Each cmdlet's parameters that take a value: those with a position, and after the bar the others.
_PARAMETERS = {
    "get-content": "path | totalcount tail readcount delimiter",
    "get-childitem": "path filter | depth attributes",
    "select-string": "pattern path | context inputobject culture",
    "select-object": "property | first last skip skiplast index expandproperty excludeproperty",
    "move-item": "path destination |",
    "copy-item": "path destination |",
    "rename-item": "path newname |",
    "new-item": "path | name itemtype value",
    "set-content": "path value |",
    "add-content": "path value |",
    "out-file": "path encoding | value width",
    "tee-object": "path | variable",
    "write-output": "value |",
    "invoke-webrequest": "uri | outfile",
}
_COMMON = "filter include exclude encoding erroraction warningaction errorvariable outvariable"
_SWITCHES = "recurse force append simplematch notmatch casesensitive list quiet raw whatif file"
_SYNONYMS = {
    "literalpath": "path",
    "lp": "path",
    "filepath": "path",
    "head": "totalcount",
    "type": "itemtype",
    "ea": "erroraction",
    "wa": "warningaction",
}
_OWN_SYNONYMS = {"get-content": {"first": "totalcount", "last": "tail"}, "out-file": {"inputobject": "value"}}


def cmdlet_named(name: str) -> str:
    """Give the full name, in lower case, of a cmdlet that is known. Give nothing for any other command."""
    name = name.lower()
    name = next((cmdlet for cmdlet, aliases in _ALIASES.items() if name in aliases.split()), name)
    is_known = name in _ALIASES or name in _PARAMETERS or name in _SAME or name in _READERS.split()
    return name if is_known else ""


def bind(cmdlet: str, words: list[tuple[bool, list[str]]]) -> Arguments:
    """Give each parameter its values. Each word comes with whether it names a parameter."""
    positional, _, named = _PARAMETERS.get(cmdlet, "path |").partition("|")
    valued = f"{positional} {named} {_COMMON}".split()
    bound: Arguments = {}
    unnamed = []
    remaining = iter(words)
    for is_parameter, values in remaining:
        if not is_parameter:
            unnamed.append(values)
            continue
        given, colon, value = values[0][1:].partition(":")
        name = _parameter(cmdlet, given.lower(), valued)
        if value.lower() == "${false}":
            continue
        if value:
            bound[name] = [value, *values[1:]]
        elif colon or name in valued:
            bound[name] = next(remaining, (False, []))[1]
        else:
            bound[name] = []
    free = [name for name in positional.split() if name not in bound]
    if free:
        for at, values in enumerate(unnamed):
            bound.setdefault(free[min(at, len(free) - 1)], []).extend(values)
    for name in bound.keys() & ("path", "destination", "newname", "name", "outfile"):
        bound[name] = [as_operand(path) for path in bound[name]]
    return bound


def _parameter(cmdlet: str, given: str, valued: list[str]) -> str:
    """Complete a parameter's name, of which any beginning will do."""
    synonyms = _SYNONYMS | _OWN_SYNONYMS.get(cmdlet, {})
    names = [*_SWITCHES.split(), *valued, *synonyms]
    if cmdlet == "select-object":
        names = valued
    if given not in names:
        given = next((name for name in names if name.startswith(given)), given)
    return synonyms.get(given, given)


def as_operand(path: str) -> str:
    path = path.replace("\\", "/")
    return f"./{path}" if path.startswith("-") else path


def twin_of(cmdlet: str, given: Arguments) -> list[str]:
    """Give the words of a cmdlet's twin. That of one of the WRITERS depends on the line, and is not here."""
    if cmdlet in _TWINS:
        return _TWINS[cmdlet](given)
    return [_SAME.get(cmdlet, FILTER)]


def paths_of(given: Arguments) -> list[str]:
    """List the files that a cmdlet is about. With a filter they are patterns, in which `*` spans folders."""
    paths = given.get("path") or ["."]
    if names := given.get("filter") or given.get("include"):
        return [posixpath.join(_folder(path), f"*{name.lstrip('*')}") for path in paths for name in names]
    return paths


def _folder(path: str) -> str:
    """Cut a path before its first wildcard."""
    return posixpath.dirname(path.partition("*")[0]) or "." if "*" in path else path


def _get_content(given: Arguments) -> list[str]:
    paths = given.get("path", [])
    if count := given.get("totalcount"):
        return ["head", "-n", count[0], *paths]
    if count := given.get("tail"):
        return ["tail", "-n", count[0], *paths]
    return ["cat", *paths]


def _get_childitem(given: Arguments) -> list[str]:
    paths = given.get("path") or ["."]
    names = given.get("filter") or given.get("include")
    if not names:
        names = [name for name in map(posixpath.basename, paths) if "*" in name]
    folders = {_folder(path) for path in paths}
    root = folders.pop() if len(folders) == 1 else "."
    return ["find", root, *(word for name in names for word in ("-name", name))]


def _select_string(given: Arguments) -> list[str]:
    if "inputobject" in given:
        return [FILTER]
    switches = {"simplematch": "-F", "notmatch": "-v", "list": "-m1", "quiet": "-q"}
    words = ["egrep", *(option for name, option in switches.items() if name in given)]
    if "casesensitive" not in given:
        words.append("-i")
    if "raw" not in given and "of text" not in given:
        words.append("-n")
    if context := given.get("context"):
        words += ["-B", context[0], "-A", context[-1]]
    words += [f"--include={name}" for name in given.get("include", [])]
    words += [word for pattern in given.get("pattern", []) for word in ("-e", pattern)]
    return words + given.get("path", [])


def _select_object(given: Arguments) -> list[str]:
    first, skip = "".join(given.get("first", [])), "".join(given.get("skip", ["0"]))
    if given.keys() - {"first", "skip"} or not all(n.isdecimal() and len(n) < 9 for n in (first, skip)):
        return [FILTER]
    if int(skip):
        return ["sed", "-n", f"{int(skip) + 1},{int(skip) + int(first)}p"]
    return ["head", "-n", first]


def _remove_item(given: Arguments) -> list[str]:
    paths = paths_of(given)
    if all(path.lower().startswith("env:") for path in paths):
        return ["unset", *(path[4:].lstrip("/") for path in paths)]
    return ["rm", *paths]


def _rename_item(given: Arguments) -> list[str]:
    old, new = paths_of(given)[0], "".join(given.get("newname", []))
    return ["mv", old, posixpath.join(posixpath.dirname(old), posixpath.basename(new))]


def _tee_object(given: Arguments) -> list[str]:
    return ["tee", *given["path"]] if "path" in given else ["cat"]


_TWINS: dict[str, Callable[[Arguments], list[str]]] = {
    "get-content": _get_content,
    "get-childitem": _get_childitem,
    "get-item": _get_childitem,
    "select-string": _select_string,
    "select-object": _select_object,
    "set-location": lambda given: ["cd", *given.get("path", [])],
    "push-location": lambda given: ["cd", *given.get("path", ["."])],
    "pop-location": lambda given: [],
    "remove-item": _remove_item,
    "move-item": lambda given: ["mv", *paths_of(given), *given.get("destination", ["."])],
    "copy-item": lambda given: ["cp", *paths_of(given), *given.get("destination", ["."])],
    "rename-item": _rename_item,
    "mkdir": lambda given: ["mkdir", *paths_of(given)],
    "clear-content": lambda given: ["truncate", *paths_of(given)],
    "tee-object": _tee_object,
    "write-output": lambda given: ["echo", *given.get("value", [])],
    "invoke-webrequest": lambda given: ["curl", *given.get("uri", [])],
}
