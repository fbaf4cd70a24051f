"""Weighs whether an agent's latest calls made a change to a file, and which part of it.

- Edit, Write and a patch changed what they replaced.
- `sed -i`, a redirect, `mv`, `rm` and `git checkout FILE` changed the files that they name. Where the command
  spells out its change, only those lines count.
- A script or an unknown program changed the files that changed while it ran, unless its code or the host
  shows which it wrote.
- Tests, builds, formatters, `git stash`, `git reset --hard` and a subagent's return changed nothing. So a
  script's edits are missed in a line that also has one of those git commands.

The author is unknown after an MCP tool, a command left in the background, a `sed` that does not account for
the change in its file, or a script that ran while another agent was active.

A call's duration, and the text that a Write replaced, come from `ix-ingest`. Without them, the user's edits
since the agent's previous call may count as a script's, or as those of a Write that replaces the file.
"""

import os
import re
from collections.abc import Iterable
from functools import cache, cached_property

from ix_hooks.core import settings
from ix_hooks.core.platform.paths import is_link
from ix_hooks.core.work_trees import work_tree_at
from ix_hooks.events.event import EDIT, SHELL, Event
from ix_hooks.events.request import Request
from ix_hooks.events.shell.writes import LIKELY, NAMED, POSSIBLE, UNLIKELY, Write, writes_of
from ix_hooks.features.edits.call_facts import CallFacts, facts_of
from ix_hooks.features.edits.edit_record import EditRecord, OtherAgents
from ix_hooks.graph.verify import rewinding
from ix_hooks.graph.verify.base import Base

# Seconds between the end of a call and the start of a hook, on a busy machine.
_HOOK_DELAY = 1
# A file's time comes from a clock that is behind by up to so many seconds.
_CLOCK_TICK = 0.02


class Verdict:
    """This agent changed a file, which just before that held `original`."""

    def __init__(self, original: bytes | None, was_named: bool, is_doubtful: bool = False) -> None:
        self.original, self.was_named, self.is_doubtful = original, was_named, is_doubtful


class Lead:
    """A write of one call, in the work tree at hand. `pattern` matches the paths that it can reach."""

    def __init__(self, call: Event, write: Write, place: str) -> None:
        self.call, self.write, self.place = call, write, place
        self.strength = write.strength
        self.is_timed = write.strength < NAMED

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        if self.write.whole_tree or not self.place:
            return re.compile(".*")
        place = re.escape(self.place).replace(r"\*\*/", ".*").replace(r"\?", ".")
        return re.compile(re.sub(r"(?:\\\*)+", ".*", place) + "(?:/.*)?")

    def reaches(self, path: str, now: bytes | None) -> bool:
        if self.write.only_removes and now is not None:
            return False
        return bool(self.pattern.fullmatch(path))


