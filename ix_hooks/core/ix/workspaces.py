"""The projects that Ix knows, read from its `config.yaml` without starting it.

One key is needed, and a hook cannot afford to load a YAML library for it.

The project's root must itself be a workspace, because Ix 0.9 answers for an unknown project from its default
one. A workspace above or below the root does not count. Only under `IX_BACKEND=ix`, with no workspace on
record at all, is Ix asked anyway.
"""

import json
import os
import re

from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import real_path

_KEY = re.compile(r"""^(?![ \t]*#)(?:.*?[\s{,])??["']?root_path["']?[ \t]*:""", re.MULTILINE)
_QUOTED = re.compile(r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')""", re.DOTALL)


def usual_config() -> str:
    return os.path.expanduser("~/.ix/config.yaml")


def moved_config() -> str:
    """Return the file that IX_HOME names. Ix 0.9 reads the usual one all the same."""
    return os.path.join(os.path.expanduser(os.environ.get("IX_HOME") or "~/.ix"), "config.yaml")


def all_roots() -> list[str]:
    return roots(usual_config()) + roots(moved_config())


def roots(config: str) -> list[str]:
    """List the real path of each workspace. One that cannot be understood is an empty string."""
    text = (dirs.read_text(config) or "").replace("\r\n", "\n")
    text = re.sub(r"""([{,])[ \t]*(?=["']?root_path["']?[ \t]*:)""", "\\1\n{", text)  # flow style: one a line
    paths = (_value(text[key.end() :], key[0]) for key in _KEY.finditer(text))
    return [real_path(path) if os.path.isabs(path) and "\0" not in path else "" for path in paths]


def _value(text: str, key: str) -> str:
    if quoted := _QUOTED.match(text):
        value = re.sub(r"\s*\n\s*", " ", re.sub(r"\\\n\s*", "", quoted[1]))
        if value[0] == "'":
            return value[1:-1].replace("''", "'")
        try:
            return str(json.loads(value.replace("\\ ", " "), strict=False))
        except ValueError:
            return ""
    if key.startswith("{"):
        return re.split(r"[,}\n]", text, maxsplit=1)[0].strip()
    # A long path with spaces is folded onto lines that are indented more deeply than its key.
    first, *rest = text.split("\n")
    lines = []
    if first.strip() not in (">-", "|-", ">", "|"):
        lines.append(first)
    for line in rest:
        if len(line) - len(line.lstrip()) <= key.index("root_path"):
            break
        lines.append(line)
    return " ".join(line.partition(" #")[0].strip() for line in lines).strip()
