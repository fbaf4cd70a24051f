"""Reads Claude Code's transcripts. Rows of a kind or shape that is not known are passed over."""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from ix_hooks.events.claude_code import is_from_user, is_notification
from ix_hooks.events.event import EDIT, READ, SHELL
from ix_hooks.events.transcript import Step, Turn, bounded, edited_symbols

MAX_ROW = 64 * 1024 * 1024
# How the host records a slash command, a `!` command, their output, and an interruption.
_NOT_TYPED = re.compile(r"\s*(?:<(?:command-|local-command-|bash-)|\[Request interrupted)")
_CUT_SHORT = re.compile(r"\[Request interrupted|Command timed out after|\AExit code (?:130|137|143)\b")
Row = dict[str, Any]


def read_turns(path: str, offset: int = 0) -> Iterator[Turn]:
    """From an offset that an earlier turn gave. The last turn may grow, so the next reading starts at it."""
    turn, message = Turn(session=Path(path).stem, offset=offset), None
    calls: dict[str, Row] = {}
    with open(path, "rb") as file:
        file.seek(offset)
        for start, row in _rows(file):
            blocks = _content(row["message"])
            if row["type"] == "user" and (prompt := _prompt(row, blocks)) is not None:
                turn.is_over = True
                yield turn
                turn = Turn(prompt, identity=_text(row, "uuid"), time=_time(row), offset=start)
                turn.session, turn.directory = _text(row, "sessionId") or Path(path).stem, _text(row, "cwd")
            elif row["type"] == "assistant" and not row.get("isApiErrorMessage"):
                # The host writes a row for each block of a message.
                is_same = row["message"].get("id") == message and message is not None
                message = row["message"].get("id")
                _add_reply(turn, blocks, is_same)
                calls |= {_text(block, "id"): block for block in blocks if block.get("type") == "tool_use"}
            for block in blocks:
                call = (
                    calls.pop(_text(block, "tool_use_id"), None)
                    if block.get("type") == "tool_result"
                    else None
                )
                if call and (step := _step(call, block, row)):
                    turn.steps.append(step)
    yield turn


def _step(call: Row, result: Row, row: Row) -> Step | None:
    tool, given, failed = call.get("name"), _table(call, "input"), result.get("is_error") is True
    details = _table(row, "toolUseResult")
    if tool == "Bash":
        output = "\n".join(_text(block, "text") for block in _content(result))
        # A command that ran to its end and failed begins so. Any other error is a refusal or a time-out.
        has_run = not failed or (output.startswith("Exit code ") and not _CUT_SHORT.search(output))
        if has_run and not details.get("interrupted") and not given.get("run_in_background"):
            return Step(SHELL, _text(given, "command"), output=bounded(output), failed=failed)
    elif not failed and (file := _text(given, "file_path")):
        if tool == "Read":
            return Step(READ, path=file)
        if tool in ("Edit", "MultiEdit", "Write"):
            old, new = _text(given, "old_string"), _text(given, "new_string")
            symbols = edited_symbols(_text(details, "originalFile"), old, new)
            return Step(
                EDIT, path=file, symbols=symbols, creates=tool == "Write" and details.get("type") != "update"
            )
    return None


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


def _content(holder: Row) -> list[Row]:
    content = holder.get("content")
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _text(table: Row, key: str) -> str:
    return value if isinstance(value := table.get(key), str) else ""


def _table(table: Row, key: str) -> Row:
    return value if isinstance(value := table.get(key), dict) else {}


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
