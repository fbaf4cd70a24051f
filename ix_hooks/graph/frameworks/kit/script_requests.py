"""Finds the places where a script may send a request, with the method and the URL that each one shows."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from tree_sitter import Node

from ix_hooks.graph.frameworks.kit.calls import Call, call_at, field, words
from ix_hooks.graph.frameworks.kit.scripts import (
    FUNCTIONS,
    STRINGS,
    Script,
    enclosing,
    last_name,
    unwrapped,
)
from ix_hooks.graph.languages.syntax import children, operator, text

# In the place of a method: the site says nothing of one, or has options that cannot be read.
UNSAID, UNREAD = "?", ""
VERBS = {verb: verb.upper() for verb in words("get post put patch delete head options")} | {"del": "DELETE"}
# Names that say by themselves that a call sends a request.
SENDERS = words("""
    $fetch EventSource ajax axios fetch fetchEventSource getJSON ky ofetch sendBeacon useFetch useLazyFetch
    useSWR useSWRImmutable""")
CLIENT_NAME = re.compile(r"(?i)api|http|axios|fetch|request|ajax|client|agent|backend|^(?:\$|ky|jQuery)$")

_NAMED = re.compile(
    rb"""(?<![\w$])(?=[\w$]++[<(])(\$?(?:
      get|post|put|patch|delete|del|head|options|GET|POST|PUT|PATCH|DELETE|open|goto|visit|inject|ky|axios|ajax
      |EventSource|sendBeacon|getJSON|useSWR\w*|\w*?(?:[fF]etch|[rR]equest|[aA]pi|API|[hH]ttp)\w*
    ))[<(]""",
    re.VERBOSE,
)
_WITH_PATH = re.compile(rb"""(\()\s*(?:["'][A-Z]+["'],\s*)?["'`](?:\$\{[^}\n]*\})?/[\w$]""")
_OPTIONS = re.compile(rb"""[{,]\s*(method|url)\s*[:,]""")
_FORM = re.compile(rb"<([fF]orm)\s")
# A link to a page is left out, or a change to any page would reach every menu.
_LINK = re.compile(rb"""(href|src)(?<!\whref)(?<!\wsrc)=\{?["'`]/api/""")
_VERB_IN_NAME = re.compile(
    r"^(?:\$|api|http|do|use|send|fetch|auth\w*?)?_?(get|post|put|patch|delete|del)(?:json|data|request|api|form)?$"
)
_OF_A_READ = words("""
    baseURL cache credentials dedupe deep default getCachedData headers immediate key lazy mode next onRequest
    onResponse onResponseError params pick query responseType retry searchParams server signal timeout
    transform watch""")
_FIXED_METHODS = {"sendBeacon": "POST", "EventSource": "GET", "goto": "GET", "visit": "GET"}


class Site(NamedTuple):
    node: Node
    call: Call | None  # none for a form, or for options that are handed back
    method: str
    url: Node
    base: Node | None = None  # which the site itself gives


def sites_in(script: Script) -> Iterator[Site]:
    calls = {call.node.id: call for call in script.calls(_NAMED)}
    for arguments in script.find(_WITH_PATH):
        if arguments.type == "arguments" and (call := call_at(arguments.parent)):
            calls[call.node.id] = call
    described = {}
    for name in script.find(_OPTIONS):
        if options := enclosing(name, frozenset(["object"])):
            described[options.id] = options
    for options in described.values():
        around = options.parent
        if around and around.type == "arguments" and (call := call_at(around.parent)):
            calls[call.node.id] = call
        else:
            yield from _described(script, options)
    for call in calls.values():
        yield from _called(script, call)
    for name in script.find(_FORM):
        yield from _submitted(script, name.parent)
    for name in script.find(_LINK):
        if name.parent and name.parent.type == "jsx_attribute":
            yield Site(name, None, "GET", children(name.parent)[-1])


def _called(script: Script, call: Call) -> Iterator[Site]:
    method, args = _method_of(call.name), call.args
    request = call_at(script.held(call.argument(0)))
    if request and request.name == "Request":
        args = [*request.args, *args[1:]]
    if len(args) > 1 and (call.name == "open" or _verb(script, args[0]) or text(args[0]) == "method"):
        method, args = _verb(script, args[0]), args[1:]
    elif not args or call.name == "open":
        return
    options = _options_with_url(script, args[:1] if method else args[:2])
    if options and script.option(options, "handler", "component", "element"):  # a route's own
        return
    url = script.option(options, "url", "path") or args[0]
    others = [options] if options else args[1:]
    base = next(filter(None, (script.option(arg, "baseURL", "prefixUrl") for arg in others)), None)
    methods = [method] if method is not None else _methods_in(script, call.name, others, bool(options))
    urls = _branches(script, url)
    pairs = zip(methods, urls, strict=True) if len(methods) == len(urls) else product(methods, urls)
    for one_method, one_url in pairs:
        yield Site(call.name_node, call, one_method, one_url, base)


def _options_with_url(script: Script, args: list[Node]) -> Node | None:
    if args[0].type in STRINGS:
        return None
    return next((arg for arg in args if script.option(arg, "url", "path")), None)


def _methods_in(script: Script, callee: str, args: list[Node], has_url: bool) -> list[str]:
    if given := _method_option(script, args, callee):
        return [_verb(script, branch) for branch in _branches(script, given)]
    if has_url and callee in SENDERS:
        return [UNSAID]
    return [_unstated(script, args, has_url)]


def _branches(script: Script, node: Node) -> list[Node]:
    """List what an expression may be: both sides of a condition, or the URL in one of SWR's keys."""
    value = script.held(node) or node
    parts = children(value)
    if value.type == "ternary_expression":
        return parts[1:]
    if value.type == "array":
        return parts[:1]
    if value.type in ("arrow_function", "statement_block", "return_statement") and parts:
        return _branches(script, parts[-1])
    if value.type == "binary_expression" and operator(value) == "&&":
        return parts[1:]
    return [node]


def _method_of(name: str) -> str | None:
    """Give the method that a function's name says."""
    if name.startswith("useSWR"):
        return UNREAD if "Mutation" in name else "GET"
    found = _VERB_IN_NAME.match(name.lower())
    return _FIXED_METHODS.get(name) or VERBS.get(found[1] if found else name.lower())


def _verb(script: Script, node: Node) -> str:
    """Read `"post"`, or a constant such as `POST` or `Method.POST`."""
    value = script.held(node)
    if value and value.type == "member_expression":
        return VERBS.get(last_name(value).lower(), UNREAD) if "ethod" in text(value) else UNREAD
    if text(node) in VERBS.values():
        return text(node)
    if value and value.type in STRINGS:
        return VERBS.get(text(value)[1:-1].lower(), UNREAD)
    return UNREAD


def _method_option(script: Script, args: list[Node], callee: str) -> Node | None:
    """Find the method among a call's options, also in those that it spreads or passes through a function."""
    names = ("method", "type") if callee == "ajax" else ("method",)
    for arg in args:
        if arg.type in STRINGS and _verb(script, arg):
            return arg
        if found := script.option(arg, *names):
            return found
        value = unwrapped(arg)
        inner = call_at(value)
        nested = inner.args if inner else _spread_in(value)
        if found := _method_option(script, nested, callee):
            return found
    return None


def _spread_in(options: Node | None) -> list[Node]:
    if not options or options.type != "object":
        return []
    return [children(part)[0] for part in children(options) if part.type == "spread_element"]


def _unstated(script: Script, args: list[Node], has_url: bool) -> str:
    """Tell whether arguments that name no method leave room for one."""
    for arg in args:
        options = script.held(arg)
        if not options or options.type != "object":
            return UNREAD
        if f"{text(arg)}.method" in script.between(options, arg):
            return UNREAD
        labels = {text(field(part, "key") or part) for part in children(options)}
        if not labels <= _OF_A_READ | ({"url", "path"} if has_url else set()):
            return UNREAD
    return UNSAID


def _described(script: Script, options: Node) -> Iterator[Site]:
    """Read options that a function hands back for another to send, as RTK Query's and generated code's do."""
    given, url = script.option(options, "method"), script.option(options, "url")
    function = enclosing(options, FUNCTIONS)
    if not function or not given or not (method := _verb(script, given)):
        return
    around = options.parent
    if url and around and around.type in ("parenthesized_expression", "return_statement"):
        yield Site(url, None, method, url)
    elif around and text(field(around, "name")) == "localVarRequestOptions":  # of openapi-generator
        for statement in children(field(function, "body")):
            for declarator in children(statement)[:1]:
                if text(field(declarator, "name")) == "localVarPath" and (url := field(declarator, "value")):
                    yield Site(url, None, method, url)


def _submitted(script: Script, form: Node | None) -> Iterator[Site]:
    attributes = {}
    for attribute in children(form):
        if attribute.type == "jsx_attribute":
            attributes[text(children(attribute)[0])] = children(attribute)[-1]
    if url := attributes.get("action"):
        method = _verb(script, attributes["method"]) if "method" in attributes else "GET"
        yield Site(url, None, method, url)
