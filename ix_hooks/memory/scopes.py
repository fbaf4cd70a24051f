"""Who may see and write which scopes."""

import os

from ix_hooks.core import settings
from ix_hooks.core.config import setting_values
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.project import Project, find_project
from ix_hooks.core.repository import record_repository, repository_of
from ix_hooks.core.text import printable

GLOBAL = "global"
# The scopes of document folders. Nothing else is stored in them.
DOCUMENTS = "documents:"
OF_AGENT = "#agent:"
_THIS_PROJECT = "project"


def project_scope(directory: str) -> str:
    return f"project:{printable(directory)}"


def is_of_a_directory(scope: str) -> bool:
    return scope.startswith("project:") and os.path.isabs(scope.removeprefix("project:"))


class Access:
    """An agent's view from one directory. Without an agent it is the user's, who may name any scope."""

    def __init__(self, project: Project | None, directory: str, agent: str = "", default: str = "") -> None:
        self.project, self.agent = project, agent
        self.directory = project.root if project else real_path(directory)
        self.repository = repository_of(project, self.directory)
        self.own = project_scope(self.repository)
        fallback = _THIS_PROJECT if project else GLOBAL
        self.default = self._resolve(settings.DEFAULT_SCOPE.value() or default or fallback)
        self.scopes = list(dict.fromkeys(self._granted()))
        # Where agents may share a project, each one's exchanges are its own, and stay with that project too.
        self.conversations = f"{self.own}{OF_AGENT}{printable(agent) or 'main'}"
        self.scopes.append(self.conversations)

    def place(self) -> Project:
        """Return the project or, outside any, the directory as if it were one."""
        return self.project or Project(self.directory)

    def readable(self, scope: str | None = None) -> list[str]:
        """Return the one scope that is asked for, or all that are in view."""
        return [self._allowed(scope)] if scope else self.scopes

    def writable(self, scope: str | None = None) -> str:
        if not scope and self.default not in self.scopes:
            return self.scopes[0]
        return self._allowed(scope or self.default)

    def _granted(self) -> list[str]:
        if not self.agent:
            return [GLOBAL, self.own, self.default]
        configured = setting_values.table(settings.AGENT_ACCESS).get(self.agent)
        if configured is None:
            return [GLOBAL, self.own, self.default, f"agent:{self.agent}"]
        return [self._resolve(scope) for scope in configured]

    def _allowed(self, given: str) -> str:
        scope = self._resolve(given)
        if self.agent and scope not in self.scopes:
            granted = ", ".join(self.scopes) or "none"
            raise IxError(f"the agent {self.agent} may not use the scope {scope}", f"It has: {granted}")
        return scope

    def _resolve(self, given: str) -> str:
        scope = checked(given)
        return self.own if scope == _THIS_PROJECT else scope


def access_at(directory: str, agent: str = "") -> Access:
    """Open the view from a directory, and record its repository, which a hook cannot afford to do."""
    project = find_project(directory)
    if project and project.is_too_wide():
        project = None
    if project:
        record_repository(project)
    return Access(project, directory, agent)


def checked(given: str) -> str:
    kind, colon, name = given.strip().partition(":")
    if not kind or (colon and not name) or not given.isprintable() or f"{kind.lower()}:" == DOCUMENTS:
        raise IxError(f"`{given}` is not a scope", "Give global, project, agent:NAME or custom:NAME")
    return f"{kind.lower()}{colon}{name}"
