"""Learns from a `build.zig` which file each named module begins at. Only the usual spellings are read."""

import re

from ix_hooks.graph.facts import Facts

_COMMENT = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_ROOT = re.compile(r'source_file\s*=\s*(?:\w+\.path\(|\.\{\s*\.path\s*=)\s*"([^"]+)"')
_VARIABLE = re.compile(r"\b(?:const|var) (\w+)\s*=\s*\w+\.(?:addModule|createModule)\(")
_NAMED = re.compile(r'\.(?:addModule|addAnonymousImport)\(\s*"([^"]+)"\s*,\s*\.\{')
_IMPORTED = re.compile(r'(?:\.addImport\(|\.name\s*=)\s*"([^"]+)"\s*,\s*(?:\.module\s*=\s*)?(\w+)\s*[,)}]')


def read_build(source: str, facts: Facts) -> None:
    variables: dict[str, str] = {}
    roots: dict[str, set[str]] = {}
    for statement in _COMMENT.sub("", source).split(";"):
        for name, variable in _IMPORTED.findall(statement):
            if variable in variables:
                roots.setdefault(name, set()).add(variables[variable])
        if root := _ROOT.search(statement):
            if named := _NAMED.search(statement, 0, root.start()):
                roots.setdefault(named[1], set()).add(root[1])
            if declared := _VARIABLE.search(statement, 0, root.start()):
                variables[declared[1]] = root[1]
    for name, files in roots.items():
        facts.names[f"module {name}"] = ("list", *sorted(files))
