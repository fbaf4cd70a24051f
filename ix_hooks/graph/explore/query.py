"""Decides what kind of question a text is, and which definitions answer it."""

import os
import re
from collections.abc import Callable

from ix_hooks.core.platform.paths import forward_slashes
from ix_hooks.core.redact import redact
from ix_hooks.core.text import operand, shell_line, shorten
from ix_hooks.graph import languages
from ix_hooks.graph.explore import traces, words
from ix_hooks.graph.explore.plan import Focus, Plan, encloses
from ix_hooks.graph.query import names
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.outgoing import Outgoing
from ix_hooks.graph.query.symbols import CONTAINERS, Symbol
from ix_hooks.graph.ranking.paths import is_aside
from ix_hooks.graph.ranking.task import is_specific
from ix_hooks.graph.ranking.terms import STOP_WORDS

Lookup = Callable[[str], list[Symbol]]

# How many definitions of one name are shown. An everyday word with more is taken as a word.
MAX_NAMESAKES = 3
MAX_TESTS, MAX_DELEGATES = 2, 2
# The most lines of a handler that only passes a request on, and the most files that use what it passes it to.
THIN_HANDLER, UTILITY = 20, 6
_REQUEST = re.compile(r"(?i)(?<!\S)(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY) +)?((?:https?:/)?/\S*)")
# The end of a range, as an answer's own headings have it, or a compiler's column.
_AFTER_A_LINE = re.compile(r"(\.\w+:\d+)[-:]\d+\b")
# What a question puts around the names that it is about.
_ASKING = """
    between call called callee callees caller callers calls chain class code connect connected defined
    definition endpoint end explain file find flow function get gets handle handled handler handles happen
    happens implementation implemented lead leads method path reach reached reaches relate related request
    route serve served serves show source test tested tests through use used uses work works"""
_FILLERS = STOP_WORDS | frozenset(_ASKING.split())


def plan_for(graph: EmbeddedGraph, text: str, lookup: Lookup) -> Plan:
    """`lookup` finds what a TARGET means, as it does for the other commands."""
    frames = traces.frames_in(graph, text)
    if frames and traces.is_only_a_trace(text):
        return traces.plan_for(frames, text)
    if frames or not words.is_short(text):
        plan = Plan("words", words=text)
        words.add_matches(graph, plan, text, frames)
        return plan
    plan = _short_plan(graph, text, lookup)
    if re.search(r"(?i)(?<!\S)test(s|ed)?\b(?![./_])", text):
        _add_tests(graph, plan)
    return plan


def _short_plan(graph: EmbeddedGraph, text: str, lookup: Lookup) -> Plan:
    plan = Plan("names")
    text = _AFTER_A_LINE.sub(r"\1", text)
    if found := _likeliest_first(graph, lookup(text)):  # a path may hold spaces, and a name may be a filler
        _add_named(plan, text, found)
        return plan
    if note := _other_path(graph, text):
        return Plan("path", notes=[note])
    rest = _add_routes(graph, plan, text, lookup)
    tokens = [token for token in dict.fromkeys(map(_bare, rest.split())) if token]
    telling = [token for token in tokens if token.lower() not in _FILLERS]
    code = [token for token in telling if _is_code(token) or f"`{token}`" in text or f"{token}(" in text]
    plain = [token for token in telling if token not in code]
    # Everyday words are names in a bare list of them, and in a sentence only if they have a capital.
    places = [symbol for token in telling for symbol in lookup(token)[:1] if symbol.kind in CONTAINERS]
    named = {token: found for token in plain if (found := _as_name(graph, token, lookup, places))}
    if len(named) < len(plain) or (len(telling) < len(tokens) and len(plain) > 2):
        opening = tokens[:1] if len(telling) < len(tokens) else []  # which has a capital anyway
        named = {word: found for word, found in named.items() if word[0].isupper() and word not in opening}
    # Files come first, since they say which of a name's definitions is meant.
    for token in sorted(telling, key=lambda token: not languages.source_language(token)):
        if token in named:
            _add_named(plan, token, named[token])
        elif token in code:
            _add_code(graph, plan, token, lookup)
    unread = [token for token in plain if token not in named]
    if len(tokens) == 1 and unread and not words.is_known(graph, unread[0]):
        _add_code(graph, plan, unread.pop(), lookup)
    # A missing name may still stand in the code as a key or a message, which a missing file does not.
    is_file = len(tokens) == 1 and languages.source_language(tokens[0].partition(":")[0])
    if is_file or (plan.foci and not unread):
        return plan
    if plan.foci:
        plan.words = " ".join(unread)
    else:
        plan.kind, plan.words = "words", text
        plan.is_weak = bool(plan.notes)
    words.add_matches(graph, plan, text, [])
    return plan


