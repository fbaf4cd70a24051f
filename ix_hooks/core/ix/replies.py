"""Reads what Ix prints. Versions 0.9, 0.12 and later each report a miss in a way of their own."""

import json
import os
import re
from typing import Any

from ix_hooks.core.redact import redact
from ix_hooks.core.text import printable

Record = dict[str, Any]
UNRESOLVED, AMBIGUOUS = "unresolved_target", "ambiguous_target"
_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")


def uncoloured(text: str) -> str:
    return _ESCAPES.sub("", text)


def plain(text: str) -> str:
    """Ix's prose without colours, control characters or credentials. Line breaks stay."""
    return "\n".join(map(printable, redact(uncoloured(text)).splitlines())).strip("\n")


def parsed(output: str) -> Any:
    """The JSON value on stdout, after any notice that precedes it. None if there is none."""
    start = re.search(r'^(?:\{|\[\s*[\]{"])', output, re.MULTILINE)
    try:
        return json.JSONDecoder().raw_decode(output, start.start())[0] if start else None
    except (ValueError, RecursionError):
        return None


def table(value: object) -> Record:
    """Ix leaves out what is empty or unknown, so these four read any value as the type that is expected."""
    return value if isinstance(value, dict) else {}


def rows(value: object) -> list[Record]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def number(value: object) -> int:
    return value if isinstance(value, int) else 0


def word(value: object) -> str:
    return value if isinstance(value, str) else ""


def is_mapped(status: Record) -> bool:
    if "graphCompleted" in status:
        return status["graphCompleted"] is True
    return bool(status.get("lastIngestAt"))  # all that 0.9 offers


def resolved(reply: Record) -> Record:
    """What a command took its target to be."""
    if "targetType" in reply:
        return {**reply, "name": reply.get("symbol") or os.path.basename(word(reply.get("path")))}
    return table(reply.get("resolvedTarget") or reply.get("target") or reply.get("from"))


def is_exactly(found: Record, target: str) -> bool:
    """Ix ignores case and accepts a part of a name, so its answer may be about something else."""
    name, path = word(found.get("name")), word(found.get("path"))
    if word(found.get("targetType")) == "file-range":
        target = target.rpartition(":")[0]
    if name != target and "/" in target:
        return name == os.path.basename(target) and (not path or f"/{path}".endswith(f"/{target}"))
    # Most replies leave the id out, but no name is loosely like one.
    return name == target or found.get("id") == target or bool(_ID.fullmatch(target))


def miss(reply: Record, target: str) -> Record | None:
    """The `error` record for a reply that does not answer for exactly this target, or None if it does."""
    said = (reply.get(key) for key in ("error", "code", "resolutionMode", "targetType"))
    if any(word(value).startswith("ambiguous") for value in said) or reply.get("resolutionNotices"):
        message = f"{target} has several definitions. Choose with --path or --pick N"
        kept = {} if reply.get("resolutionNotices") else reply
        return {"candidates": [], **kept, "error": AMBIGUOUS, "message": message}
    if reply.get("error"):
        return {"message": f"Ix has no answer for {target}", **reply}
    found = resolved(reply)
    if found and is_exactly(found, target):
        return None
    near = [name] if (name := word(found.get("name"))) else []
    remedy = f"Did you mean {name}?" if near else "Check the spelling; case matters"
    return {
        "error": UNRESOLVED,
        "message": f"Ix has no definition of {target}. {remedy}",
        "suggestions": near,
    }
