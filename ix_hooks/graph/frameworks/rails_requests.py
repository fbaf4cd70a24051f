"""What reaches a Rails route: path helpers, links, forms, redirects, and the requests of tests.

A helper takes the method of the link, form, redirect or test around it. The edge is likely for a record or an
`action:` as a URL, and for a helper without a method whose path has several handlers.

Not resolved: `url_for`, and an engine's helpers from outside it.
"""

import posixpath
import re

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, Expr, Facts
from ix_hooks.graph.frameworks.kit import rails
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, words
from ix_hooks.graph.frameworks.kit.inflection import plural, underscored
from ix_hooks.graph.frameworks.kit.ruby import (
    STRINGS,
    RubyReading,
    calls_around,
    items,
    options_of,
    pairs,
    word,
)
from ix_hooks.graph.frameworks.routing import patterns, records
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.frameworks.routing.endpoints import filed_under, rules_of
from ix_hooks.graph.frameworks.routing.records import Endpoint
from ix_hooks.graph.frameworks.routing.requests import definitions_in
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.common.names import nearest
from ix_hooks.graph.languages.ruby.flows import objects_in
from ix_hooks.graph.languages.ruby.kinship import class_of
from ix_hooks.graph.languages.ruby.rules import RubyRules
from ix_hooks.graph.languages.syntax import line, text
from ix_hooks.graph.link.values import NULL, Function, FunctionType, Value, either, likely, options

_HELPER = re.compile(rb"(?<![\w@:$])([a-z]\w*_(?:path|url))\b(?![?!:])")
_REQUEST = re.compile(
    rb"(?<![\w.:])(get|post|put|patch|delete|head|visit|redirect_to|link_to|button_to"
    rb"|form_with|form_for|form_tag|simple_form_for)[ (]"
)
_HAS_HELPERS = re.compile(r"(?:^|[.:])(?:\w*helpers|main_app|routes|view_context|h|Routes|Urls?)$")
_VERBS = words("delete get head patch post put")
_FORMS = words("form_for form_tag form_with simple_form_for")
_LINKS = words("""
    link_to link_to_if link_to_unless link_to_unless_current redirect_to visit
    redirect_back_or_to""")
# They name a route, but nothing reaches it.
_ASSERTIONS = re.compile(r"assert|refute|have_|redirect_to$|eq$|include$|match$")
_BODIES = words("block_body body_statement do else program then")
_HOLDS_URL = words("binary conditional interpolation parenthesized_statements string")
_METHOD_KEYS = ("method", "turbo_method", "turbo-method", "data-turbo-method", "data-method")
# Stands for the POST of a new record, which goes to its collection.
_CREATE = "create"
# The methods that a site may use, in the order in which they are tried. It has none if nothing shows them.
Methods = tuple[str, ...]


