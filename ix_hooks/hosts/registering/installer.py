"""Sets a host up by writing files in its home, takes them out again, and checks them for `doctor`."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ix_hooks import __version__
from ix_hooks.core.errors import IxError
from ix_hooks.core.findings import FAIL, OK, Finding
from ix_hooks.core.platform import find_program
from ix_hooks.hosts.bridged import BridgedHost
from ix_hooks.hosts.installing import Setup, entry_point, starts
from ix_hooks.hosts.registering import launcher
from ix_hooks.hosts.registering.receipt import Receipt
from ix_hooks.hosts.registering.shared_file import SharedFile
from ix_hooks.hosts.registering.skills import portable_skills


class FileInstaller:
    """A host says which files are wholly ours, and which of the user's gets our entries."""

    caveat = ""  # what `setup` and `doctor` must say of the support for this host

    def __init__(self, host: BridgedHost, name: str) -> None:
        self.host, self.name = host, name
        self.home, self.folder = Path(os.path.abspath(host.home())), Path(os.path.abspath(host.folder()))
        self.program = entry_point("ix-event")
        self.CHECKS = {"host": self.check}

    def own_files(self) -> dict[Path, str]:
        """Return the files that register the hooks, and that hold nothing of the user's."""
        return {}

    def shared_file(self) -> SharedFile | None:
        return None

    def launcher_files(self) -> dict[Path, str]:
        return launcher.files(self.folder, self.program, self.name)

    def skills_folder(self) -> Path:
        """Return the host's own folder. Another host would load them a second time from `~/.agents`."""
        return self.home / "skills"

    def skill_files(self) -> dict[Path, str]:
        folder = self.skills_folder()
        return {folder / name: text for name, text in portable_skills(folder).items()}

    def advice(self) -> Iterator[str]:
        """Say what is left for the user to do, once the files are written."""
        yield from ()

    def problems(self) -> Iterator[Finding]:
        """Find what keeps the host from running a registration that is itself in order."""
        yield from ()

    def install(self, setup: Setup) -> None:
        kept = self.write()
        setup.say(f"Set up {self.host.title} in {self.home}. The hooks start with your next session.")
        if self.caveat:
            setup.say(f"The support for {self.host.title} is {self.caveat}.")
        for line in self.advice():
            setup.say(line)
        if setup.allow_remember or setup.allow_sandbox:
            setup.say(f"--allow-remember and --allow-sandbox change nothing in {self.host.title}.")
        for path in kept:
            setup.say(f"Warning: {path} is your own or was edited, so it is left as it is.")
        if not self.host.puts_command_on_path and not find_program("ix-hooks"):
            setup.say(f"Warning: the skills run `ix-hooks`. Put {self.program.parent} on your PATH.")

    def write(self) -> list[Path]:
        """Write all, and return the skills that are the user's. A first setup that fails leaves nothing.

        A receipt without the entries would silence the hooks that the host borrows from Claude Code.
        """
        if shared := self.shared_file():
            shared.read()  # if it does not parse, nothing at all is written
        receipt, is_first = self._receipt(), not self._has_files()
        try:
            receipt.program, receipt.version = str(self.program), __version__
            kept = self._put_in(receipt)
            receipt.save()
        except BaseException:
            with suppress(OSError, IxError):  # the first error is the one to report
                if is_first:
                    self._take_out(receipt)
                else:
                    receipt.save()
            raise
        return kept

    def _registration(self) -> dict[Path, str]:
        return self.launcher_files() | self.own_files()

    def _has_files(self) -> bool:
        return any(map(os.path.isfile, self._registration()))

    def _receipt(self) -> Receipt:
        receipt = Receipt(self.folder)
        if not receipt.version and self._has_files():
            receipt.recover(self._registration() | self.skill_files(), self.home)
        return receipt

    def _put_in(self, receipt: Receipt) -> list[Path]:
        """Write the files and then the entries. Return the skills that are the user's."""
        kept = receipt.write(self._registration(), self.skill_files())
        if shared := self.shared_file():
            shared.merge(receipt)
        return kept

    def _take_out(self, receipt: Receipt) -> list[Path]:
        """Remove the entries and then the files. Return the skills that were edited."""
        if shared := self.shared_file():
            shared.withdraw(receipt)
        return receipt.undo(self._registration(), self.skill_files())

    def remove(self, setup: Setup) -> None:
        shared = self.shared_file()
        was_set_up = self.host.is_set_up() or self._has_files() or bool(shared and shared.has_entries())
        for path in self._take_out(self._receipt()):
            setup.say(f"Warning: {path} was edited, so it is left as it is.")
        if was_set_up:
            setup.say(f"Removed the hooks and the skills from {self.host.title}.")
        else:
            setup.say(f"ix-hooks was not set up in {self.host.title}.")

    def check(self) -> Iterator[Finding]:
        if not self.host.is_set_up() and not self._has_files():
            return
        if fault := self._fault():
            yield Finding(FAIL, f"in {self.host.title}, {fault}", f"Run: ix-hooks setup {self.name}")
        elif problems := list(self.problems()):
            yield from problems
        elif self.caveat:
            yield Finding(OK, f"ix-hooks {__version__} is set up in {self.host.title} ({self.caveat})")
        else:
            yield Finding(OK, f"ix-hooks {__version__} is set up in {self.host.title}")

    def _fault(self) -> str:
        receipt = Receipt(self.folder)
        if not receipt.version:
            return f"{receipt.path} is missing or damaged"
        if receipt.version != __version__:
            return f"the registration is of version {receipt.version}, and this command {__version__}"
        if not starts(Path(receipt.program)):
            return f"the hooks run {receipt.program}, which does not start"
        for path in self._registration():
            if not receipt.is_as_written(path):
                return f"{path} is missing or was changed"
        shared = self.shared_file()
        if shared and (missing := shared.missing_events()):
            return (
                f"{shared.path} lacks our entries for {', '.join(missing)}, or they are doubled or outdated"
            )
        return ""
