"""Works out what a generated file was made from, and by what, from its header and its surroundings.

The source is the header's `source:` line or `from X`, or else a file that fits the ending, as `tide.proto`
does for `tide_pb2.py`. The generator is the header's `by X`, or a lock file's tool. The command is one in
backquotes in the header, a `go:generate` line in the same folder, or that of a `buf.gen.yaml` above the
source.

A source or a script is looked for in each folder above the file, and in their direct children. If it is not
there, it is given as the header spells it.
"""

import os
import posixpath
import re

from ix_hooks.core import disk
from ix_hooks.graph.generated import endings
from ix_hooks.graph.generated.signs import claim_in

_NAME = r"@?[\w./+-]*\w"
_FILE = r"[\w@./+-]*\w\.[A-Za-z]\w{0,9}\b(?![/:])"
_SOURCE_LINE = rf"(?im)^(?:source|input)(?: file)?:\s+[`'\"]*({_FILE})"
_SOURCE_IN_CLAIM = rf"(?i)\b(?:from|based on)(?: the| source| ui| reading| file)*:?\s+[`'\"]*({_FILE})"
_GENERATOR = r"(?i)(?:generated|made|built|created)\b[^\n]*?\b(?:by|with|using|via)\b:?(?: running)?\s+"
# Where a generator's name ends, and the sentence goes on.
_AFTER_NAME = r"(?i)[,;:(\n]|\.(?:\s|$)|\s(?:-|v?\d|(?:from|with|on|at|in|for|using|version|do|and|as)\b)"
_COMMAND = r"(?i)\b(?:run|running|rerun|re-run|regenerate|by|with|using|via|command):?\s+`+([^`\n]* [^`\n]*)`"
_MOST_WORDS = 4
# A search for a source looks into so many folders of each one above the file, and at so many Go files.
_MOST_ENTRIES = 100


class Origin:
    """What is known of how a file was made. What is not is empty."""

    def __init__(self, generator: str) -> None:
        self.generator = generator
        self.source = ""
        self.command = ""  # which makes it again
        self.directive = ""  # the Go file that holds its `go:generate` line


def origin_of(root: str, path: str, text: str) -> Origin:
    paragraphs = [paragraph.text for paragraph in claim_in(path, text)]
    header, claim = "\n".join(paragraphs), "".join(paragraphs[:1])
    origin = Origin(endings.LOCK_FILES.get(posixpath.basename(path)) or _generator(header))
    if stated := re.search(_COMMAND, header):
        origin.command = stated[1]
    if re.fullmatch(_FILE, origin.generator):
        origin.generator = _located(root, path, origin.generator) or origin.generator
    if stated := re.search(_SOURCE_LINE, header) or re.search(_SOURCE_IN_CLAIM, claim):
        origin.source = _located(root, path, stated[1]) or stated[1]
    elif name := endings.source_name(path):
        origin.source = _located(root, path, name)
    if not origin.command and path.endswith(".go"):
        _add_go_directive(root, path, origin)
    if not origin.command and origin.source.endswith(".proto"):
        origin.command = _buf_command(root, origin.source)
    if origin.generator and origin.command.startswith(origin.generator):
        origin.generator = ""
    return origin


def _generator(header: str) -> str:
    """Name the program after `by`, in a few words at most."""
    found = re.search(_GENERATOR, header)
    if not found:
        return ""
    rest = header[found.end() :]
    if quoted := re.match(r"[`'\"]+([^`'\"\n]+)", rest):
        rest = quoted[1]
    words = re.split(_AFTER_NAME, rest, maxsplit=1)[0].split()
    if words and re.search(r"[./-]", words[0]):
        words = words[:1]  # a program, and then its arguments
    if len(words) > _MOST_WORDS or not all(re.fullmatch(_NAME, word) for word in words) or "://" in rest[:8]:
        return ""
    return " ".join(words)


def _located(root: str, path: str, name: str) -> str:
    """Find a file that is named from the generator's folder: one above `path`, or a child of one of those."""
    above = _folders_above(path)
    beside = (posixpath.join(folder, child) for folder in above for child in _entries(root, folder))
    for folders in (above, beside):
        for folder in folders:
            place = posixpath.normpath(posixpath.join(folder, name))
            if place != path and not place.startswith(("/", "../")) and os.path.isfile(f"{root}/{place}"):
                return place
    return ""


def _folders_above(path: str) -> list[str]:
    """List them from the nearest to the root."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]


def _entries(root: str, folder: str) -> list[str]:
    try:
        names = os.listdir(os.path.join(root, folder))
    except OSError:
        return []
    return sorted(name for name in names if name.endswith(".go") or "." not in name)[:_MOST_ENTRIES]


def _add_go_directive(root: str, path: str, origin: Origin) -> None:
    """Find the `go:generate` line that makes a file: it names the file or its generator, or is alone."""
    folder, name = posixpath.split(path)
    directives = []
    for other in _entries(root, folder):
        if other.endswith(".go"):
            holder = posixpath.join(folder, other)
            lines = re.findall(r"\n//go:generate +(.+)", "\n" + disk.text_of(root, holder))
            directives += [(holder, line) for line in lines]
    program = posixpath.basename(origin.generator).lower()
    fitting = [each for each in directives if name in each[1]]
    fitting = fitting or [each for each in directives if program and program in each[1].lower()]
    if not fitting and len(directives) == 1 and program in ("", "go generate"):
        fitting = directives
    if not fitting:
        return
    origin.command = f"go generate ./{folder}".removesuffix("/")
    holders = {holder for holder, _ in fitting}
    if len(holders) == 1:
        origin.directive = holders.pop()


def _buf_command(root: str, source: str) -> str:
    for folder in _folders_above(source):
        if os.path.isfile(os.path.join(root, folder, "buf.gen.yaml")):
            return f"cd {folder} && buf generate" if folder else "buf generate"
    return ""
