"""Requests that JavaScript makes: with `fetch`, a library, a generated client, or a wrapper of its own.

A site says what it calls and with which URL. What that is, and which base it adds, is found at link time: a
*client* is what `axios.create` and its like return, and a *wrapper* is a function that sends the URL that it
is given. A call of anything else counts, as likely, only if its names are those of a client.

It knows ofetch and `useFetch`, axios, ky, jQuery, `XMLHttpRequest`, `EventSource`, `sendBeacon`, SWR,
Angular's `HttpClient`, supertest, Playwright and Cypress, and in JSX forms and links to `/api/`. Generated
clients and wrappers give likely edges.

Not resolved: a URL in a prop or in state, a base that an interceptor adds, a server's request whose base is
unknown, tRPC, GraphQL and Connect.

Tried on fastapi/full-stack-fastapi-template, Athou/commafeed, and the applications that the modules for
JavaScript's routes name.
"""

import re
from typing import Any, NamedTuple

from tree_sitter import Node

from ix_hooks.graph.facts import EVIDENCE, Expr, Facts
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, field, words
from ix_hooks.graph.frameworks.kit.script_requests import (
    CLIENT_NAME,
    SENDERS,
    UNREAD,
    UNSAID,
    VERBS,
    Site,
    sites_in,
)
from ix_hooks.graph.frameworks.kit.scripts import FUNCTIONS, GIVEN_URL, Script, last_name, unwrapped, written
from ix_hooks.graph.frameworks.kit.texts import UNKNOWN, Text, entry_of, spell
from ix_hooks.graph.frameworks.routing import requests
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.syntax import line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Foreign, Function, Value, likely, options

# These and a definition's key, in its file's table, list a client's base, and what a wrapper does.
_CLIENT, _WRAPPER = "client @", "wrapper @"
_AXIOS_BASE = "base of axios"

_MAKES_CLIENT = re.compile(rb"\b(create|extend|create\w*Client|createFetch)[<(]")
_SETS_BASE = re.compile(rb"\.defaults\.baseURL\s*(=)[^=]")
_ANGULAR = re.compile(rb"@angular/common/http")
_BASE_OPTIONS = ("baseURL", "baseUrl", "prefixUrl")
_LIBRARIES = words("""
    $fetch axios cross-fetch isomorphic-fetch isomorphic-unfetch jquery ky ky-universal node-fetch ofetch
    redaxios superagent supertest swr undici""")
_GLOBALS = ("", "$", "jQuery", "window", "globalThis", "navigator")
_SENDER_NAME = re.compile(r"(?!prefetch|(?:Next)?Request$).*(?i:fetch|fetcher|api|request|http)|inject")
_MOCK = re.compile(r"(?i)mock|^nock$|^msw|^miragejs|intercept|^(?:route|stub|expect\w*|match)$")
_NO_CLIENT = re.compile(r"(?i)cache|redis|query_?client|params|headers|map$|store$|storage|cookie")
_SERVER_PATH = re.compile(r"(?:^|/)(?:server|backend|pages/api)/|[.+]server\.\w+$|/route\.\w+$")
# A client's folder that is named after what it talks to.
_CLIENT_OF_SERVER = re.compile(
    r"(?:^|/)(?:frontend|client|web|ui|resources|assets)/(?:.*/)?(?:backend|(?:api|services)/server)/"
)
_SERVER_IMPORT = re.compile(
    rb"""(?:from |require\()["'](?:node:|@nestjs/|(?:express|fastify|koa|fs|https?|crypto)["'])"""
)
# How a server names the base of its own project's API.
_OWN_BASE = re.compile(r"(?i:backend|origin)|\b(?:\w*PUBLIC_|VITE_)?(?:API|APP|SITE)_(?:BASE_)?URL\b")
_PLACEHOLDER = re.compile(r"\{\w+\}")
_ONLY_MOUNT_POINTS = re.compile(r"(?:\{\}|api|rest|v\d+|[/.])*")
_MAX_WRAPPERS = 5

# How far a site's own names show that it sends a request. A page is asked for by its whole path.
_PROVEN, _PLAUSIBLE, _UNPROVEN, _PAGE = "proven", "plausible", "unproven", "page"


class _Sender(NamedTuple):
    """What a site calls."""

    callee: Expr
    client: Expr
    base: Text | None  # if the site's own file tells it
    standing: str
    # Whether an unknown base is taken for the project's. On a server it is mostly a third party's.
    trusts_base: bool


class _Request(NamedTuple):
    method: str
    url: str
    is_proven: bool