def _other_path(graph: EmbeddedGraph, text: str) -> str:
    """Name the command for a folder, or for a file that is no source. A bare word is still a question."""
    is_path = "/" in forward_slashes(text) or "." in text
    path = graph.project.relative(text, graph.project.root) if is_path else None
    if not path:
        return ""
    if graph.covers(path):
        return (
            f"{path} is a folder. `{shell_line('ix-hooks', 'overview', *operand(path))}` shows what it holds."
        )
    if os.path.isfile(os.path.join(graph.project.root, path)):
        return f"{path} is not indexed as source, so open it with another tool."
    return ""


def _likeliest_first(graph: EmbeddedGraph, found: list[Symbol]) -> list[Symbol]:
    """Order a name's definitions by their use. Generated code, tests and examples come last."""

    def order(symbol: Symbol) -> tuple[int, int]:
        return _remoteness(symbol), -names.user_files(graph, symbol.path, symbol.key)

    return sorted(found, key=order)


def _remoteness(symbol: Symbol) -> int:
    return 2 * (symbol.is_generated or symbol.is_test) + is_aside(symbol.path)


def _bare(token: str) -> str:
    """Take the punctuation of a sentence, and the parentheses of a call, off a word."""
    token = re.sub(r"(?<=\w)(\([^()]*\)|['\u2019]s)(?=\W*$)", "", token)
    token = token.lstrip("`'\"(<").rstrip("`'\".,;:?!)>")
    return token if re.search(r"\w", token) else ""


def _echoed(text: str, limit: int) -> str:
    """Repeat a part of the query. It is masked first: a token that is cut short is no longer recognised."""
    return shorten(redact(text), limit)


def _is_code(token: str) -> bool:
    is_joined = re.search(r"\w(?:\.|::|#|:)\w\w|^_|\w:\d", token)
    return bool(is_joined or is_specific(token) or languages.source_language(token))


def _as_name(graph: EmbeddedGraph, word: str, lookup: Lookup, places: list[Symbol]) -> list[Symbol]:
    """Take an everyday word for a name if it has few definitions, or one inside any of some `places`."""
    found = lookup(word)
    if inside := [symbol for symbol in found if any(encloses(place, symbol) for place in places)]:
        return inside
    found = [s for s in _likeliest_first(graph, found) if not _remoteness(s) and s.role != "local"]
    found = [s for s in found if s.kind not in ("field", "variable") and not languages.is_declarative(s.path)]
    return found if len(found) <= MAX_NAMESAKES else []


def _add_named(plan: Plan, token: str, found: list[Symbol]) -> None:
    found = _within_named(plan, found) or found
    shown = [symbol for symbol in found if _remoteness(symbol) == _remoteness(found[0])][:MAX_NAMESAKES]
    if len(found) > 1:
        plan.notes.append(f"{_echoed(token, 80)} has {len(found)} definitions.")
    line = re.search(r"\.\w+:(\d{1,9})$", token, re.ASCII)
    for symbol in shown:
        marks = {int(line[1])} - {symbol.line, symbol.start} if line else set()
        plan.add(Focus(symbol, "name", 1 if symbol is shown[0] else 0.5, marks, has_namesakes=len(found) > 1))
    plan.others += [symbol for symbol in found if symbol not in shown]


def _within_named(plan: Plan, found: list[Symbol]) -> list[Symbol]:
    """Keep the definitions inside what is named already. A file that only says where they are gives way."""
    inside = [symbol for symbol in found if any(encloses(focus.symbol, symbol) for focus in plan.foci)]
    files = {(symbol.path, "") for symbol in inside}
    plan.foci = [focus for focus in plan.foci if focus.place not in files]
    return inside


def _add_code(graph: EmbeddedGraph, plan: Plan, token: str, lookup: Lookup) -> None:
    """Add what is written as a name. If nothing has that name, say so, and add the nearest that there is."""
    if found := _likeliest_first(graph, lookup(token)):
        _add_named(plan, token, found)
        return
    missing = f"No definition or source file is called {_echoed(token, 80)}"
    for near in _near(graph, token):
        if found := _likeliest_first(graph, lookup(near)):
            plan.notes.append(f"{missing}; the nearest is {near}.")
            plan.is_weak = True
            _add_named(plan, near, found)
            return
    plan.notes.append(f"{missing}.")


