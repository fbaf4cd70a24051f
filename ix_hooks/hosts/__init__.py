"""The agent hosts: what each must provide, and the table of them. A host is one folder and one row."""

from __future__ import annotations

import os

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import find_program
from ix_hooks.events.event import BEFORE_TOOL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ix_hooks.events.event import Event, Reply
    from ix_hooks.events.hook import Trigger
    from ix_hooks.events.payload import Table
    from ix_hooks.events.transcript import TranscriptFiles, Turn
    from ix_hooks.hosts.installing import Installer

# Each host's name, and the folder that defines it as `HOST`.
HOSTS = {
    "claude-code": "claude_code",
    "openclaw": "openclaw",
    "codex": "codex",
    "gemini": "gemini",
    "copilot": "copilot",
    "opencode": "opencode",
    "cursor": "cursor",
}
_INSTRUCTIONS = ("claude.md", "claude.local.md", "agents.md", "gemini.md")


class Host:
    """The protocol. A method that raises NotImplementedError is required; the others have a usual answer.

    Every hook loads its host, so a method imports what it needs when it is called.
    """

    title: str
    program: str  # the command that starts it

    shell_variable = ""  # which is set for the commands that its agent runs
    session_variable = ""  # which gives those commands the session's id
    puts_command_on_path = False  # the agent's shell finds `ix-hooks` even if the host's own PATH lacks it
    uses_login_shell = False  # which may set PATH anew, so that it lacks what the host's own has

    # What it can deliver.
    shows_messages = True  # to the user, without passing through the model
    shows_messages_beside_context = True  # if not, such a message is held for the turn's end
    gives_context_before_tools = True  # if not, what a hook says then is held for the call's result
    keeps_prompt_context = True  # what was put before a prompt stays in the later turns' history
    # Whether an edit is held for its files' dependents together, as by `ix-decide`, and not file by file.
    gates_whole_edits = False
    # Whether the exchanges in an event's `messages` are the agent's own, and not the whole project's.
    keeps_agents_apart = False

    # Setting it up.

    def home(self) -> str:
        """Return the folder of the user's own settings for the host."""
        raise NotImplementedError

    def is_installed(self) -> bool:
        """Say whether it is on this machine: on PATH, or with a home, as an editor may have."""
        return bool(find_program(self.program)) or os.path.isdir(self.home())

    def is_set_up(self) -> bool:
        """Say whether `ix-hooks setup` has registered the hooks with it."""
        raise NotImplementedError

    def installer(self) -> Installer:
        raise NotImplementedError

    def plugin_version(self) -> str:
        """Return the version of the plugin that started this hook, if the host says."""
        return ""

    # Its events, and which hooks run for them.

    def read_event(self, payload: Table, usual_kind: str) -> Event:
        """Turn a payload into an event. One that was typed by hand may not say which event it is."""
        raise NotImplementedError

    def read_settings(self, payload: Table, event: Event) -> dict[str, str]:
        """Return the settings that the host gives with an event, by variable name."""
        return {}

    def observe(self, event: Event) -> None:
        """Record what is needed later of an event, before any hook has it."""

    def occasions(self, event: Event) -> list[Event]:
        """Return the events that one stands for, where all of its hooks are run in one process."""
        return [event]

    def runs(self, trigger: Trigger, event: Event) -> bool:
        """Say whether a trigger that matches an occasion is run on it."""
        return True

    def begin_session(self) -> None:
        """Do what the host needs at the start of a session."""

    # What a reply can do.

    def write_reply(self, event: Event, reply: Reply) -> Table:
        raise NotImplementedError

    def told_by(self, output: Table) -> str:
        """Return the context and the reasons in what `write_reply` wrote, without what only the user sees."""
        raise NotImplementedError

    def can_hold_back(self, event: Event) -> bool:
        """Say whether a tool call that is about to be made, as hooks see it, can still be refused."""
        return True

    def can_ask(self, event: Event) -> bool:
        """Say whether the user can be asked to approve a tool call."""
        return self.can_hold_back(event)

    def replayable_call(self, event: Event) -> str | None:
        """Return the call that gets the same reply if it comes again. A held one would be delivered twice."""
        if self.holds_context(event):
            return None
        return event.call

    def holds_context(self, event: Event) -> bool:
        """Say whether an event's context cannot reach the model, and must wait for a later event."""
        return event.kind == BEFORE_TOOL and not self.gives_context_before_tools

    def takes_held(self, event: Event) -> bool:
        """Say whether the context that was held is delivered with an event."""
        return False

    def reaches_user(self, event: Event) -> bool:
        """Say whether the user is sure to get an event's message. What is said once waits for one that is."""
        return True

    # What the model has already, and need not be told.

    def loads_document(self, directory: str, path: str) -> bool:
        """Say whether the host puts a document before the model by itself, so that it is no news."""
        spelt = path.lower().replace("\\", "/")
        return os.path.basename(spelt) in _INSTRUCTIONS or "/.claude/" in f"/{spelt}"

    def instructions(self, directory: str, agent_type: str) -> list[str]:
        """Return the texts that the host gives an agent in every session, such as CLAUDE.md."""
        return []

    def recent_compaction(self, event: Event) -> float:
        """Return the time of a compaction at the end of the event's transcript, or 0."""
        return 0.0

    def recent_outputs(self, event: Event) -> list[str]:
        """Return the results of the agent's last few tool calls, as far as its context still holds them."""
        return []

    # Where its conversations are learnt from.

    def turns_in(self, event: Event) -> list[Turn]:
        """Return the latest turns of an event's `messages`."""
        return []

    def after_learning(self, event: Event, turns: list[Turn]) -> None:
        """Discard what `observe` recorded of turns that have been learnt."""

    def transcript_files(self) -> TranscriptFiles | None:
        """Return the module that reads the host's transcripts, if it keeps them as files."""
        return None

    def stored_sessions(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, list[Turn]]]:
        """Give the directory and the turns of each past session, if the host keeps them in a database."""
        return iter(())


def load(name: str) -> Host:
    if name not in HOSTS:
        raise IxError(f"{name} is not a host", f"Give one of {', '.join(HOSTS)}")
    host: Host = __import__(f"{__name__}.{HOSTS[name]}", fromlist=["HOST"]).HOST  # importlib loads too slowly
    return host


def is_agents_shell() -> bool:
    """Say whether this command was started inside a host, where it may be the model's and not the user's."""
    return any(os.environ.get(host.shell_variable) for host in load_all())


def agents_session() -> str:
    """Return the session whose agent runs this command, if its host says."""
    sessions = (os.environ.get(host.session_variable, "") for host in load_all())
    return next(filter(None, sessions), "")


def load_all() -> list[Host]:
    return [load(name) for name in HOSTS]
