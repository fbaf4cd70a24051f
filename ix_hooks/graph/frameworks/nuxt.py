"""Nuxt's configuration: the aliases that it brings, and the folders that it imports from.

A fresh clone lacks the `.nuxt` folder, in which Nuxt writes all this down. The `alias` option is read by
`bundlers`, and the scans are searched by `auto_imports`.

It follows `srcDir` or `app/`, `imports.dirs` and local layers. Components are named after their folders, with
`Lazy`, `prefix` and `pathPrefix`.

Not resolved: what a module adds in code, `imports.imports` and presets, and components that are not `.vue`
files.

Tried on elk-zone/elk, nuxt/movies and hay-kot/homebox.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit import scans
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.kit.scans import Scan
from ix_hooks.graph.frameworks.kit.settings import Settings, listed, mapping, strings
from ix_hooks.graph.languages.syntax import children
from ix_hooks.graph.languages.typescript.aliases import CONVENTIONAL, FROM_ROOT, add_alias, is_absolute

_EXPORT = re.compile(rb"\bexport default\b|\bmodule\.exports\s*=")


class Nuxt(Framework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        exported = [children(node)[-1] for node in reading.find(_EXPORT) if children(node)]
        options = mapping(Settings(reading).value(exported[-1])) if exported else {}
        layout = _Layout(posixpath.dirname(f"{FROM_ROOT}/{path}"), options)
        for name, targets in layout.aliases().items():
            add_alias(facts, path, CONVENTIONAL, name, *targets)
        facts.provides.add(scans.SCANNER)
        facts.append(scans.SOURCES, *layout.sources)
        facts.append(scans.LAYERS, *layout.layers())
        facts.append(scans.SCANS, *map(tuple, (*layout.exports(), *layout.components())))


class _Layout:
    def __init__(self, root: str, options: dict[str, Any]) -> None:
        self._root, self._options = root, options
        # Without `srcDir`, it depends on the version and on what the folders hold.
        self.sources = [self._from_root(given) for given in strings(options.get("srcDir"))]
        self.sources = self.sources or [f"{root}/app", root]
        self._servers = [self._from_root(given) for given in strings(options.get("serverDir"))]
        self._servers = self._servers or [f"{root}/server", f"{self.sources[0]}/server"]

    def _from_root(self, given: str) -> str:
        return given if is_absolute(given) else f"{self._root}/{given}"

    def _place(self, given: str) -> str:
        if given.startswith(("~~/", "@@/")):
            return self._from_root(given[3:])
        return given.removeprefix("~/").removeprefix("@/")

    def aliases(self) -> dict[str, list[str]]:
        return {
            **dict.fromkeys(("~", "@"), self.sources),
            **{name: [self._root] for name in ("~~", "@@")},
            "#shared": [f"{self._root}/shared"],
            "#server": self._servers,
        }

    def layers(self) -> Iterator[str]:
        """Yield the folder of each layer that is extended, or its package's name."""
        for layer in listed(self._options.get("extends")):
            for given in strings(layer)[:1]:
                yield self._from_root(given) if given.startswith(".") else given

    def exports(self) -> Iterator[Scan]:
        imports = mapping(self._options.get("imports"))
        places = strings(imports.get("dirs"))
        if imports.get("scan") is not False:
            places += ["composables", "utils"]
        if "@pinia/nuxt" in repr(self._options.get("modules")):
            places += strings(mapping(self._options.get("pinia")).get("storesDirs")) or ["stores"]
        for place in places:
            yield Scan(scans.APPLICATION, self._place(place))
            if place.startswith("./"):  # some versions start these at the root
                yield Scan(scans.APPLICATION, self._from_root(place))
        for place in ("utils", "types"):
            yield Scan(scans.SHARED, f"{self._root}/shared/{place}")
        for server in self._servers:
            yield Scan(scans.SERVER, f"{server}/utils/**")
        for place in strings(mapping(mapping(self._options.get("nitro")).get("imports")).get("dirs")):
            yield Scan(scans.SERVER, self._from_root(self._place(place)))
        if shadcn := mapping(self._options.get("shadcn")):
            prefix = shadcn.get("prefix", "Ui")
            for place in strings(shadcn.get("componentDir", "components/ui")):
                for start in (self._place(place), self._from_root(place)):
                    yield Scan(scans.APPLICATION, f"{start}/*/index", "".join(strings(prefix)))

    def components(self) -> Iterator[Scan]:
        given = self._options.get("components")
        if given is False:
            return
        entries = listed(mapping(given).get("dirs", given))
        if not any(isinstance(entry, str) or "path" in mapping(entry) for entry in entries):
            entries = ["components/global", "components/islands", "components"]
        for entry in entries:
            settings = mapping(entry)
            prefix = "".join(strings(settings.get("prefix")))
            for place in strings(settings.get("path", entry)):
                yield Scan(
                    scans.COMPONENTS, self._place(place), prefix, settings.get("pathPrefix") is not False
                )
