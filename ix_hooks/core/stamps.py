"""What is remembered across sessions: a project's stamps, and the notices that the user has seen."""

import os
import time
from contextlib import suppress

from ix_hooks.core.errors import Busy
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.locks import lock
from ix_hooks.core.project import Project


class Stamps:
    """Small dated files, as of a failure. With `force`, each reads as absent and nothing is written."""

    def __init__(self, project: Project, force: bool = False) -> None:
        self.directory = os.path.join(dirs.location("state"), "projects", project.key)
        self._force = force

    def path(self, name: str) -> str:
        return os.path.join(self.directory, name)

    def recent(self, name: str, seconds: float) -> str | None:
        """Return the text of a stamp that was written within the last `seconds`."""
        try:
            age = time.time() - os.stat(self.path(name)).st_mtime
        except OSError:
            return None
        # Far in the future means that the clock has jumped back, which must not lengthen a window.
        if self._force or abs(age) >= seconds:
            return None
        return dirs.read_text(self.path(name))

    def write(self, name: str, text: str = "") -> None:
        if not self._force:
            dirs.write_whole(self.path(name), text.encode(errors="replace"))

    def forget(self, name: str) -> bool:
        return not self._force and dirs.remove(self.path(name))

    def claim(self, name: str, seconds: float) -> bool:
        """Open a window of so many seconds, unless one is open. Of hooks that race for it, one gets True."""
        if self.recent(name, seconds) is not None:
            return False
        with suppress(Busy), lock(self.path(f"{name}.claim"), 0, "another hook is claiming it"):
            if self.recent(name, seconds) is None:  # another may have come and gone since the first look
                self.write(name)
                return True
        return False


def claim_notice(name: str) -> bool:
    """Claim a notice that is shown only once. Of several hooks that race for it, one gets True."""
    try:
        os.close(dirs.open_private(os.path.join(notices_dir(), name), os.O_WRONLY | os.O_EXCL))
    except FileExistsError:
        return False
    return True


def was_told(name: str) -> bool:
    return os.path.exists(os.path.join(notices_dir(), name))


def notices_dir() -> str:
    return os.path.join(dirs.location("data"), "told")