def _near(graph: EmbeddedGraph, token: str) -> list[str]:
    """List the names or paths of which a token may be a misspelling, or else a part."""
    if "/" in token or languages.source_language(token):
        depth = token.count("/") + 1
        endings = {"/".join(path.split("/")[-depth:]) for path in graph.files_under("")}
        return names.nearest_texts(token, sorted(endings), cutoff=88)
    close = names.nearest_texts(token, names.close_names(graph, token), cutoff=84)
    return close or [row["qualifiedName"] for row in names.search(graph, token, 1)["results"]]


def _add_routes(graph: EmbeddedGraph, plan: Plan, text: str, lookup: Lookup) -> str:
    """Add the handlers of the URLs in a text, and return the rest of it."""
    for match in _REQUEST.finditer(text):
        method, url = (match[1] or "").upper(), match[2].rstrip("`'\".,;?!")
        is_file = not method and url.startswith("/") and (lookup(url) or languages.is_program(url))
        if not is_file:
            _add_route(graph, plan, method, url)
            text = text.replace(match[0], " ", 1)
    return text


def _add_route(graph: EmbeddedGraph, plan: Plan, method: str, url: str) -> None:
    from ix_hooks.graph.query.routes import all_routes
    from ix_hooks.graph.query.routes_matching import matching, serving, serving_below_a_prefix

    request = f"{method} {url}".strip()
    known = all_routes(graph)
    known = [route for route in known if not route.declaration.is_test] or known
    routes = serving(known, request)
    if not routes:
        routes = serving(known, url) or serving_below_a_prefix(known, request)
        routes = routes or matching(known, request) or matching(known, url)
        remedy = "these are the nearest" if routes else "`ix-hooks routes` lists those that are known"
        plan.notes.append(f"No known route serves {_echoed(request, 120)}; {remedy}.")
        plan.is_weak = True
    by_handler: dict[Symbol, list[str]] = {}
    for route in routes:
        by_handler.setdefault(route.handler, []).append(route.title)
    for handler in list(by_handler)[:MAX_NAMESAKES]:
        route = next(route for route in routes if route.handler is handler)
        titles = ", ".join(list(dict.fromkeys(by_handler[handler]))[:MAX_NAMESAKES])
        place = f"{route.declaration.path}:{route.declaration.line}"
        name = route.handler_name or "its declaration"
        plan.notes.append(f"{titles} is handled by {name} (route declared at {place}).")
        plan.add(Focus(handler, "route"))
        plan.kind = "route"
    plan.others += list(by_handler)[MAX_NAMESAKES:]
    if len(by_handler) == 1:
        _add_delegates(graph, plan, routes[0].handler)


def _add_delegates(graph: EmbeddedGraph, plan: Plan, handler: Symbol) -> None:
    """Add what a thin handler calls, since the work that a request asks for is done there."""
    if handler.kind in CONTAINERS or handler.end - handler.start > THIN_HANDLER:
        return
    calls = [use for use in Outgoing(graph).uses(handler, guesses=False) if use.relation == "call"]
    called = [symbol for use in calls if (symbol := graph.symbol(use.path, use.key))]
    for symbol in dict.fromkeys(symbol for symbol in called if symbol.kind in ("function", "method")):
        is_utility = names.user_files(graph, symbol.path, symbol.key) > UTILITY
        if not is_utility and sum(focus.reason == "path" for focus in plan.foci) < MAX_DELEGATES:
            plan.add(Focus(symbol, "path", 0.3))


def _add_tests(graph: EmbeddedGraph, plan: Plan) -> None:
    """Add the nearest tests of the first subject, for a question that asks for them."""
    from ix_hooks.graph.query.reach import tests_reaching

    subjects = [focus.symbol for focus in plan.foci[:1] if not focus.symbol.is_test]
    for reached in tests_reaching(graph, subjects, MAX_TESTS, proven=True, effort=200):
        if symbol := traces.around(graph, reached.test.path, reached.test.line):
            plan.add(Focus(symbol, "test", 0.6, {reached.test.line} if not symbol.key else set()))
