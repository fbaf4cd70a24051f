"""Asks git about the whole work tree once for all the hooks that hear of one call.

They are separate processes in Claude Code, so the first to ask leaves the answer in the session, and the
others wait for it. The answer holds only paths: each hook reads the files for itself.
"""

from __future__ import annotations

import marshal
import time

from ix_hooks.core import context, git
from ix_hooks.core.platform import deadlines, dirs
from ix_hooks.core.platform.locks import try_lock
from ix_hooks.core.session import BASE, unpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request

# Seconds for which an answer serves. The hook of a batch starts when those of its call have ended.
_FRESH_FOR = 10


def ask(request: Request, hook: str, *arguments: str) -> bytes:
    """Run a git command that only reads, unless another hook has since the call ended."""
    argv = git.command(request.project.root, *arguments)
    answers = context.current().git_answers
    if (key := tuple(argv)) not in answers:
        answers[key] = _across_processes(request, hook, argv, arguments[0])
    return answers[key]


def _across_processes(request: Request, hook: str, argv: list[str], subject: str) -> bytes:
    session, root = request.session, request.project.root
    # Of several calls, another may have gone on after this one's hooks looked.
    call, *others = request.event.calls()
    if others or not call.call or session.is_forgetful:
        return git.run(argv)
    name = f"git-{dirs.file_name_for(f'{root} {session.agent_key} {subject}')}"
    try:
        held = try_lock(session.file(f"{name}.lock"), min(git.TIMEOUT, deadlines.seconds_left() / 2))
    except OSError:
        held = None
    if held is None:
        return git.run(argv)
    with held:
        question = (call.call, argv)
        match unpack(session.load(f"{BASE}-{name}")):
            # A hook hears of a call once. If it asks again, the payload was replayed.
            case (_, asked, at, hooks, output) if asked == question and hook not in hooks and _is_fresh(at):
                hooks.append(hook)
            case _:
                output = git.run(argv)
                at, hooks = time.time(), [hook]
        session.save(f"{BASE}-{name}", marshal.dumps((root, question, at, hooks, output)))
    return bytes(output)


def _is_fresh(answered_at: float) -> bool:
    return 0 <= time.time() - answered_at < _FRESH_FOR
