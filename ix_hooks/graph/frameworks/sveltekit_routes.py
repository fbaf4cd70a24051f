"""SvelteKit's routes: endpoints, pages with their `load` functions, and form actions.

A page's handlers are its `load` functions and its component. A form action is `POST /path?/name`.

Not resolved: `paths.base`, another routes folder, layouts' loads, and remote functions.

Tried on cmintey/wishlist, huggingface/chat-ui and johanohly/AirTrail.
"""

import posixpath
import re

from tree_sitter import Node

from ix_hooks.graph import folders
from ix_hooks.graph.facts import Expr, Facts
from ix_hooks.graph.frameworks.kit.calls import field
from ix_hooks.graph.frameworks.kit.file_routes import FileRoutes, Place, exported, places_under, url_of
from ix_hooks.graph.frameworks.kit.script_handlers import handler_in
from ix_hooks.graph.frameworks.kit.scripts import FUNCTIONS, Script, label_of
from ix_hooks.graph.frameworks.routing.base import handled_inline
from ix_hooks.graph.frameworks.routing.records import ANY, Action, Route
from ix_hooks.graph.languages.syntax import children, span
from ix_hooks.graph.languages.typescript import keys
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Function, Value, either

_ACTIONS = re.compile(rb"\bexport const (actions)\b")
_NAMED_ACTION = re.compile(rb"""(?:action=\{?|fetch\()["'`]([\w/-]*)\?/(\w+)""")
_PLAIN_FORM = re.compile(rb"""<form\b(?![^<]*?\baction\b[^<]*?>)[^<]*?\bmethod=["'](?i:post)""")
_LOADERS = ("+page.server.ts", "+page.server.js", "+page.ts", "+page.js")


class SvelteKitRoutes(FileRoutes):
    PACKAGE, CONFIGURATION = "@sveltejs/kit", "svelte.config"

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        script, own_url = Script(path, facts), ""
        for place in places_under(path, "src/routes"):
            own_url = url_of(*place.folders)
            self._add_routes(script, place, own_url)
        if path.endswith(".svelte"):
            self._add_forms(facts, source, own_url)

    def _add_routes(self, script: Script, place: Place, url: str) -> None:
        facts = script.facts
        if place.stem == "+server":
            self.add_methods(script, url, place.above)
            if fallback := exported(script, "fallback"):
                self.add_file_route(facts, ANY, url, fallback, False, place.above)
        elif place.stem.startswith("+page") and place.ending == "svelte":
            self.add_file_route(facts, "GET", url, exported(script, "default"), True, place.above)
        elif place.stem.startswith("+page"):
            if load := exported(script, "load"):
                page = posixpath.join(posixpath.dirname(script.path), "+page.svelte")
                self.add_file_route(facts, "GET", url, load, True, place.above, page)
            self._add_actions(script, place, url)

    def _add_actions(self, script: Script, place: Place, url: str) -> None:
        for name in script.find(_ACTIONS):
            table = script.held(name.parent and field(name.parent, "value"))
            for entry in children(table) if table and table.type == "object" else ():
                label = label_of(entry) or (entry.text or b"").decode()
                if not label.isidentifier():
                    continue
                whole = url if label == "default" else f"{url}?/{label}"
                handler, owner = _action_in(script, entry), script.owner(entry)
                detail = (False, place.above)
                key = self.add_route(
                    script.facts,
                    span(entry),
                    ["POST"],
                    (whole,),
                    handler,
                    name=f"{url}?/{label}",
                    detail=detail,
                )
                if not handler:
                    handled_inline(script.facts, key, span(entry), owner)

    def _add_forms(self, facts: Facts, source: bytes, own_url: str) -> None:
        """Make each form a caller of its action. Without a path, it is that of the folder's page."""
        forms = [
            (found.start(), found[1].decode(), found[2].decode()) for found in _NAMED_ACTION.finditer(source)
        ]
        forms += [(found.start(), "", "default") for found in _PLAIN_FORM.finditer(source)]
        component = next(
            (definition.key for definition in facts.definitions if definition.kind == "class"), ""
        )
        for offset, url, action in forms:
            if url or own_url:
                number = source.count(b"\n", 0, offset) + 1
                self.add_named_request(facts, number, component, f"{url or own_url}?/{action}")

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        found = super().actions(resolver, path, route)
        if found and not route.handler:
            return [found[0]._replace(handler=Function(path, route.key))]
        if found and path.endswith(".svelte"):
            return [found[0]._replace(handler=either([*_loaders(resolver, path), found[0].handler]))]
        return found

    def prefix_of(self, resolver: Resolver, path: str, above: str, *detail: str) -> str | None:
        if any(map(resolver.lookups.exists, detail)):  # the page itself declares the route
            return None
        return None if self.configuration_in(resolver, above) is None else ""


def _action_in(script: Script, entry: Node) -> Expr:
    value = field(entry, "value") or entry
    if value.type in FUNCTIONS and (definition := script.definition(field(entry, "key", "name"))):
        return ("function", definition.key)
    return script.expr(handler_in(script, value))


def _loaders(resolver: Resolver, page: str) -> list[Value]:
    paths = [folders.join(posixpath.dirname(page), name) for name in _LOADERS]
    entry = f"{keys.EXPORTS}.load"
    return [resolver.op_name(path, entry) for path in paths if resolver.lookups.has(path, entry)]
