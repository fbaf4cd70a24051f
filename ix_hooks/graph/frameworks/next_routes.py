"""Next's routes: the pages and handlers of its `app` and `pages` folders.

Those may be in `src`. A page is `GET`, `route.ts` has its methods, and `pages/api` is `ANY`. Groups, slots,
`sitemap`, `robots`, `manifest`, and a literal `basePath` or `pageExtensions` are read.

Not resolved: rewrites, redirects, locales, MDX pages and generated images.

Tried on sct/overseerr, linkwarden/linkwarden and umami-software/umami.
"""

import posixpath
import re

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.calls import field
from ix_hooks.graph.frameworks.kit.file_routes import FileRoutes, Place, exported, places_under, url_of
from ix_hooks.graph.frameworks.kit.scripts import Script
from ix_hooks.graph.frameworks.routing.records import ANY
from ix_hooks.graph.link.resolver import Resolver

_OPTION = re.compile(rb"\b(basePath|pageExtensions)\s*[:,]")
_ENDINGS = ("tsx", "ts", "jsx", "js")
_METADATA = {"sitemap": "sitemap.xml", "robots": "robots.txt", "manifest": "manifest.webmanifest"}
_NO_PAGES = ("_app", "_document", "_error", "_middleware")
_OPTION_KEY = "next option "


class NextRoutes(FileRoutes):
    PACKAGE, CONFIGURATION = "next", "next.config"

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        script = Script(path, facts)
        if posixpath.basename(path).startswith(self.CONFIGURATION):
            _add_options(script)
        for place in places_under(path, "app"):
            self._add_app_route(script, _with_long_ending(place))
        for place in places_under(path, "pages"):
            self._add_page(script, _with_long_ending(place))

    def _add_app_route(self, script: Script, place: Place) -> None:
        # A private folder has no routes, and an intercepting one shows another's.
        if any(folder.startswith(("_", "(.")) for folder in place.folders):
            return
        outside_slots = [folder for folder in place.folders if not folder.startswith("@")]
        segments = [folder.replace("%5F", "_") for folder in outside_slots]
        main = ""
        if outside_slots != place.folders:
            main = posixpath.join(place.above, "app", *outside_slots, f"page.{place.ending}")
        detail, page = (place.above, place.ending, main), exported(script, "default")
        if place.stem == "route":
            self.add_methods(script, url_of(*segments), *detail)
        elif page and (place.stem == "page" or place.stem in _METADATA):
            url = url_of(*segments, _METADATA.get(place.stem, ""))
            self.add_file_route(script.facts, "GET", url, page, True, *detail)

    def _add_page(self, script: Script, place: Place) -> None:
        handler = exported(script, "default")
        if handler and place.stem not in _NO_PAGES:
            url = "/".join(("", *place.folders, place.stem)).removesuffix("/index") or "/"
            is_page = place.folders[:1] != ["api"]
            detail = (is_page, place.above, place.ending, "")
            self.add_file_route(script.facts, "GET" if is_page else ANY, url, handler, *detail)

    def prefix_of(self, resolver: Resolver, path: str, above: str, *detail: str) -> str | None:
        ending, main_page = detail
        configuration = self.configuration_in(resolver, above)
        if configuration is None and posixpath.basename(above) == "src":
            configuration = self.configuration_in(resolver, posixpath.dirname(above))
        if configuration is None or (main_page and resolver.lookups.exists(main_page)):
            return None
        if ending not in (resolver.listed(configuration, _OPTION_KEY + "pageExtensions") or _ENDINGS):
            return None
        return "".join(resolver.listed(configuration, _OPTION_KEY + "basePath"))


def _with_long_ending(place: Place) -> Place:
    """Take `page.tsx` for the ending of `about.page.tsx`, as `pageExtensions` may ask."""
    stem, _, kind = place.stem.rpartition(".")
    if stem and kind in ("page", "api", "route"):
        return place._replace(stem=stem, ending=f"{kind}.{place.ending}")
    return place


def _add_options(script: Script) -> None:
    for name in script.find(_OPTION):
        pair = name.parent if name.type == "property_identifier" else None
        given = field(pair, "value") if pair else name
        values = [script.literal(item) for item in script.items(given)]
        if values and None not in values:
            script.facts.names[_OPTION_KEY + (name.text or b"").decode()] = ("list", *values)
