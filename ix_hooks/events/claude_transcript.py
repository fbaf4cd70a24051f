"""Reads Claude Code's transcripts. Rows of a kind or shape that is not known are passed over."""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from ix_hooks.events.claude_code import is_from_user, is_notification
from ix_hooks.events.transcript import Turn

MAX_ROW = 64 * 1024 * 1024
# How the host records a slash command, a `!` command, their output, and an interruption.
_NOT_TYPED = re.compile(r"\s*(?:<(?:command-|local-command-|bash-)|\[Request interrupted)")
Row = dict[str, Any]


def read_turns(path: str, offset: int = 0) -> Iterator[Turn]:
    """From an offset that an earlier turn gave. The last turn may grow, so the next reading starts at it."""
    turn, message = Turn(offset=offset), None
    with open(path, "rb") as file:
        file.seek(offset)
        for start, row in _rows(file):
            blocks = _blocks(row)
            if row["type"] == "user" and (prompt := _prompt(row, blocks)) is not None:
                turn.is_over = True
                yield turn
                turn = Turn(prompt, "", _text(row, "sessionId"), _text(row, "uuid"), _time(row), offset=start)
                turn.session = turn.session or Path(path).stem
            elif row["type"] == "assistant" and not row.get("isApiErrorMessage"):
                # The host writes a row for each block of a message.
                is_same = row["message"].get("id") == message and message is not None
                message = row["message"].get("id")
                _add_reply(turn, blocks, is_same)
    yield turn


def _add_reply(turn: Turn, blocks: list[Row], continues: bool) -> None:
    for block in blocks:
        if block.get("type") == "tool_use":
            turn.reply = ""
        elif block.get("type") == "text" and (text := _text(block, "text").strip()):
            turn.reply = f"{turn.reply}\n\n{text}".lstrip() if continues else text
            continues = True


def _prompt(row: Row, blocks: list[Row]) -> str | None:
    """None for a row that continues the turn; empty for one that begins a turn and is not a real prompt."""
    if (
        row.get("isMeta")
        or row.get("isCompactSummary")
        or any(b.get("type") == "tool_result" for b in blocks)
    ):
        return None
    text = "\n".join(_text(block, "text") for block in blocks if block.get("type") == "text")
    if is_notification(text):
        return None
    return text if is_from_user(text) and not _NOT_TYPED.match(text) else ""


def _rows(file: BinaryIO) -> Iterator[tuple[int, Row]]:
    start = file.tell()
    while line := file.readline(MAX_ROW):
        row = _parsed(line) if b'"message"' in line else None
        if isinstance(row, dict) and _is_conversation(row):
            yield start, row
        start += len(line)


def _is_conversation(row: Row) -> bool:
    has_message = row.get("type") in ("user", "assistant") and isinstance(row.get("message"), dict)
    return has_message and not row.get("isSidechain")


def _parsed(line: bytes) -> object:
    """None for a line that is half written, or a piece of one that is too long."""
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        import json  # it accepts a byte-order mark, and the half emoji of a string that was cut

        try:
            return json.loads(line.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            return None


def _blocks(row: Row) -> list[Row]:
    content = row["message"].get("content")
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _text(table: Row, key: str) -> str:
    return value if isinstance(value := table.get(key), str) else ""


def _time(row: Row) -> float:
    try:
        return datetime.fromisoformat(_text(row, "timestamp")).timestamp()
    except (ValueError, OverflowError):
        return 0.0


def start_directory(path: str) -> str | None:
    """Where the session began. None if the file holds no conversation."""
    with open(path, "rb") as file:
        return next((_text(row, "cwd") for _, row in _rows(file)), None)


def all_transcripts() -> list[Path]:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    return sorted(home.glob("projects/*/*.jsonl"), key=lambda path: path.lstat().st_mtime)


def folder_name(directory: str) -> str:
    """The folder in which the host keeps the transcripts of sessions that began in a directory."""
    return re.sub(r"[^A-Za-z0-9]", "-", directory)
