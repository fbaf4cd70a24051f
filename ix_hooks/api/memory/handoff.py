"""A session's record, for `ix-hooks memory handoff`."""

from ix_hooks.api.answers import Answer
from ix_hooks.api.memory.gone import Checker
from ix_hooks.core.errors import NotFound
from ix_hooks.core.json_lines import iso_time
from ix_hooks.core.privacy.faults import require_sound_settings
from ix_hooks.core.text import printable
from ix_hooks.memory.handoff.cues import Intent
from ix_hooks.memory.handoff.history import History, own_scopes
from ix_hooks.memory.handoff.place import place_at
from ix_hooks.memory.handoff.text import Text
from ix_hooks.memory.scopes import Access

_GO_ON = "continue"


def handoff(access: Access, session: str = "") -> Answer:
    """Give a session's record, or else the one that "continue" would draw here. Without one, all is null."""
    require_sound_settings()
    if session:
        history = History(access.scopes)
        record = history.record(printable(session))
        if record is None:
            remedy = "`ix-hooks memory list --source exchange --format json` gives each exchange's session"
            raise NotFound(f"no exchange of the session {printable(session)} is in view", remedy)
        task = record.latest_task()
    else:
        history = History(own_scopes(access))
        found = history.taken_up(_GO_ON, Intent(_GO_ON), place_at(access.directory))
        if found is None:
            return Answer({"session": None, "time": None, "branch": None, "text": ""})
        task = found
    whole = Text(task, history.since(task)).as_item()
    text = Checker(access).marked(whole, whole.text)
    about = {"session": task.record.session, "time": iso_time(task.time), "branch": task.place.branch or None}
    return Answer({**about, "text": text})
