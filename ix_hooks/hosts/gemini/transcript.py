"""Reads Gemini CLI's transcripts. Rows of a kind or shape that is not known are passed over."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ix_hooks.events.payload import string_of, table_of, tables_of
from ix_hooks.events.transcript import USER_RAN, Step, Turn, secrets_in
from ix_hooks.hosts.commented_json import read_settings
from ix_hooks.hosts.gemini import calls
from ix_hooks.hosts.gemini.messages import COMPACTED, Row, has_results, messages, text_in
from ix_hooks.hosts.gemini.places import home
from ix_hooks.hosts.gemini.prompts import is_hosts_own, without_additions
from ix_hooks.hosts.gemini.unreported import was_retry
from ix_hooks.hosts.instruction_files import read_file
from ix_hooks.hosts.prompts import is_command
from ix_hooks.hosts.transcript_rows import first_row, oldest_first, report_broken, rows_before, time_of

_MAX_HEADER = 64 * 1024
_OWN_COMMAND = re.compile(r"I ran the following shell command:\n```sh\n(.*?)\n```", re.DOTALL)
_STEERING = re.compile(r"User steering update:\n<user_input>\n(.*?)\n</user_input>", re.DOTALL)


def read_turns(path: str, offset: int = 0) -> Iterator[Turn]:
    """Read from an offset that an earlier turn gave. The last turn may grow, so it is read again."""
    session, directory = string_of(_header(path), "sessionId"), start_directory(path) or ""
    reader = _Reader(Turn(session=session, directory=directory, offset=offset))
    broken: list[int] = []
    with open(path, "rb") as file:
        reader.secrets = [secret for row in rows_before(file, offset) for secret in _secrets_of(row)]
        file.seek(offset)
        for start, row in messages(file, broken):
            if reader.is_new_prompt(row):
                yield reader.finished(is_over=True)
                reader.begin(row, start)
            reader.take(row)
    report_broken(path, broken)
    yield reader.finished(is_over=False)


class _Reader:
    """Gathers the messages of the turn at hand. Of those with one id, the last counts."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.secrets: list[str] = []
        self._messages: dict[str, Row] = {}
        self._typed = self._sent = ""  # the turn's prompt, in both forms

    def is_new_prompt(self, row: Row) -> bool:
        if row["type"] != "user" or has_results(row) or has_results(row, "displayContent"):
            return False
        sent = _sent(row)
        if not sent or is_hosts_own(sent) or _OWN_COMMAND.match(sent) or _STEERING.match(sent):
            return False
        if "displayContent" in row and _typed(row) == self._typed and sent != self._sent:
            return False  # a retry, which is shown under the words that began the turn
        return string_of(row, "id") not in self._messages and not was_retry(self.turn.session, sent)

    def begin(self, row: Row, offset: int) -> None:
        self._typed, self._sent = _typed(row), _sent(row)
        session, directory = self.turn.session, self.turn.directory
        self.turn = Turn("", "", session, string_of(row, "id"), directory, time_of(row), offset=offset)
        was_expanded = self._typed.startswith("/") and self._typed.split()[:1] != self._sent.split()[:1]
        if was_expanded or is_command(self._typed, directory):
            self.turn.command = self._typed
        else:
            self.turn.prompt = self._typed

    def take(self, row: Row) -> None:
        is_late_update = row["type"] == "gemini" and 0 < time_of(row) < self.turn.time
        if not is_late_update:
            self._messages[string_of(row, "id")] = row

    def finished(self, is_over: bool) -> Turn:
        turn = self.turn
        for row in self._messages.values():
            self.secrets += _secrets_of(row)
            if row["type"] == COMPACTED:
                turn.compacted = time_of(row)
            elif row["type"] == "user":
                _add_asides(turn, row)
            elif isinstance(row.get("content"), str):  # any other is the host's, in the model's name
                _add_reply(turn, row)
        self._messages = {}
        return turn.finish(self.secrets, is_over)


def _add_asides(turn: Turn, row: Row) -> None:
    """Add a command that the user ran, or what they typed while the model was at work."""
    text = text_in(row)
    if own := _OWN_COMMAND.match(text):
        turn.add_aside(Step(USER_RAN, re.sub(r"\\([\\`])", r"\1", own[1])))
    elif steering := _STEERING.match(text):
        turn.add_queued(steering[1])
    if has_results(row) or string_of(row, "id") == turn.identity:
        turn.ended = max(turn.ended, time_of(row))


def _add_reply(turn: Turn, row: Row) -> None:
    turn.ended = max(turn.ended, time_of(row))
    turn.reply = "\n\n".join(filter(None, (turn.reply, text_in(row).strip())))
    for call in tables_of(row, "toolCalls"):
        turn.reply_to_remark()
        calls.add(turn, call)


def _sent(row: Row) -> str:
    return without_additions(text_in(row))


def _typed(row: Row) -> str:
    """Return a prompt as it was typed, which is recorded apart only if it was sent otherwise."""
    return without_additions(text_in(row, "displayContent")) or _sent(row)


def _secrets_of(row: Row) -> list[str]:
    said = [choice.answer for call in tables_of(row, "toolCalls") for choice in calls.choices(call)]
    if row.get("type") == "user":
        said.append(_typed(row))
    return [secret for text in said for secret in secrets_in(text)]


def _header(path: str) -> Row:
    row = first_row(path, _MAX_HEADER)
    return row if "projectHash" in row and "sessionId" in row else {}


def start_directory(path: str) -> str | None:
    """Find the directory, of which a transcript holds only a checksum. A subagent's is no conversation.

    It is named beside the folder of chats, and for a file that was moved, in the host's list of projects.
    """
    header = _header(path)
    if not header or header.get("kind") == "subagent":
        return None
    if directory := _filed_directory(Path(path)):
        return directory
    projects = table_of(read_settings(os.path.join(home(), "projects.json")), "projects")
    checksums = {hashlib.sha256(each.encode(errors="replace")).hexdigest(): each for each in projects}
    return checksums.get(string_of(header, "projectHash"), "")


def _filed_directory(transcript: Path) -> str:
    return read_file(str(transcript.parent.parent / ".project_root")).strip()


def all_transcripts() -> list[Path]:
    """List those of both places: in its sandbox on macOS, the host writes below `~/.cache`."""
    folders = (Path(home()), Path(home()).parent / ".cache" / ".gemini")
    files = (file for folder in folders for file in folder.glob("tmp/*/chats/session-*.jsonl"))
    return oldest_first(files)


def is_filed_under(transcript: Path, directory: str) -> bool:
    return os.path.normcase(_filed_directory(transcript)) == os.path.normcase(directory)
