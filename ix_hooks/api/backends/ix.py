"""Ix's answers to a hook. Each question starts a program, so a session asks it once, miss or not.

- A search runs `locate`, then `callers` by id. The name must have one definition, spelt exactly so, in a file
  that Ix does not call stale. There are no bodies or routes. A Glob runs `inventory --kind file`.
- The pre-edit hint runs `impact`, and speaks if Ix rates the file medium or higher and it has 3 or more
  dependents or uses of its members.
- `ix-dependents` runs `hook claude-post-edit`, which needs Ix 0.12.1. Starting files run `context`, which
  needs 0.12.

Ix gives two figures. *Dependents* import the file or refer to it directly. *Uses* add up the callers of its
first 20 members, so a function that calls three of them counts three times. A gate's thresholds apply to the
dependents, or to the callers of the most used member if those are more. Ix does not say who they are, so a
total for several files may count one twice, and is given as "up to".

No hook runs `ix text`, so the Ix plugin's `IX_TEXT_TIMEOUT` has no effect.
"""

import json
import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager

from ix_hooks import hosts
from ix_hooks.api.backends.protocol import Assessment, Backend, Starts, Uses
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.ix.client import Ix, Unavailable, connect
from ix_hooks.core.ix.replies import Record, miss, number, parsed, plain, rows, table, usage_in, word
from ix_hooks.core.ix.targets import is_about, is_import, is_mistaken_for_another, locate
from ix_hooks.core.platform.paths import is_absolute
from ix_hooks.core.text import count
from ix_hooks.events.event import SHELL
from ix_hooks.events.request import Request
from ix_hooks.events.shell.searches import Search
from ix_hooks.graph.query.symbols import RISK_LEVELS, Site, Symbol

_STARTS, _FURTHER = 3, 4
_MAX_CALLERS, _MAX_FILES = 50, 2000
# Ix reads files that the embedded graph does not, so only what is certainly not code is left out.
_NOT_CODE = ".md .rst .txt .log .csv .lock .png .jpg .jpeg .gif .ico .pdf .bin .pyc .class .o"


