"""Asks `codex app-server` for its hooks. Only Codex can say whether the trust in one is current."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import suppress
from typing import IO

from ix_hooks import __version__
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform.processes import kill_group
from ix_hooks.events.payload import Table, table_of, tables_of

SECONDS = 15
_LISTING = 2  # the id of the request


def list_hooks() -> list[Table]:
    """List the hooks that Codex would load in the current directory."""
    program = shutil.which("codex")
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
    pipe = subprocess.PIPE
    server = subprocess.Popen(
        [program, "app-server"],
        bufsize=0,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )
    timer = threading.Timer(SECONDS, kill_group, [server.pid])
    timer.start()
    try:
        with server:
            assert server.stdin
            assert server.stdout
            server.stdin.write("".join(f"{json.dumps(request)}\n" for request in requests).encode())
            return _answer_in(server.stdout)
    finally:
        timer.cancel()


def _answer_in(output: IO[bytes]) -> Table:
    for line in output:
        with suppress(ValueError):  # a wrapper may print a line of its own
            message = json.loads(line)
            if isinstance(message, dict) and message.get("id") == _LISTING:
                return message
    return {}
