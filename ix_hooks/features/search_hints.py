"""The answer to a search: a name's definition and a few uses, a definition's body, or a URL's handler.

A name gets three of its sites, nearest to the definition first and tests last. One with several definitions
is answered if only one lies in the folder being searched. Phrases, regular expressions and searches of files
that are not indexed get silence.

A search is denied only if the whole answer fits in 20 rows and no file has changed since the last map, which
takes as long to check as a `git status`. It is never denied if it asks for a definition or for context lines,
ignores case, or is repeated after a denial.
"""

from ix_hooks import hosts
from ix_hooks.api.backends import IX_BUDGET, backend_for
from ix_hooks.api.backends.protocol import Backend, Uses
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import count, printable, shell_line
from ix_hooks.events.event import Reply
from ix_hooks.events.request import Request
from ix_hooks.events.shell.definitions import Wanted, definitions_in
from ix_hooks.events.shell.searches import Search, names_in, url_in
from ix_hooks.features.citing import cite, incomplete, span
from ix_hooks.graph.query.symbols import Site, Symbol

SHOWN = 3
MAX_ROUTES = 4
MAX_DENIED = 20
MAX_LOOKUPS = 12
_CLOSING = "That is every resolved use. For comments, strings or other files, repeat the search."


def answer_search(request: Request, search: Search) -> Reply:
    """Answer a search tool."""
    backend, pattern = backend_for(request), request.event.pattern
    call = hosts.load(request.event.host).replayable_call(request.event)
    replies, settled = _bodies(request, backend, [search], call)
    replies += _routes(request, backend, [search], call)
    if replies:
        return Reply.of_all(replies)
    names = names_in(pattern)
    if settled or len(names) != 1 or "|" in pattern:
        raise Silence("no name has an answer")
    return _answer_name(request, backend, names[0], search)


def _answer_name(request: Request, backend: Backend, name: str, search: Search) -> Reply:
    """With IX_BLOCK_ON_HIGH_CONFIDENCE, a complete answer takes the search's place."""
    event, host = request.event, hosts.load(request.event.host)
    uses = backend.uses_of(name, search)
    is_plain = event.pattern == uses.symbol.name and not event.wants_more_than_lines
    may_deny = is_plain and settings.BLOCK_ON_HIGH_CONFIDENCE.is_on()
    may_deny = may_deny and host.can_hold_back(event)
    sites = uses.every_site(MAX_DENIED) if may_deny else None
    if sites is None:
        _claim(request, uses, host.replayable_call(event))
        return Reply(context=_hint(uses), note=_note(uses))
    if not request.session.claim(f"denied {name}", event.call):
        raise Silence(f"a search for {name} was denied once, so this one runs")
    rows = [_row(uses, site) for site in sites]
    return Reply(deny="\n".join([_heading(uses), *rows, _CLOSING]), note=_note(uses))


def answer_shell_line(request: Request, searches: list[Search]) -> Reply:
    backend = backend_for(request, min(settings.GREP_BUDGET.number() / 1000, IX_BUDGET))
    replies, settled = _bodies(request, backend, searches, call=None)
    named = [(name, each) for each in searches for pattern in each.patterns for name in names_in(pattern)]
    wanted = [(name, search) for name, search in named if name.rpartition(".")[2] not in settled]
    replies += _uses(request, backend, wanted, settings.GREP_MAX_NAMES.number() - len(replies))
    replies += _routes(request, backend, searches, call=None)
    if not replies:
        raise Silence("no name has an answer")
    return Reply.of_all(replies)


