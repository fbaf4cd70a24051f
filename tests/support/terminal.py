"""Runs a command with a terminal for its output."""

import os
import pty
import subprocess

from tests.support.sandbox import BIN


def on_a_terminal(repo, *args, env=None, typed=None):
    """Return all that it showed. With `typed`, the terminal is its input too."""
    reader, terminal = pty.openpty()
    os.write(reader, (typed or "").encode())
    stdin = None if typed is None else terminal
    env = {**repo.box.env, "TERM": "xterm", "COLUMNS": "160", **(env or {})}
    process = subprocess.Popen(
        [BIN / "ix-hooks", *args], cwd=repo.path, env=env, stdin=stdin, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    output = b""
    try:
        while chunk := os.read(reader, 65536):
            output += chunk
    except OSError:
        pass  # Linux reports the end of a terminal as an error
    os.close(reader)
    assert process.wait() == 0
    return output.decode()
