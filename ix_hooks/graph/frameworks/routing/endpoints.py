"""Links routes: follows each router's mounts up to the root, and finds the handlers."""

from typing import Any, NamedTuple, Protocol, cast

from ix_hooks.graph import frameworks
from ix_hooks.graph.facts import Expr
from ix_hooks.graph.frameworks.base import evidence
from ix_hooks.graph.frameworks.kit.texts import UNKNOWN, Text, spell
from ix_hooks.graph.frameworks.routing import records
from ix_hooks.graph.frameworks.routing.records import Action, Endpoint, Mount, Route, Router, RouterName
from ix_hooks.graph.languages import layout
from ix_hooks.graph.link.resolver import Resolver

# The most places at which one router is taken to be mounted.
MAX_PLACES = 12


class _Rules(Protocol):
    """What `base.WebFramework` answers."""

    family: str

    def routers(self, resolver: Resolver, path: str, expr: Expr) -> list[Router]: ...

    def routes_of(self, resolver: Resolver, path: str, route: Route) -> list[Route]: ...

    def mounts_of(self, resolver: Resolver, path: str, mount: Mount) -> list[Mount]: ...

    def is_root(self, resolver: Resolver, router: Router) -> bool: ...

    def is_for_test(self, resolver: Resolver, test: str, home: str) -> bool: ...

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]: ...

    def join(self, prefix: str, rest: str) -> str: ...


class _Place(NamedTuple):
    """Where a router is: what goes before its routes' paths, and before their names."""

    prefix: str = ""
    name: str = ""
    is_exact: bool = True


class _Mounted(NamedTuple):
    parents: list[Router]
    place: _Place
    overrides: bool


def rules_of(framework: str) -> _Rules:
    return cast(_Rules, frameworks.named(framework))


def filed_under(resolver: Resolver, topic: str) -> list[Endpoint]:
    """List the endpoints of the routes that are filed under a topic, in any file."""
    return resolver.lookups.settle(("routes under", topic), _filed_under, resolver, topic)


def _filed_under(resolver: Resolver, topic: str) -> list[Endpoint]:
    return [each for path, route in evidence(resolver, topic) for each in endpoints_of(resolver, path, route)]


def endpoints_of(resolver: Resolver, path: str, declared: tuple[Any, ...]) -> list[Endpoint]:
    route = Route(*declared)
    own = _resolver_for(resolver, route.framework, path)
    routes = rules_of(route.framework).routes_of(own, path, route)
    return [endpoint for each in routes for endpoint in _endpoints(resolver, path, each)]


def _endpoints(resolver: Resolver, path: str, route: Route) -> list[Endpoint]:
    if not resolver.lookups.uses_framework(route.framework):
        return []
    resolver, rules = _resolver_for(resolver, route.framework, path), rules_of(route.framework)
    url = spell(resolver, path, route.url)
    if url and not url.strip(UNKNOWN):
        return []
    own = _place(url, "")
    routers = _routers(resolver, rules, path, route.router)
    places = [place for router in routers for place in _places(resolver, route.framework, router, path, ())]
    if not routers:
        places = [_Place(is_exact=not route.router)]
    found = []
    for action in rules.actions(resolver, path, route):
        before = _place(action.prefix, "")
        for place in dict.fromkeys(places):
            prefix = rules.join(place.prefix, before.prefix)
            whole = rules.join(rules.join(prefix, own.prefix), action.suffix)
            name = action.name and place.name + action.name
            is_exact = place.is_exact and before.is_exact and own.is_exact
            if not whole.startswith("(/"):  # an optional first part has its slash inside
                whole = f"/{whole.lstrip('/')}"
            found.append(Endpoint(whole, name, is_exact, action, path, route))
    return found


def _resolver_for(resolver: Resolver, framework: str, path: str) -> Resolver:
    return resolver.peers.resolver(frameworks.language_for(framework, path))


def _routers(resolver: Resolver, rules: _Rules, path: str, name: RouterName) -> list[Router]:
    if isinstance(name, str):
        return [("", name)]
    return rules.routers(resolver, path, name) if name else []


def _place(prefix: str, name: str) -> _Place:
    """Drop an unknown start, which is mostly a setting that is empty. Any other unknown is a parameter."""
    return _Place(prefix.lstrip(UNKNOWN).replace(UNKNOWN, "{}"), name, not prefix.startswith(UNKNOWN))


def _places(
    resolver: Resolver, framework: str, router: Router, home: str, below: tuple[Router, ...]
) -> list[_Place]:
    """List where a router is mounted, for a route in the file `home`."""
    if router in below:
        return []
    rules, own = rules_of(framework), _own_place(resolver, framework, router)
    # A test may mount the application's routers on one of its own.
    key = ("mounts of", rules.family, layout.is_test(home))
    mounts = resolver.lookups.settle(key, _mounts, resolver, *key[1:]).get(router, [])
    found = []
    for parents, given, overrides in mounts:
        inner = own
        if overrides and given.prefix:
            inner = inner._replace(prefix="", is_exact=True)
        if overrides and given.name:
            inner = inner._replace(name="")
        outer = [
            p for parent in parents for p in _places(resolver, framework, parent, home, (*below, router))
        ]
        for place in outer if parents else [_Place()]:
            prefix = rules.join(rules.join(place.prefix, given.prefix), inner.prefix)
            is_exact = place.is_exact and given.is_exact and inner.is_exact
            found.append(_Place(prefix, place.name + given.name + inner.name, is_exact))
    if not found:
        return [own._replace(is_exact=own.is_exact and rules.is_root(resolver, router))]
    return list(dict.fromkeys(found))[:MAX_PLACES]


def _own_place(resolver: Resolver, framework: str, router: Router) -> _Place:
    path, key = router
    if not path or not (entry := resolver.listed(path, records.OWN_PREFIX + key)):
        return _Place()
    prefix: Text = entry[1:]
    return _place(spell(_resolver_for(resolver, framework, path), path, prefix), entry[0])


def _declared_mounts(resolver: Resolver, family: str, with_tests: bool) -> list[tuple[str, Mount]]:
    found = []
    for path, fields in evidence(resolver, records.MOUNTS + family):
        if with_tests or not layout.is_test(path):
            mount = Mount(*fields)
            own = _resolver_for(resolver, mount.framework, path)
            found += [(path, each) for each in rules_of(mount.framework).mounts_of(own, path, mount)]
    return found


def _mounts(resolver: Resolver, family: str, with_tests: bool) -> dict[Router, list[_Mounted]]:
    """Evaluate all the mounts of a family of frameworks, by the router that each mounts."""
    found: dict[Router, list[_Mounted]] = {}
    for path, mount in _declared_mounts(resolver, family, with_tests):
        own, rules = _resolver_for(resolver, mount.framework, path), rules_of(mount.framework)
        place = _place(spell(own, path, mount.prefix), mount.name)
        parents = _routers(own, rules, path, mount.parent)
        if mount.parent and not parents:
            place = place._replace(is_exact=False)
        for child in _routers(own, rules, path, mount.child):
            found.setdefault(child, []).append(_Mounted(parents, place, mount.overrides))
    return found