class IxBackend(Backend):
    knows_dependents = False

    def __init__(self, request: Request, budget: float) -> None:
        self._request = request
        self._ix = connect(request.project, request.log, budget, request.force)
        self.most_names = int(settings.GREP_MAX_NAMES.number())

    def uses_of(self, name: str, search: Search) -> Uses:
        places = {
            path: self._request.project.relative(path, self._request.event.cwd) for path in search.paths
        }
        inside = [path for path, place in places.items() if place is not None]
        if not any(map(_may_be_code, inside)) or not any(map(_may_be_code, search.filters or [""])):
            raise Silence("the search is outside the project's code")
        with self._once(name):
            return _IxUses(self._ix, name, places[inside[0]] or "", is_filtered=bool(search.filters))

    def files_under(self, folder: str) -> list[str]:
        prefix = posixpath.join(folder, "")
        flags = ["--kind", "file"]
        if folder:
            flags += ["--path", prefix]
        with self._once(f"the files under {prefix} matching {self._request.event.pattern}"):
            seconds = settings.INVENTORY_TIMEOUT.number()
            reply = self._ix.ask("inventory", *flags, "--limit", str(_MAX_FILES), seconds=seconds)
        paths = {word(row.get("path")) for row in rows(reply.get("byFile"))}
        if reply.get("truncated") or len(paths) >= _MAX_FILES:
            raise Silence(f"Ix lists more than {_MAX_FILES} files there")
        # Ix's --path matches anywhere in a path.
        return sorted(path for path in paths if path.startswith(prefix) and _exists(self._ix, path))

    def outlines(self, paths: list[str]) -> dict[str, list[str]]:
        return {path: [] for path in paths}

    def assess(self, paths: list[str], once: bool) -> tuple[list[Assessment], int]:
        if not once:
            return self._assess_all(paths)
        with self._once(f"the risk of {' '.join(paths)}"):
            return self._assess_all(paths)

    def _assess_all(self, paths: list[str]) -> tuple[list[Assessment], int]:
        """Ask for each file in turn. One that Ix fails on does not void what it said of the others."""
        files: list[Assessment] = []
        for done, path in enumerate(paths):
            try:
                files.append(self._assess(path))
            except Unavailable:
                if all(file.level == "unknown" for file in files):
                    raise
                files += [Assessment(rest, "unknown", remark="Ix did not answer") for rest in paths[done:]]
                break
        return files, sum(file.dependents for file in files)

    def _assess(self, path: str) -> Assessment:
        unknown = Assessment(path, "unknown", remark="not in the graph")
        if not _may_be_code(path):
            return unknown
        impact = self._ix.ask("impact", target=path, seconds=settings.IMPACT_TIMEOUT.number())
        if miss(impact, path) or is_mistaken_for_another(self._ix, path, settings.LOCATE_TIMEOUT.number()):
            return unknown
        level, usage = word(impact.get("riskLevel")), usage_in(impact)
        members = [row for row in rows(impact.get("topImpactedMembers")) if number(row.get("callerCount"))]
        return Assessment(
            path,
            level if level in dict(RISK_LEVELS) else "unknown",
            usage.distinct(),
            busiest=[(word(row.get("name")), number(row["callerCount"])) for row in members],
            is_much_used=usage.is_worth_telling(),
            figures=str(usage),
        )

    def starts(self, task: str, stamp: str) -> Starts:
        self._request.session.claim(stamp)
        try:
            seconds, feed = settings.ISSUE_START_TIMEOUT.number(), task.encode(errors="replace")
            reply = self._ix.ask("context", "--from-issue", "-", "--lean", seconds=seconds, feed=feed)
        except Unavailable:
            if settings.BACKEND.value() == "auto":  # the embedded graph may be ready for the next prompt
                self._request.session.release(stamp)
            raise
        files: dict[str, list[Symbol]] = {}
        for row in self._present(reply.get("startingPoints"))[:_STARTS]:
            symbols = files.setdefault(row["path"], [])
            if start := number(row.get("lineStart")):
                symbols.append(_symbol(word(row.get("name")), row, start, number(row.get("lineEnd"))))
        if not files or reply.get("confidence") == "low":
            raise Silence("Ix found no confident starting point")
        further = [row["path"] for row in self._present(reply.get("alsoRanked"))[:_FURTHER]]
        return Starts(files, list(files), further)

    def own_edit_report(self, follows_report: bool) -> str:
        """Ask Ix's own hook. It reads Claude Code's payload, so one is made whatever the host."""
        from ix_hooks.events.shell.writes import writes_of

        event, project = self._request.event, self._request.project
        # Ix reports on the whole diff, whoever made it.
        if not follows_report and not any(writes_of(call, event.cwd) for call in event.calls()):
            raise Silence("the call edits no code")
        if event.action == SHELL:
            tool, given = "Bash", {"command": event.command}
        elif event.paths and project.relative(event.paths[0], event.cwd):
            tool = "Write" if event.writes_whole_file else "Edit"
            given = {"file_path": os.path.join(event.cwd, event.paths[0])}
        else:
            raise Silence("the file is outside the project")
        payload = {
            "hook_event_name": "PostToolUse",
            "session_id": event.session,
            "cwd": project.root,
            "tool_name": tool,
            "tool_input": given,
        }
        seconds = settings.DEPENDENTS_TIMEOUT.number()
        reply = table(
            parsed(self._ix.run(["hook", "claude-post-edit"], seconds, json.dumps(payload).encode()))
        )
        # Only the text is passed on: no decision of Ix's reaches the host.
        text = plain(word(table(reply.get("hookSpecificOutput")).get("additionalContext")))
        if not text.strip():
            raise Silence("Ix has nothing to report")
        return text

    def require_answers(self) -> None:
        if failure := self._ix.last_failure():
            raise Silence(failure, "Check that `ix status` works")

    def _present(self, listed: object) -> list[Record]:
        return [row for row in rows(listed) if _exists(self._ix, word(row.get("path")))]

    @contextmanager
    def _once(self, question: str) -> Iterator[None]:
        """Claim a question for the session, and give it back if Ix could not answer."""
        event, stamp = self._request.event, f"asked Ix for {question}"
        # A shell line may reach two copies of the hook, so only another tool's call is replayed.
        call = None if event.action == SHELL else hosts.load(event.host).replayable_call(event)
        if not self._request.session.claim(stamp, call):
            raise Silence(f"Ix was already asked for {question} in this session", "--force asks again")
        try:
            yield
        except Unavailable:
            self._request.session.release(stamp)
            raise


