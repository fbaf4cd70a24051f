"""Reads and replaces a JSON file of a host that is the user's own, such as `settings.json`."""

import json
import re
import stat
from pathlib import Path
from typing import Any

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs

Document = dict[str, Any]


def content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def parse(path: Path, data: bytes | None) -> Document:
    """Read a file's content. What cannot be understood raises, so that it is never overwritten."""
    try:
        text = (data or b"").decode(json.detect_encoding(data or b""))
        document = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise refusal(path, f"is not valid JSON ({error})") from None
    if not isinstance(document, dict):
        raise refusal(path, "is not a JSON object")
    return document


def refusal(path: Path, fault: str) -> IxError:
    return IxError(f"{path} {fault}, and is left as it is", "Correct it, and run setup again")


def formatted(document: Document, like: bytes | None) -> bytes:
    """Write JSON with the indentation and the line ends that the file had. Hosts read only plain UTF-8."""
    indentation = re.search(rb"\n([ \t]+)", like or b"")
    text = json.dumps(document, indent=indentation[1].decode() if indentation else 2, ensure_ascii=False)
    line_end = "\r\n" if b"\r\n" in (like or b"") else "\n"
    text = f"{text}\n".replace("\n", line_end)
    return text.encode(errors="backslashreplace")  # half an emoji stays escaped


def write(path: Path, data: bytes) -> None:
    file = path.resolve()  # it may be a link into the user's dotfiles
    mode = file.stat().st_mode if file.exists() else 0o600
    if not mode & stat.S_IWUSR:  # replacing it would work, against the wish of whoever made it so
        raise IxError(f"{file} is read-only, and is left as it is", "Allow writing, and run setup again")
    dirs.write_whole(str(file), data, is_durable=True)
    file.chmod(mode)
