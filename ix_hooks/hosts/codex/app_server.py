"""Asks `codex app-server` for its hooks. Only Codex can say whether the trust in one is current."""

import json
import os
import subprocess
import threading
from collections.abc import Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue

from ix_hooks import __version__
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import find_program, processes
from ix_hooks.events.payload import Table, table_of, tables_of

SECONDS = 15
_SECONDS_TO_END = 2
_LISTING = 2  # the id of the request


def list_hooks() -> list[Table]:
    """List the hooks that Codex would load in the current directory."""
    program = find_program("codex")
    if not program:
        raise IxError("`codex` is not on PATH")
    try:
        answer = _ask(program)
    except OSError as error:
        raise IxError(f"`codex app-server` failed: {error.strerror}") from None
    folders = tables_of(table_of(answer, "result"), "data")
    if not folders:
        raise IxError("`codex app-server` did not list them")
    return tables_of(folders[0], "hooks")


def _ask(program: str) -> Table:
    """Keep the server's input open until it has answered, since it stops at once when that ends."""
    client = {"name": "ix-hooks", "version": __version__}
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
        {"method": "initialized"},
        {"id": _LISTING, "method": "hooks/list", "params": {"cwds": [os.getcwd()]}},
    ]
    pipe, answers = subprocess.PIPE, SimpleQueue[Table]()
    server = subprocess.Popen(
        processes.startable([program, "app-server"]),
        bufsize=0,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
    )
    assert server.stdin
    threading.Thread(target=lambda: answers.put(_answer_in(server.stdout or [])), daemon=True).start()
    try:
        with server.stdin:
            server.stdin.write("".join(f"{json.dumps(request)}\n" for request in requests).encode())
            return answers.get(timeout=SECONDS)
    except Empty:
        raise IxError(f"`codex app-server` did not answer within {SECONDS} s") from None
    finally:
        _end(server)


def _end(server: subprocess.Popen[bytes]) -> None:
    try:
        server.wait(_SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        server.terminate()  # npm's launcher passes this on to Codex, which it could not do with a kill


def _answer_in(output: Iterable[bytes]) -> Table:
    for line in output:
        with suppress(ValueError):  # a wrapper may print a line of its own
            message = json.loads(line)
            if isinstance(message, dict) and message.get("id") == _LISTING:
                return message
    return {}
