"""What a hook may read of memory."""

from __future__ import annotations

import os

from ix_hooks.core import settings
from ix_hooks.core.config import setting_values
from ix_hooks.core.errors import Silence
from ix_hooks.core.platform import dirs
from ix_hooks.core.privacy.faults import describe_faults
from ix_hooks.memory.scopes import Access

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request

_KEPT = "access"


def access_of(request: Request) -> Access:
    if _KEPT not in request.kept:
        event = request.event
        request.kept[_KEPT] = Access(
            request.known_project, request.directory, event.agent_name, event.default_scope
        )
    access: Access = request.kept[_KEPT]
    return access


def require_recalling_agent(request: Request) -> None:
    if fault := describe_faults():
        raise Silence(fault)
    if not setting_values.admits(settings.RECALL_AGENTS, request.event.agent_name):
        raise Silence(f"the agent {request.event.agent_name} is not in {settings.RECALL_AGENTS.name}")


def require_store(request: Request) -> None:
    require_recalling_agent(request)
    if not os.path.exists(os.path.join(dirs.location("data"), "memory.db")):
        raise Silence("nothing is stored yet", "`ix-hooks remember TEXT` stores a fact")


def scan_documents(request: Request, is_behind: bool = False) -> None:
    from ix_hooks.memory.background import request_scan

    if started := request_scan(access_of(request), is_behind):
        request.log.note("AUTOMAP", started)
