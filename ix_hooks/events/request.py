"""What a hook is handed: the event, its session and its project."""

import os
import time

from ix_hooks.core.errors import Silence
from ix_hooks.core.log import Log
from ix_hooks.core.platform.paths import native_path, real_path
from ix_hooks.core.project import Project, find_project
from ix_hooks.core.session import Session
from ix_hooks.core.work_trees import has_siblings, work_tree_at
from ix_hooks.events.event import BEFORE_TOOL, SESSION_START, SHELL, Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _carry_on(error: Exception) -> None:
    pass


def _respell_paths(event: Event) -> None:
    """Make a host's paths ones that the system opens. On Windows it may pass on those of Git Bash."""
    event.cwd, event.start_directory = native_path(event.cwd), native_path(event.start_directory)
    event.transcript = native_path(event.transcript)
    event.paths = tuple(map(native_path, event.paths))
    for call in (*event.batch, *(event.inner_calls or ())):
        _respell_paths(call)


class Request:
    """`known_project` is where the session began. `project` is the work tree of it that the event is in."""

    def __init__(self, event: Event, log: Log, force: bool) -> None:
        self.event = event
        self.log = log
        self.force = force
        self.began = time.time()
        self.milliseconds = 0  # how long the hook took to answer
        self.after_crash = _carry_on
        self.kept: dict[str, Any] = {}  # what a feature works out once for the request, by name
        self.session = Session(event.session, event.agent, force)
        _respell_paths(event)
        try:
            event.cwd = os.path.abspath(event.cwd or event.start_directory)
        except OSError:
            raise Silence("the current directory is gone") from None
        if not os.path.isdir(event.cwd):
            raise Silence(f"the directory {event.cwd} does not exist")
        self.known_project = self._find_project()
        self._work_tree: Project | None = None
        # Where the session works, whether or not that is a project.
        self.directory = real_path(event.start_directory or event.cwd)
        if self.known_project:
            self.directory = self.known_project.root
        if not force and (self.known_project or Project(self.directory)).is_disabled():
            raise Silence(f"disabled for {self.directory}", "Run `ix-hooks enable` there")

    @property
    def project(self) -> Project:
        if self._work_tree is None:
            self._work_tree = self.work_trees()[0]
        return self._work_tree

    def move_to(self, work_tree: Project) -> None:
        """Turn to one of the work trees that the event is about."""
        self._work_tree = work_tree

    def work_trees(self) -> list[Project]:
        """List the repository's work trees that the event names or happens in, the named ones first."""
        home = self.home
        if self.event.kind == SESSION_START or not has_siblings(home):
            return [home]
        found = (work_tree_at(home, place) for place in dict.fromkeys(self._places()))
        return list({tree.root: tree for tree in found if tree}.values()) or [home]

    def _places(self) -> list[str]:
        event = self.event
        places = []
        for call in event.calls():
            cwd = call.cwd or event.cwd
            places += [os.path.join(cwd, path) for path in call.paths if path.isprintable()]
            if call.action == SHELL:
                from ix_hooks.events.shell.places import places_in

                has_run = event.kind != BEFORE_TOOL
                places += places_in(call.command, cwd, has_run, call.is_powershell)
        return [*places, event.cwd]

    @property
    def home(self) -> Project:
        if self.known_project:
            return self.known_project
        if project := find_project(self.event.cwd):
            raise Silence(f"the repository at {project.root} holds the home directory, and is never mapped")
        raise Silence(
            f"{self.event.cwd} is not in a git repository", "Run `ix-hooks map` there to map it anyway"
        )

    @property
    def repository(self) -> str:
        from ix_hooks.core.repository import repository_of

        return repository_of(self.known_project, self.directory)

    def _find_project(self) -> Project | None:
        """Find the project that the session started in, which it keeps wherever the model goes."""
        kept = None if self.event.is_in_further_root else self.session.project_root()
        for directory in filter(None, (kept, self.event.start_directory, self.event.cwd)):
            project = find_project(directory)
            if project and not project.is_too_wide():
                return project
        return None

    def answered(self, reply: Reply) -> None:
        """Log a reply, and note how long it took."""
        self.milliseconds = self.log.milliseconds()
        for channel, text in (
            ("additionalContext", reply.context),
            ("systemMessage", reply.message),
            ("deny", reply.deny),
            ("ask", reply.ask),
        ):
            if text:
                self.log.inject(channel, text)