class Evidence:
    """What the calls name, when they ran, and what other agents have claimed."""

    def __init__(self, request: Request, record: EditRecord, since: float, base: Base) -> None:
        self._request, self._record, self._since = request, record, since
        self._facts = cache(self._read_facts)
        self._may_wait = True
        self._leads = [lead for call in request.event.calls() for lead in self._leads_of(call)]
        self._widen_if_made_up(base)
        for running in record.running:
            self._leads += self._background_leads(*running)
        self.named = {lead.place for lead in self._leads if lead.strength == NAMED}
        self.may_reach_more = any(lead.strength < NAMED or "*" in lead.place for lead in self._leads)

    def names_all(self) -> bool:
        """Tell whether the calls name every file that they can be blamed for, so that git need not.

        Code that they bring in without blame must be seen at once too. Otherwise the next command to name
        its file would be blamed for it, or could break it unnoticed.
        """
        if self.may_reach_more or any(map(_may_bring_code, self._request.event.calls())):
            return False
        # What a command has removed or moved may have been a folder.
        places = [lead.write.place for lead in self._leads if lead.call.action != EDIT]
        return all(os.path.isfile(place) and not is_link(place) for place in places)

    def cwd_of(self, call: Event) -> str:
        return call.cwd or self._request.event.cwd

    def _leads_of(self, call: Event) -> list[Lead]:
        tree, leads = self._request.project, []
        for write in writes_of(call, self.cwd_of(call)):
            holder = work_tree_at(tree, write.place) if write.place.isprintable() else None
            if holder and holder.root == tree.root:
                leads.append(Lead(call, write, tree.relative(write.place) or ""))
            elif holder is None and write.whole_tree:  # a script that ran elsewhere can still reach in
                leads.append(Lead(call, write, ""))
                leads[-1].strength = min(write.strength, POSSIBLE)
        return leads

    def _background_leads(self, command: str, cwd: str, is_powershell: bool = False) -> list[Lead]:
        call = Event(action=SHELL, command=command, is_powershell=is_powershell, cwd=cwd, in_background=True)
        leads = self._leads_of(call)
        for lead in leads:
            lead.strength, lead.is_timed = min(lead.strength, POSSIBLE), True
        return leads

    def _widen_if_made_up(self, base: Base) -> None:
        """Let an edit of a file that never was stand for any edit. No host would report one."""
        event, root = self._request.event, self._request.project.root
        if len(event.calls()) != 1 or not self._leads:
            return
        call = event.calls()[0]
        if call.failed or call.may_have_been_refused or not (call.action == EDIT or "sed" in call.command):
            return
        for lead in self._leads:
            if lead.strength < NAMED or lead.write.only_removes:
                return
            if os.path.lexists(os.path.join(root, lead.place)):
                return
            if lead.place in self._record.files or lead.place in base.candidates:
                return
        self._leads = [Lead(call, Write(root, LIKELY, whole_tree=True), "")]
        self._leads[0].is_timed = False

    @cached_property
    def others(self) -> OtherAgents:
        return OtherAgents(self._request, self._record.looked_at)

    def _read_facts(self, call: Event) -> CallFacts:
        may_wait = self._may_wait and (call.action == SHELL or call.writes_whole_file)
        if may_wait:
            self._may_wait = False  # by the end of one wait, all have come
        return facts_of(self._request, call, may_wait)

    def verdict(self, path: str, seen: bytes | None, now: bytes | None) -> Verdict | None:
        """Decide whether this agent had a part in a file's change from `seen` to `now`."""
        leads = [lead for lead in self._leads if lead.reaches(path, now) and self._fits_in_time(lead, path)]
        if not leads:
            return None
        known = self._after_others(path, seen, now, leads)
        original = self._before_edit_tools(path, seen, now, leads)
        if original is not None:
            leads = [lead for lead in leads if lead.call.action != EDIT]
        if known != now:
            spelt = self._before_commands(known, now if original is None else original, leads)
            if original is None and spelt == rewinding.unix(now or b"") and path in self.named:
                # The command names the file, yet accounts for none of its change.
                return Verdict(known, was_named=False, is_doubtful=True)
            if spelt is not None:
                original, leads = spelt, [lead for lead in leads if not lead.write.text]
        if original is None and not self._since:
            # With no prompt seen, a claim may be from long ago, and the file restored since.
            known = rewinding.surviving(seen, known, now)
        if original is None and known == now:
            return None
        if original is None:
            return self._guess(path, known, leads)
        if leads and known not in (original, now) and (rest := self._guess(path, known, leads)):
            return Verdict(known, was_named=True, is_doubtful=not rest.was_named)
        if original in (now, rewinding.unix(now or b"")):
            return None
        return Verdict(original, was_named=True)

    def late_verdict(self, path: str, seen: bytes | None, now: bytes | None) -> Verdict | None:
        """Decide for a change that was seen before its call was reported, as with parallel calls."""
        leads = [lead for lead in self._leads if lead.strength == NAMED and lead.reaches(path, now)]
        if not leads:
            return None
        original = self._before_edit_tools(path, seen, now, leads)
        if original is None:
            original = self._before_commands(seen, now, leads)
        if original is None:
            return None
        return Verdict(original, was_named=True)

    def _fits_in_time(self, lead: Lead, path: str) -> bool:
        """Say whether a file that a call does not name was changed while that call ran."""
        if not lead.is_timed:
            return True
        changed_at = self._changed_at(path)
        if changed_at < self._since:
            return False
        if not settings.BASH_EDIT_CLASSIFIER.is_on():
            return True
        facts = self._facts(lead.call)
        listed = {self._request.project.relative(file) for file in facts.changed_files} - {None}
        if listed:
            return path in listed
        if facts.started:
            return changed_at >= facts.started - _HOOK_DELAY
        return lead.strength > UNLIKELY

    def _changed_at(self, path: str) -> float:
        """Return the latest that a file can have changed. For a deleted one, its folder stands in."""
        place = os.path.join(self._request.project.root, path)
        while not os.path.lexists(place) and place != os.path.dirname(place):
            place = os.path.dirname(place)
        changed_at = os.lstat(place).st_mtime
        return changed_at + (_CLOCK_TICK if changed_at % 1 else 2)

    def _after_others(
        self, path: str, seen: bytes | None, now: bytes | None, leads: list[Lead]
    ) -> bytes | None:
        """Return the file as another agent's change left it, or else as it was last seen."""
        claim = self.others.claim_on(path)
        if claim is None:
            return seen
        if claim.claimed == now and not claim.was_named:
            # That agent guessed. It may have taken a change of this one's, if their calls ran at once.
            for lead in leads:
                if lead.strength == NAMED or 0 < self._facts(lead.call).started < self._changed_at(path):
                    return seen
        return claim.claimed

    def _before_edit_tools(
        self, path: str, seen: bytes | None, now: bytes | None, leads: list[Lead]
    ) -> bytes | None:
        """Return the file before the edit tools changed it, if their input or the host says how it was."""
        calls = list(dict.fromkeys(lead.call for lead in leads if lead.call.action == EDIT))
        if not calls or now is None or any(lead.write.whole_tree and lead.call in calls for lead in leads):
            return None
        edits = self._replacements(path, calls)
        if edits and all(call.replacements for call in calls):
            original = rewinding.before_replacements(seen or b"", now, edits)
            if seen is None and original == now:
                return None
            return original
        if seen is None or (overwritten := self._facts(calls[0]).overwritten) is None:
            return None
        if _encoded(overwritten) == rewinding.unix(seen):
            return seen
        return _encoded(overwritten)

    def _replacements(self, path: str, calls: Iterable[Event]) -> list[tuple[bytes, bytes, bool]]:
        return [
            (_encoded(each.old), _encoded(each.new), each.everywhere)
            for call in calls
            for each in call.replacements
            if self._request.project.relative(each.path, self.cwd_of(call)) == path
        ]

    def undone(self, path: str, now: bytes) -> bytes | None:
        """Guess what a file held before the calls' replacements."""
        edits = self._replacements(path, dict.fromkeys(lead.call for lead in self._leads))
        return rewinding.undone(now, edits) if edits else None

    def _before_commands(self, seen: bytes | None, now: bytes | None, leads: list[Lead]) -> bytes | None:
        writes = [lead.write for lead in leads if lead.write.text]
        if not writes or seen is None or now is None:
            return None
        text = _encoded(" ".join(write.text for write in writes))
        return rewinding.before_command(seen, now, text, all(write.is_literal for write in writes))

    def _guess(self, path: str, known: bytes | None, leads: list[Lead]) -> Verdict | None:
        """Decide for calls that reach a file, and do not show what they did to it."""
        if self._changed_at(path) < self._since:
            leads = [lead for lead in leads if not lead.write.text]  # such a program dates what it writes
        if any(lead.strength == NAMED for lead in leads):
            return Verdict(known, was_named=True)
        if not leads:
            return None
        is_likely = any(lead.strength == LIKELY and not lead.write.is_literal for lead in leads)
        is_doubtful = not is_likely or self.others.are_active or self._may_hold_older_work()
        return Verdict(known, was_named=False, is_doubtful=is_doubtful)

    def _may_hold_older_work(self) -> bool:
        """Say whether this is the agent's first look at a work tree that is older than its call."""
        if self._record.looked_at or not self._since:
            return False
        marker = os.path.join(self._request.project.root, ".git")
        return os.path.isdir(marker) or os.stat(marker).st_mtime < self._since


def _may_bring_code(call: Event) -> bool:
    if call.action != SHELL:
        return False
    from ix_hooks.events.shell.checking import may_bring_code

    return may_bring_code(call.command, call.is_powershell)


def _encoded(text: str) -> bytes:
    return rewinding.unix(text.encode(errors="replace"))
