"""A hook's debug log, and what `--explain` prints. The line format is public: see docs/debugging.md."""

import os
import sys
import time

from ix_hooks.core.platform import dirs

# People select a run's last line by this text, so no other line may contain it.
_LAST_LINE = " EXIT ms="
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-."
MAX_BYTES = 32 << 20


class Log:
    def __init__(self, hook: str, path: str, explain: bool) -> None:
        self.tool = ""
        self.hook = hook
        self._path = os.path.expanduser(path)
        self._explain = explain
        self._started = time.monotonic()

    def is_read(self) -> bool:
        """Say whether a line would go anywhere."""
        return bool(self._path) or self._explain

    def note(self, kind: str, text: str) -> None:
        """Log free text, led by `SKIP`, `MISS`, `AUTOMAP` or `ERROR`."""
        if self.is_read():
            from ix_hooks.core.text import printable, shorten

            shown = printable(shorten(_redact(text[:4000]), 1000))
            self._emit(kind, shown.replace(_LAST_LINE.lstrip(), "EXIT_ms="))

    def command(self, *words: str) -> None:
        """Log a program that was run, or the `ix-hooks` command that repeats a lookup."""
        if self.is_read():
            from ix_hooks.core.text import shell_line

            line = _redact(shell_line(*map(_redact, words)))
            self._emit("CMD", line.replace(_LAST_LINE, " EXIT'' ms="))

    def inject(self, channel: str, text: str) -> None:
        if self.is_read():
            from ix_hooks.core import quick_json

            line = f"{channel}={quick_json.dumps(_redact(text))}"
            self._emit("INJECT", line.replace(_LAST_LINE, "\\u0020EXIT ms="))

    def explain(self, text: str) -> None:
        """Print a line for the person who passed `--explain`. It does not go to the file."""
        if self._explain:
            try:
                print(f"{self.hook}: {text}", file=sys.stderr, flush=True)
            except (OSError, ValueError):
                self._explain = False

    def milliseconds(self) -> int:
        """Return how long the hook has run."""
        return round((time.monotonic() - self._started) * 1000)

    def exit(self) -> None:
        if self._path:
            name = "".join(c if c in _NAME_CHARACTERS else "_" for c in self.tool[:100])
            self._write(f"EXIT ms={self.milliseconds()} rc=0 tool={name or '-'}")

    def _emit(self, kind: str, text: str) -> None:
        self.explain(f"{kind} {text}")
        if self._path:
            self._write(f"{kind} {text}")

    def _make_room(self) -> None:
        try:
            # By `lstat`, so that a link such as /dev/stderr is never moved.
            if os.lstat(self._path).st_size > MAX_BYTES:
                os.replace(self._path, f"{self._path}.1")
        except OSError:
            pass  # it is not there yet, or its folder is not ours to change

    def _write(self, text: str) -> None:
        line = f"[{time.strftime('%Y-%m-%dT%H:%M:%S')}] [{self.hook}] {text}\n"
        try:
            self._make_room()
            dirs.append(self._path, line.encode("utf-8", "backslashreplace"))
        except OSError as error:
            self.explain(f"cannot write the debug log: {error}")


def _redact(text: str) -> str:
    from ix_hooks.core.redact import redact  # not loaded unless the log is read

    return redact(text)


def describe_error(error: BaseException) -> str:
    """Name an error, and the line that raised it."""
    frame = error.__traceback__
    place = ""
    while frame:
        place = f" ({os.path.basename(frame.tb_frame.f_code.co_filename)}:{frame.tb_lineno})"
        frame = frame.tb_next
    if isinstance(error, OSError) or type(error).__module__ == "sqlite3":
        from ix_hooks.core.causes import explain

        return f"{type(error).__name__}: {explain(error)}{place}"
    return f"{type(error).__name__}: {error}{place}"