class Fetch(WebFramework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        script = Script(path, facts)
        _add_clients(script)
        is_server = _runs_on_server(path, source)
        routes = {definition.line for definition in facts.definitions if definition.kind == "route"}
        for site in sites_in(script):
            if line(site.node) not in routes and not (site.call and _is_no_request(script, site.call)):
                for url in script.texts(site.url):
                    self._add_site(script, site, url, is_server)

    def _add_site(self, script: Script, site: Site, url: Text, is_server: bool) -> None:
        owner = script.owner(site.node)
        if site.call and site.call.name in SENDERS and script.is_parameter(site.url):
            url = (GIVEN_URL,)
        if not any(url):
            return
        sender = _sender(script, site, not is_server or bool(_OWN_BASE.search(text(script.held(site.url)))))
        if GIVEN_URL in url:
            at = url.index(GIVEN_URL)
            wrapper = ("list", site.method, url[:at], url[at + 1 :], tuple(sender))
            if owner and script.facts.names.setdefault(_WRAPPER + owner, wrapper) != wrapper:
                _merge_wrapper(script.facts, owner, site.method)
            if _ONLY_MOUNT_POINTS.fullmatch(written(url[:at])):
                return
            url = tuple(None if part == GIVEN_URL else part for part in url)
        is_written = any(isinstance(part, str) for part in url)
        if "/" in written(url) or sender.standing != _UNPROVEN or (is_written and site.method != UNSAID):
            self.add_request(script.facts, line(site.node), owner, site.method, url, *sender)

    def op_request(self, resolver: Resolver, path: str, method: str, url: Text, *detail: Any) -> Value:
        sender = _Sender(*detail)
        request = _sent(resolver, path, sender, _Request(method, spell(resolver, path, url), True), 0)
        if not request:
            return NULL
        method = "GET" if request.method == UNSAID else request.method
        found = requests.handlers_at(resolver, path, method, (_PLACEHOLDER.sub(UNKNOWN, request.url),))
        if not all(options(found)):
            return NULL if sender.standing == _PAGE else found
        return found if request.is_proven and method else likely(found)


def _runs_on_server(path: str, source: bytes) -> bool:
    if layout.is_test(path):
        return False
    return bool(_SERVER_PATH.search(_CLIENT_OF_SERVER.sub("/", path)) or _SERVER_IMPORT.search(source))


def _merge_wrapper(facts: Facts, owner: str, method: str) -> None:
    """Leave open the method of a function that sends its URL in several ways."""
    _, known, *rest = facts.names[_WRAPPER + owner] or ()
    if known != method:
        facts.names[_WRAPPER + owner] = ("list", UNREAD, *rest)


def _add_clients(script: Script) -> None:
    names = script.facts.names
    for call in script.calls(_MAKES_CLIENT):
        base = _base_of(script, call)
        if base is not None and (owner := script.owner(call.node)):
            names[_CLIENT + owner] = ("list", *base)
    for assignment in script.find(_SETS_BASE):
        client, base = (
            text(field(assignment, "left")).partition(".")[0],
            script.text(field(assignment, "right")),
        )
        if client.lower() == "axios":
            script.facts.testify(_AXIOS_BASE, *base)
        else:
            names[_CLIENT + client] = ("list", *base)


def _base_of(script: Script, call: Call | None) -> Text | None:
    """Give the base of the client that a call makes, or None if it makes none."""
    if call is None:
        return None
    maker = call.receiver if call.name in ("create", "extend", "agent") else field(call.node, "function")
    library = maker and (script.package_of(maker) or text(maker))
    if library == "supertest":
        return ()
    if not _MAKES_CLIENT.match(f"{call.name}(".encode()):
        return None
    if base := script.option(call.argument(0), *_BASE_OPTIONS):
        return script.text(base)
    return (None,) if library in _LIBRARIES else None


def _is_no_request(script: Script, call: Call) -> bool:
    """Tell a mock, a handler that is being registered, or a look-up in a container."""
    root = _root_of(call)
    if _MOCK.search(call.name) or _MOCK.search(text(root)) or _MOCK.search(script.package_of(root)):
        return True
    if call.name not in VERBS:
        return False
    made = call_at(script.held(call.receiver))
    if made and (made.name in ("Map", "Set") or _MOCK.search(text(_root_of(made)))):
        return True
    takes_function = any(arg.type in FUNCTIONS for arg in call.args)
    return bool(_NO_CLIENT.search(last_name(call.receiver))) or (
        takes_function and text(root) not in ("$", "jQuery")
    )


def _root_of(call: Call) -> Node:
    """Find the first name of a chain of members and calls."""
    node = call.node
    while inner := unwrapped(field(node, "function", "constructor", "object")):
        node = inner
    return node


def _sender(script: Script, site: Site, trusts_base: bool) -> _Sender:
    call = site.call
    if call is None:
        is_form = bool(site.url.parent and site.url.parent.type == "jsx_attribute")
        return _Sender(None, None, () if is_form else None, _PROVEN if is_form else _PLAUSIBLE, trusts_base)
    callee = field(call.node, "function", "constructor")
    client = unwrapped(call.receiver or callee)
    made = call_at(script.held(client))
    base = script.text(site.base) if site.base else _base_of(script, made)
    standing = _standing(script, call)
    if base is not None and (call.name in VERBS or call.name == "request" or not call.receiver):
        standing = _PROVEN
    elif call.name == "fetch" and base is None and script.is_parameter(call.receiver or call.name_node):
        base = ()  # as SvelteKit passes one to `load`
    if made and client == made.node:  # as in `getClient().get(...)`
        client = field(made.node, "function")
    return _Sender(script.expr(callee), script.expr(client), base, standing, trusts_base)


def _standing(script: Script, call: Call) -> str:
    receiver = last_name(call.receiver)
    is_local = not call.receiver and _is_local(script, call.name_node)
    if call.name in ("goto", "visit"):
        return _PAGE if re.search(r"(?i)page|^cy$", receiver) else _UNPROVEN
    if call.name == "open":
        made = call_at(script.held(call.receiver))
        return _PROVEN if made and made.name == "XMLHttpRequest" else _PLAUSIBLE
    if call.name in SENDERS and receiver in _GLOBALS:
        return _PLAUSIBLE if is_local else _PROVEN
    if (receiver, call.name) == ("cy", "request"):
        return _PROVEN
    if call.name.lower().lstrip("$") not in VERBS:
        return _PLAUSIBLE if _SENDER_NAME.fullmatch(call.name) else _UNPROVEN
    is_angular = receiver.lower().lstrip("_") in ("http", "httpclient") and any(script.find(_ANGULAR))
    if is_angular or receiver in ("$", "jQuery"):
        return _PROVEN
    if is_local and written(script.text(call.argument(0))).startswith("/"):  # `const { get } = useApi()`
        return _PLAUSIBLE
    is_write = receiver and call.name.lower() in ("post", "put", "patch")
    return _PLAUSIBLE if is_write or CLIENT_NAME.search(receiver) else _UNPROVEN


def _is_local(script: Script, name: Node) -> bool:
    return bool(script.declaration(name)) and not script.package_of(name)


def _sent(resolver: Resolver, path: str, sender: _Sender, request: _Request, depth: int) -> _Request | None:
    """Work out what leaves the program when a sender is given a request, if anything does."""
    if depth < _MAX_WRAPPERS and (wrapper := entry_of(resolver, path, sender.callee, _WRAPPER)):
        method, before, after, inner = resolver.listed(*wrapper)
        home = wrapper[0]
        url = spell(resolver, home, before) + request.url + spell(resolver, home, after)
        passed = _Request(_method_through(request.method, method), url, False)
        if found := _sent(resolver, home, _Sender(*inner), passed, depth + 1):
            return found
        if _Sender(*inner).standing != _UNPROVEN:
            return None
    base, is_proven = _base(resolver, path, sender)
    if base is None:
        return None
    url = request.url
    if base and "://" not in url:
        url = f"{base.rstrip('/')}/{url.lstrip('/')}"
    if not sender.trusts_base and re.match(rf"(?:\w+://)?{UNKNOWN}", url):
        return None
    return _Request(request.method, url, request.is_proven and is_proven)


def _method_through(given: str, own: str) -> str:
    """Say which method a wrapper uses, from what its caller says and what it says itself."""
    if given not in (UNSAID, UNREAD):
        return given
    if own == UNREAD:
        return given
    return own


def _base(resolver: Resolver, path: str, sender: _Sender) -> tuple[str | None, bool]:
    """Find what goes before a sender's URLs, which is None if it is no client, and whether that is proven."""
    if sender.base is not None:
        return spell(resolver, path, sender.base), sender.standing == _PROVEN
    if client := entry_of(resolver, path, sender.client, _CLIENT):
        return spell(resolver, client[0], resolver.listed(*client)), True
    value = resolver.denote(path, sender.client)
    library = value.name.partition(".")[0] if isinstance(value, Foreign) else ""
    if library == "axios":
        return _base_of_axios(resolver), True
    if sender.standing in (_PROVEN, _PAGE) and not isinstance(value, Function):
        return "", True
    if library in _LIBRARIES:
        return "", False
    if sender.standing == _UNPROVEN:
        return None, False
    return UNKNOWN, False


def _base_of_axios(resolver: Resolver) -> str:
    bases = {
        spell(resolver, path, base)
        for path in resolver.lookups.providers(EVIDENCE + _AXIOS_BASE)
        for base in resolver.listed(path, EVIDENCE + _AXIOS_BASE)
    }
    if len(bases) > 1:
        return UNKNOWN
    return "".join(bases)