class RailsRequests(WebFramework):
    FAMILY = "rails"

    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(rails.USE_OF_RAILS.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading, is_test = RubyReading(path, facts), layout.is_test(path)
        # A model's `avatar_url` is more likely its column.
        has_helpers = "app/models/" not in path or bool(re.search(rb"include .*url_helpers", source))
        for call in reading.sends(_HELPER):
            if _HAS_HELPERS.search(text(call.receiver)) or (not call.receiver and has_helpers):
                self._helper(reading, call, is_test)
        for call in reading.calls(_REQUEST):
            is_sent = call.name in _VERBS or call.name == "visit"
            if is_sent == is_test:
                self._request(reading, call)

    def _helper(self, reading: RubyReading, call: Call, is_test: bool) -> None:
        if reading.path.endswith(".erb") and not call.receiver and _is_statement(call.node):
            return  # `erb_links` knows in which element it is printed
        user = _user_of(call.node)
        if user and is_test and _ASSERTIONS.match(user.name):
            return
        methods = _methods(user) if user else ()
        route = call.name.rpartition("_")[0]
        expr = (self.name, "helper", reading.expr(call.name_node), route, *methods)
        reading.facts.refer(call.name, CALL, expr, line(call.name_node), reading.owner(call.node))

    def _request(self, reading: RubyReading, call: Call) -> None:
        facts, owner, methods = reading.facts, reading.owner(call.node), _methods(call)
        target = _target(call)
        if (target is None or target.type == "hash") and call.name not in _VERBS:
            self._named_action(reading, call, pairs(target) or options_of(call))
            return
        if target is None or not methods:
            return
        if call.name in _VERBS and re.fullmatch(r"\w+", word(target)):
            if controller := _tested_controller(reading, call):
                action = (self.name, "action", controller, word(target))
                facts.refer(word(target), CALL, action, line(target), owner)
            return
        url = reading.text(target)
        if target.type in STRINGS or isinstance(next(iter(url), None), str):
            if url[:1] and str(url[0]).startswith(("/", "http")):
                self.add_request(facts, line(target), owner, methods[0], url)
        elif call.name not in _VERBS and not _HELPER.search(target.text or b""):
            parts = tuple(word(item) or reading.value(item) for item in items(target))
            is_form = call.name in _FORMS and not _written_method(call)
            expr = (self.name, "record", parts, *(_methods_of_form(reading.path) if is_form else methods))
            facts.refer(call.name, CALL, expr, line(call.name_node), owner)

    def _named_action(self, reading: RubyReading, call: Call, given: dict[str, Node]) -> None:
        """Read a URL such as `action: "index"`. It is relative to the request in hand, and so only likely."""
        if not (action := word(given.get("action"))):
            return
        cls = reading.class_around(call.node)
        controller = f"{posixpath.dirname(rails.view_name(reading.path))}_controller"
        if "controller" in given:
            controller = f"{word(given['controller']).strip('/')}_controller"
        elif cls:
            controller = reading.full_name(cls)
        expr = (self.name, "likely", (self.name, "action", controller, action))
        reading.facts.refer(action, CALL, expr, line(given["action"]), reading.owner(call.node))

    def op_likely(self, rules: RubyRules, path: str, expr: Expr) -> Value:
        return likely(rules.denote(path, expr))

    def op_helper(self, rules: RubyRules, path: str, own: Expr, name: str, *methods: str) -> Value:
        """Find the handler that `name_path` leads to, unless the project has a method of that name."""
        named = self._named(rules, path, name)
        if not named:
            return NULL
        if any(isinstance(one, Function | FunctionType) for one in options(rules.denote(path, own))):
            return NULL
        # The helper gives only a path, at which other routes may take other methods.
        beside = filed_under(rules, records.BY_SEGMENT + patterns.last_literal(str(named[0].route.url[0])))
        beside = [each for each in beside if each.url == named[0].url]
        for method in methods:
            for endpoints in (named, beside):
                if found := [each for each in endpoints if each.action.method in (method, records.ANY)]:
                    return _handler(found[0])
        if methods:
            return NULL
        if len({each.action.handler for each in beside}) > 1:
            return likely(_handler(named[0]))
        return _handler(named[0])

    def _named(self, rules: RubyRules, path: str, name: str) -> list[Endpoint]:
        topics = [records.BY_NAME + part for part in dict.fromkeys(patterns.words_of(name))]
        found = [each for topic in topics for each in filed_under(rules, topic) if each.name == name]
        found = [each for each in found if rules_of(each.route.framework).family == self.family]
        found = [each for each in found if layout.is_test(path) or not layout.is_test(each.path)]
        homes = nearest(path, [each.path for each in found])
        home = min(homes, key=len, default="")
        return [each for each in found if each.path == home]

    def op_record(self, rules: RubyRules, path: str, parts: tuple[str | Expr, ...], *methods: str) -> Value:
        """Find the route that is named after a record, as in `redirect_to [:admin, @story]`."""
        names = [part if isinstance(part, str) else _route_key(rules, path, part) for part in parts]
        if not all(names):
            return NULL
        name = "_".join(names)
        found = []
        for method in methods:
            if method == _CREATE:
                handler = self.op_helper(rules, path, None, plural(name), "POST")
            else:
                handler = self.op_helper(rules, path, None, name, method)
            found += definitions_in(handler)
        return likely(either(found))

    def op_action(self, rules: RubyRules, path: str, controller: str, action: str) -> Value:
        cls = rails.class_named(rules, path, controller)
        return rails.action_of(rules, cls, action) if cls else NULL


def _handler(endpoint: Endpoint) -> Value:
    found = either(definitions_in(endpoint.action.handler))
    return found if all(options(endpoint.action.handler)) else likely(found)


def _route_key(rules: RubyRules, path: str, record: Expr) -> str:
    classes = set(map(class_of, objects_in(rules.peers.inferrer("ruby").evaluate(path, record))))
    if len(classes) == 1 and (cls := classes.pop()):
        return underscored(rules.full_name(cls)).replace("/", "_")
    return ""


def _is_statement(node: Node) -> bool:
    return node.parent is not None and node.parent.type in _BODIES


def _user_of(url: Node) -> Call | None:
    """Find the call to which a URL is given as the place to go."""
    around = url.parent
    while around and around.type in _HOLDS_URL:
        around = around.parent
    if around and around.type == "pair":
        if word(around.child_by_field_name("key")) != "url":
            return None
        around = around.parent
    if around and around.type == "argument_list":
        return call_at(around.parent)
    return None


def _target(call: Call) -> Node | None:
    given = options_of(call)
    if call.name in _FORMS:
        return given.get("url") or given.get("model") or call.argument(0)
    if call.name in ("link_to", "button_to") and not call.node.child_by_field_name("block"):
        return call.argument(1)
    return call.argument(0)


def _written_method(call: Call) -> Node | None:
    given = options_of(call)
    for holder in (given, pairs(given.get("data")), pairs(given.get("html"))):
        for key in _METHOD_KEYS:
            if key in holder:
                return holder[key]
    return None


def _methods(call: Call) -> Methods:
    if call.name in _VERBS and not call.receiver:
        return ("GET" if call.name == "head" else call.name.upper(),)
    if written := _written_method(call):
        return tuple(word(written).upper().split())
    if call.name in _FORMS:
        return ("POST", "PATCH")
    if call.name == "button_to":
        return ("POST",)
    return ("GET",) if call.name in _LINKS else ()


def _methods_of_form(path: str) -> Methods:
    """Say whether a record's form creates it or updates it, as the template's name shows."""
    stem = rails.view_name(path).rpartition("/")[2]
    if "new" in stem:
        return (_CREATE,)
    if "edit" in stem:
        return ("PATCH",)
    return (_CREATE, "PATCH") if stem == "_form" else ()


def _tested_controller(reading: RubyReading, call: Call) -> str:
    """Name the controller whose action a test asks for by name, as in `get :show`."""
    for group in calls_around(call.node):
        described = text(group.argument(0)).lstrip(":")
        if group.name == "describe" and described.endswith("Controller"):
            module = reading.class_around(call.node)
            return f"{reading.full_name(module)}.{described}" if module else described
    cls = reading.class_around(call.node)
    if cls and cls.name.endswith("ControllerTest"):
        return reading.full_name(cls).removesuffix("Test")
    return ""
