"""Nuxt's routes: its pages, and the handlers in `server/api` and `server/routes`.

A handler's suffix gives its method. Pages may be in `app` or `srcDir`, and may have version 2's `_id`.

Not resolved: `definePageMeta`'s path, locales, `serverDir` and `app.baseURL`.

Tried on wg-easy/wg-easy, ccbikai/Sink, advplyr/audiobookshelf and HugoRCD/shelve.
"""

import posixpath
import re

from ix_hooks.graph import folders
from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.file_routes import FileRoutes, Place, exported, places_under, url_of
from ix_hooks.graph.frameworks.kit.scripts import Script
from ix_hooks.graph.frameworks.routing.records import ANY, METHODS
from ix_hooks.graph.link.resolver import Resolver

_SOURCE_OPTION = re.compile(rb"""\bsrcDir:\s*["']([^"']+)""")
_SOURCE_KEY = "nuxt sources"


class NuxtRoutes(FileRoutes):
    PACKAGE, CONFIGURATION = "nuxt", "nuxt.config"

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        script = Script(path, facts)
        if given := _SOURCE_OPTION.search(source):
            facts.names[_SOURCE_KEY] = ("list", folders.join(posixpath.dirname(path), given[1].decode()))
        for place in places_under(path, "pages"):
            if place.ending == "vue":
                self._add_page(script, place)
        for folder, start in (("server/api", "api"), ("server/routes", "")):
            for place in places_under(path, folder):
                self._add_handler(script, place, start)

    def _add_page(self, script: Script, place: Place) -> None:
        names = [*place.folders, re.sub(r"\.(?:client|server)$", "", place.stem)]
        if any(name.startswith("-") for name in names):
            return
        # Version 2 writes a parameter as `_id`, and all the rest as `_`.
        names = [name for name in names if name != "index"]  # a folder of that name too
        url = url_of(*("*" if name == "_" else re.sub("^_", ":", name) for name in names))
        # A page beside a folder of its name is only the frame around that folder's index.
        index = f"{script.path.removesuffix('.vue')}/index.vue"
        page = exported(script, "default")
        self.add_file_route(script.facts, "GET", url or "/", page, True, place.above, index)

    def _add_handler(self, script: Script, place: Place, start: str) -> None:
        stem, method = re.sub(r"\.(?:dev|prod|prerender)$", "", place.stem), ANY
        name, _, suffix = stem.rpartition(".")
        if name and suffix.upper() in METHODS:
            stem, method = name, suffix
        if handler := exported(script, "default"):
            url = url_of(start, *place.folders, stem).removesuffix("/index") or "/"
            self.add_file_route(script.facts, method, url, handler, False, place.above, "")

    def prefix_of(self, resolver: Resolver, path: str, above: str, *detail: str) -> str | None:
        if detail[0] and resolver.lookups.exists(detail[0]):
            return None
        for folder in folders.upward(above):
            configuration = self.configuration_in(resolver, folder)
            if configuration is not None:
                sources = (folder, folders.join(folder, "app"), *resolver.listed(configuration, _SOURCE_KEY))
                return "" if above in sources else None
        return None