def _bodies(
    request: Request, backend: Backend, searches: list[Search], call: str | None
) -> tuple[list[Reply], set[str]]:
    """Answer the searches for a definition. Also return the names found, which need no other answer."""
    wanted: list[tuple[Wanted, Search]] = []
    for search in (each for each in searches if each.reads_files_as_they_are):
        wanted += [(each, search) for pattern in search.patterns for each in definitions_in(pattern)]
    replies: list[Reply] = []
    settled: set[str] = set()
    bodies = None
    for each, search in wanted[:MAX_LOOKUPS]:
        if len(replies) >= settings.GREP_MAX_NAMES.number():
            break
        try:
            found = backend.definitions_of(each, search)
            settled.add(each.name)

            from ix_hooks.features.search_bodies import Bodies

            bodies = bodies or Bodies(request, call)
            replies.append(
                bodies.answer(found, search, request.session.is_claimed(stamp_of(found.symbols[0])))
            )
        except Silence as reason:
            request.log.note("MISS", str(reason))
    return replies, settled


def _routes(request: Request, backend: Backend, searches: list[Search], call: str | None) -> list[Reply]:
    replies = []
    urls = [(url, each) for each in searches for pattern in each.patterns if (url := url_in(pattern))]
    for url, search in urls[:SHOWN]:
        try:
            routes = backend.routes_at(url, search)
        except Silence as reason:
            request.log.note("MISS", str(reason))
            continue
        if request.session.claim(f"route {routes[0][0]}", call):
            rows = [_route_row(title, handler) for title, handler in routes[:MAX_ROUTES]]
            if len(routes) > MAX_ROUTES:
                rows.append(f"{len(routes) - MAX_ROUTES} more: {shell_line('ix-hooks', 'routes', url)}")
            replies.append(Reply(context=f"[ix] {'; '.join(rows)}", note=f"located {routes[0][0]}"))
    return replies


def _route_row(title: str, handler: Symbol) -> str:
    what = "declared" if handler.kind == "route" else f"handled by {handler.qualified}"
    return printable(f"{title} is {what} at {span(handler)}")


def _uses(request: Request, backend: Backend, wanted: list[tuple[str, Search]], most: float) -> list[Reply]:
    answers: dict[str, Uses] = {}
    names = list(dict(wanted))[: backend.most_names]
    for name, search in wanted[:MAX_LOOKUPS]:
        if name not in names or len(answers) >= most:
            continue
        try:
            uses = backend.uses_of(name, search)
            if stamp_of(uses.symbol) not in answers:
                _claim(request, uses, call=None)
                answers[stamp_of(uses.symbol)] = uses
        except Silence as reason:
            request.log.note("MISS", str(reason))
    return [Reply(context=_hint(uses), note=_note(uses)) for uses in answers.values()]


def stamp_of(symbol: Symbol) -> str:
    """Return the stamp of a hint about this definition."""
    return f"name {symbol.path} {symbol.key}"


def _claim(request: Request, uses: Uses, call: str | None) -> None:
    if not request.session.claim(stamp_of(uses.symbol), call):
        raise Silence(f"{uses.symbol.name} was already answered in this session", "--force answers again")


def _note(uses: Uses) -> str:
    if uses.total != len(uses.sites) or uses.tallies is None:
        return f"located {uses.symbol.qualified}"
    calls = sum(site.relation in ("call", "decorator") for site in uses.sites)
    return f"located {uses.symbol.qualified} ({count(calls, 'call site')})"


def _hint(uses: Uses) -> str:
    text = _heading(uses)
    if uses.sites:
        text += ": " + "; ".join(_row(uses, site) for site in uses.sites[:SHOWN])
    if uses.total > SHOWN:
        text += f"; {uses.total - SHOWN} more: {shell_line(*uses.command())}"
    if uses.unseen:
        text += f". {incomplete(uses.unseen, uses.mentions)}"
    return text


def _heading(uses: Uses) -> str:
    symbol = uses.symbol
    text = f"[ix] {symbol.qualified}: {symbol.kind} at {span(symbol)}"
    if uses.namesakes:
        text += f" ({count(uses.namesakes, 'namesake')} elsewhere)"
    if uses.tallies is not None:
        text += ". " + (", ".join(uses.tallies) or "No resolved call sites")
    return printable(text)


def _row(uses: Uses, site: Site) -> str:
    row = cite(site, uses.snippet(site))
    marks = [site.relation] if site.relation != "call" else []
    if site.likely:
        marks.append("likely")
    return f"{row} ({', '.join(marks)})" if marks else row
