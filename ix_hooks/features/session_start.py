"""What is done and said when a session or a subagent starts."""

import os
import sys
import time

from ix_hooks import hosts
from ix_hooks.api.backends import backend_for
from ix_hooks.api.maps import may_use_ix, request_maps
from ix_hooks.core import activity, settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.platform import entry_point_file, find_program
from ix_hooks.core.platform.paths import forward_slashes
from ix_hooks.core.session import BEGUN, prune_sessions
from ix_hooks.core.text import shell_line
from ix_hooks.events.event import Reply
from ix_hooks.events.request import Request

INTRODUCTION = "[ix] This project has a code graph. "
EXPLORE = "Start with `ix-hooks explore QUERY` (names, a trace or a question): source, callers, tests. Also "
LOCATE = "Commands: `ix-hooks locate NAME`, "
COMMANDS = "`ix-hooks callers NAME` (real call sites), `ix-hooks impact FILE|NAME` (what a change affects)."
ROUTES = " URLs: `ix-hooks routes`."
# What a login shell usually has on its PATH. That of an activated environment is lost.
_LOGIN_PATH = ("~/.local/bin", "/usr/local/bin", "/usr/bin", "/opt/homebrew/bin")


def prepare(request: Request) -> None:
    if request.event.context_was_reset:
        request.session.forget_told()
    if request.event.was_compacted:
        request.session.note_compaction(time.time())
    host = hosts.load(request.event.host)
    if host.reaches_user(request.event):  # if not, the first prompt stands for the start again
        request.session.save(BEGUN, b"")
    host.begin_session()
    prune_sessions()
    activity.prune()


def start_index(request: Request) -> None:
    request.session.keep_project(request.project.root)
    request_maps(request)
    if may_use_ix():
        from ix_hooks.features.ix_briefing import prefetch_briefing

        prefetch_briefing(request)


def graph_commands(request: Request) -> Reply:
    backend = backend_for(request, ix_budget=0, will_build=settings.AUTO_INDEX.is_on())
    backend.require_answers()
    if not request.session.claim("commands"):
        raise Silence("the agent already knows the commands")
    if not backend.explores():
        commands = LOCATE + COMMANDS
    elif backend.knows_routes():
        commands = EXPLORE + COMMANDS + ROUTES
    else:
        commands = EXPLORE + COMMANDS
    return Reply(context=INTRODUCTION + commands + _whereabouts(request))


def _whereabouts(request: Request) -> str:
    """Say where `ix-hooks` is, if the agent's shell would not find it."""
    host = hosts.load(request.event.host)
    if host.puts_command_on_path:
        return ""
    found = find_program("ix-hooks")
    if not found:
        command = os.path.join(os.path.dirname(os.path.realpath(sys.argv[0])), entry_point_file("ix-hooks"))
        return f" `ix-hooks` is not on PATH: run it as {shell_line(forward_slashes(command))}"
    if host.uses_login_shell and os.path.dirname(found) not in map(os.path.expanduser, _LOGIN_PATH):
        return f" If the shell does not find `ix-hooks`, run it as {shell_line(forward_slashes(found))}"
    return ""