class _IxUses(Uses):
    def __init__(self, ix: Ix, name: str, place: str, is_filtered: bool) -> None:
        found = locate(ix, name, {}, settings.LOCATE_TIMEOUT.number())
        if record := miss(found, name):
            raise Silence(f"Ix has no one definition of {name} ({record['error']})")
        if is_import(found):
            raise Silence(f"Ix knows {name} only as an import")
        target, lines = table(found.get("resolvedTarget")), table(found.get("lineRange"))
        self.symbol = _symbol(name, target, number(lines.get("start")), number(lines.get("end")))
        mode = word(found.get("resolutionMode")) or "exact"
        if mode not in ("exact", "preferred-kind"):
            raise Silence(f"Ix only guessed which {name} is meant ({mode})")
        if found.get("stale") or target.get("stale") or not _exists(ix, self.symbol.path):
            raise Silence(f"the file of {name} has changed since Ix's last map")
        self._place = place
        self._is_exact = mode == "exact" and not is_filtered
        self._snippets: dict[Site, str] = {}
        self.sites, self.total, self.tallies = [], 0, None
        try:
            self._find_callers(ix, target)
        except Unavailable as failure:
            ix.log.note("MISS", str(failure))  # the definition goes out alone

    def _find_callers(self, ix: Ix, target: Record) -> None:
        # By id, since `callers` resolves a name afresh, by preferences of its own, and 0.9 has no --path.
        pinned, seconds = word(target.get("id")) or self.symbol.name, settings.CALLERS_TIMEOUT.number()
        reply = ix.ask("callers", "--limit", str(_MAX_CALLERS), target=pinned, seconds=seconds)
        # Without an edge, Ix falls back to a text search, whose hits are not calls.
        if (
            miss(reply, self.symbol.name)
            or not is_about(reply, target)
            or reply.get("resultSource") == "text"
        ):
            return
        listed, summary = rows(reply.get("results")), table(reply.get("summary"))
        for row in listed:
            given = table(row.get("site"))  # which 0.9 lacks
            path = word(given.get("path")) or word(row.get("path"))
            if _exists(ix, path):
                site = Site(path, number(given.get("line")), "call", word(row.get("name")), True, False)
                self._snippets[site] = word(given.get("snippet")).strip()
        folder = posixpath.dirname(self.symbol.path)
        self.sites = sorted(self._snippets, key=lambda site: posixpath.dirname(site.path) != folder)
        if self.sites:
            self.total = max(number(summary.get("total")), len(listed))
            is_whole = "truncated" in summary or len(listed) < _MAX_CALLERS
            callers = count(self.total, "caller")
            self.tallies = [callers if is_whole else f"At least {callers}"]

    def snippet(self, site: Site) -> str:
        return self._snippets[site]

    def every_site(self, most: int) -> list[Site] | None:
        is_listed = 0 < self.total == len(self.sites) <= most and all(site.line for site in self.sites)
        if self._is_exact and is_listed and self.are_within(self._place, self.sites):
            return self.sites
        return None


def _symbol(name: str, row: Record, start: int, end: int) -> Symbol:
    kind = word(row.get("kind")) or "defined"
    return Symbol(word(row.get("path")), name, name, name, kind, start, start, max(start, end), "", False)


def _may_be_code(path: str) -> bool:
    return posixpath.splitext(path)[1].lower() not in _NOT_CODE.split() and "__pycache__" not in path


def _exists(ix: Ix, path: str) -> bool:
    """Say whether a file is still there. Ix's map may be minutes old."""
    return bool(path) and not is_absolute(path) and os.path.isfile(os.path.join(ix.project.root, path))
