"""Two parts of the start of a session: the request to store facts, and news for the user."""

import os

from ix_hooks import __version__, hosts
from ix_hooks.core import settings
from ix_hooks.core.config import setting_values
from ix_hooks.core.platform import dirs
from ix_hooks.core.privacy.faults import find_faults
from ix_hooks.core.repository import SUCCESSOR
from ix_hooks.core.stamps import claim_notice
from ix_hooks.core.text import shell_line
from ix_hooks.events.event import Reply
from ix_hooks.events.request import Request

NUDGE = (
    "[ix] If you learn a lasting fact, preference or decision that the repository does not show, store it: "
    "`ix-hooks remember 'ONE SENTENCE' --category fact|preference|decision|goal|bug`."
)


def is_asked_to_capture(agent: str) -> bool:
    if not settings.AUTO_CAPTURE.is_on() or find_faults():
        return False
    return setting_values.admits(settings.CAPTURE_AGENTS, agent)


def capture_nudge(request: Request) -> Reply | None:
    is_wanted = request.known_project and is_asked_to_capture(request.event.agent_name)
    if is_wanted and request.session.claim("capture"):
        return Reply(context=NUDGE)
    return None


def notices(request: Request) -> Reply | None:
    """Tell the user what is stored, and of anything amiss. Each notice is shown once, ever."""
    data = dirs.location("data")
    news = []
    if settings.KEEP_EXCHANGES.is_on() and not find_faults() and _is_untold(request, "exchanges"):
        days = settings.EXCHANGE_DAYS.number()
        period = f"{days:g} days" if days else "ever"
        news.append(
            f"[ix] ix-hooks keeps your prompts, the agent's replies and findings, and each turn's to-dos, "
            f"changed file names and test result for {period}, "
            f"with credentials masked, in {os.path.join(data, 'memory.db')}, to recall them in this project. "
            "Text in <private> tags is left out. To stop it: ix-hooks config keep_exchanges off"
        )
    names = os.listdir(data) if os.path.isdir(data) else []
    for name in sorted(names):
        if ".db.damaged-" in name and not name.endswith(("-wal", "-shm")) and _is_untold(request, name):
            news.append(
                f"[ix] A damaged database was set aside as {os.path.join(data, name)}. See ix-hooks doctor"
            )
    path, is_successor, _ = request.repository.partition(SUCCESSOR)
    if request.known_project and is_successor and _is_untold(request, dirs.file_name_for(request.repository)):
        news.append(
            f"[ix] Another repository stood at {path} before, and its memory is not recalled in this one. "
            f"If they are the same project, run: {shell_line('ix-hooks', 'relink', path)}"
        )
    theirs = hosts.load(request.event.host).plugin_version()
    if theirs not in ("", __version__) and _is_untold(request, f"{theirs}-{__version__}"):
        news.append(
            f"[ix] The ix-hooks plugin is version {theirs}, and its commands are {__version__}. "
            "Upgrade the older, then run: ix-hooks setup claude-code"
        )
    return Reply(message="\n".join(news)) if news else None


def _is_untold(request: Request, name: str) -> bool:
    return request.force or claim_notice(name)
