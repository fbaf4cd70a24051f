"""Names that are used without an import, in Nuxt or with unplugin-auto-import and unplugin-vue-components.

TypeScript's resolver asks here about a name that its file does not bind.

Of the plugins' options, `dirs`, `globs` and `directoryAsNamespace` are read, and `imports` and `resolvers`
are not. Tried on antfu-collective/vitesse.
"""

import posixpath
import re
from collections.abc import Iterator

from ix_hooks.graph import folders
from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit import scans
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.kit.scans import Scan, name_parts
from ix_hooks.graph.frameworks.kit.settings import Settings, listed, mapping, strings
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.typescript import keys
from ix_hooks.graph.languages.typescript.aliases import FROM_PACKAGE, is_absolute, located
from ix_hooks.graph.languages.typescript.modules import package_root
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Missing, Module, Value, either, guess

# This and the last words of a component's name, which are its file's, in lower case.
_COMPONENT = "js component:"
_PLUGIN = re.compile(rb"""\b(\w++)(?: from | = require\()["']unplugin-(auto-import|vue-components)/(?!res)""")
# Nuxt takes `app` for the folder of the sources if it holds one of these.
_IN_SOURCES = ("app.vue", "components/", "composables/", "layouts/", "pages/", "utils/")


class AutoImports(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return _is_nuxt(path) or bool(_PLUGIN.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if path.endswith(".vue"):
            facts.provides.add(_COMPONENT + "".join(name_parts(keys.module_word(path))))
            return
        for plugin in _PLUGIN.finditer(source):
            reading = Reading(path, facts)
            for call in reading.calls(re.compile(rb"\b(%b)\(" % plugin[1])):
                options = mapping(Settings(reading).value(call.argument(0)))
                facts.provides.add(scans.SCANNER)
                facts.append(scans.SCANS, *map(tuple, _scans_of_plugin(plugin[2], options)))

    def op_name(self, resolver: Resolver, path: str, name: str) -> Value:
        """Find what a scanned file exports under a name, or by default if the file is called so."""
        folder = posixpath.dirname(path)
        return resolver.lookups.remember(("auto import", folder, name), None, _export, resolver, folder, name)

    def op_component(self, resolver: Resolver, path: str, name: str) -> Value:
        """Find the component that a tag names."""
        in_sight = _scans_for(resolver.lookups, posixpath.dirname(path))
        for spelling in dict.fromkeys((name, name.removeprefix("Lazy"))):
            for layer in in_sight:
                if files := _components(resolver.lookups, layer, spelling):
                    found = either(resolver.member(Module(file, file), "default") for file in files)
                    # `Map.client.vue` and `Map.server.vue` are halves of one component.
                    wholes = {re.sub(r"\.(client|server)\.", ".", file) for file in files}
                    return found if len(wholes) == 1 else guess(found)
        return None


def _is_nuxt(path: str) -> bool:
    return posixpath.basename(path).startswith("nuxt.config.")


def _scans_of_plugin(plugin: bytes, options: dict[str, object]) -> Iterator[Scan]:
    places = [mapping(entry).get("glob", entry) for entry in listed(options.get("dirs"))]
    kind = scans.SHARED
    if plugin == b"vue-components":
        kind = scans.COMPONENTS
        if "dirs" not in options and "globs" not in options:
            places = ["src/components"]
        places += [glob.partition("/*")[0] for glob in strings(options.get("globs"))]
    for place in strings(places):
        start = place if is_absolute(place) else f"{FROM_PACKAGE}/{place}"
        yield Scan(kind, start, "", options.get("directoryAsNamespace") is True)


def _scans_for(lookups: Lookups, folder: str) -> list[list[Scan]]:
    """List the scans that apply in a folder, for each layer, beginning with the one that wins."""
    homes = lookups.remember(("js scanners",), None, _homes, lookups)
    home = next((above for above in folders.upward(folder) if above in homes), None)
    if home is None:
        return []
    return lookups.remember(("js scans", home), None, _layered, lookups, homes, home)


def _homes(lookups: Lookups) -> dict[str, list[str]]:
    """Group the configurations that have scans by the folder to which they apply."""
    homes: dict[str, list[str]] = {}
    for config in lookups.providers(scans.SCANNER):
        home = posixpath.dirname(config)
        if not _is_nuxt(config):
            home = package_root(lookups, home)
        homes.setdefault(home, []).append(config)
    return homes


def _layered(lookups: Lookups, homes: dict[str, list[str]], home: str) -> list[list[Scan]]:
    """A layer sees all that its application does, unless several applications extend it."""
    families = {other: _family(lookups, homes, other) for other in homes}
    hosts = [other for other in homes if other != home and home in families[other]]
    hosts = [host for host in hosts if not layout.is_test(f"{host}/") and "playground" not in host]
    family = families[hosts[0] if len(hosts) == 1 else home]
    return [[scan for config in homes[layer] for scan in _located(lookups, config)] for layer in family]


def _family(lookups: Lookups, homes: dict[str, list[str]], home: str) -> list[str]:
    family = [home]
    for member in family:
        layers = [other for other in homes if posixpath.dirname(other) == folders.join(member, "layers")]
        for config in homes[member]:
            for layer in lookups.listed(config, scans.LAYERS):
                if is_absolute(layer):
                    layers.append(located(layer, member))
                else:
                    layers += map(posixpath.dirname, lookups.providers(keys.PACKAGE_NAME + layer))
        family += [layer for layer in dict.fromkeys(layers) if layer in homes and layer not in family]
    return family


def _located(lookups: Lookups, config: str) -> Iterator[Scan]:
    package = package_root(lookups, posixpath.dirname(config))
    choices = [located(place, package) for place in lookups.listed(config, scans.SOURCES)] or [package]
    sources = choices[-1]
    if any(lookups.exists(posixpath.join(choices[0], sign)) for sign in _IN_SOURCES):
        sources = choices[0]
    for scan in map(Scan._make, lookups.listed(config, scans.SCANS)):
        if is_absolute(scan.place):
            yield scan._replace(place=located(scan.place, package))
        else:
            yield scan._replace(place=folders.join(sources, scan.place))


def _export(resolver: Resolver, folder: str, name: str) -> Value:
    layers = _scans_for(resolver.lookups, folder)
    servers = [scan.place for layer in layers for scan in layer if scan.kind == scans.SERVER]
    is_on_server = any(f"{folder}/".startswith(place.removesuffix("utils/**")) for place in servers)
    kinds = (scans.SHARED, scans.SERVER if is_on_server else scans.APPLICATION)
    for layer in layers:
        offers = [found for scan in layer if scan.kind in kinds for found in _offers(resolver, scan, name)]
        distinct = [found for found in dict.fromkeys(offers) if not isinstance(found, Missing | None)]
        if distinct:
            return distinct[0] if len(distinct) == 1 else guess(either(distinct))
    return None


def _offers(resolver: Resolver, scan: Scan, name: str) -> Iterator[Value]:
    lookups, bare = resolver.lookups, name.removeprefix(keys.TYPE)
    if not bare.startswith(scan.prefix):
        return
    wanted = name.replace(scan.prefix, "", 1)
    exporters = lookups.providers(keys.EXPORTED_NAME + bare.removeprefix(scan.prefix))
    for file in exporters:
        if scans.covers(scan.place, file) and not file.endswith(".vue"):
            yield resolver.member(Module(file, file), wanted)
    folder = scan.place.partition("/*")[0]
    if scan.prefix or not lookups.exists(f"{folder}/"):
        return
    for ending in (".ts", ".js"):
        barrel = f"{folder}/index{ending}"
        if exporters and lookups.has(barrel, keys.STARS):
            yield resolver.member(Module(barrel, barrel), name)
        for stem in dict.fromkeys((bare, "-".join(name_parts(bare)))):
            file = f"{folder}/{stem}{ending}"
            if name[0].islower() and name == bare and lookups.exists(file):
                yield resolver.member(Module(file, file), "default")


def _components(lookups: Lookups, layer: list[Scan], name: str) -> list[str]:
    parts = name_parts(name)
    endings = ["".join(parts[start:]) for start in range(len(parts))]
    # A file belongs to the deepest of the folders that hold it.
    places = sorted((scan for scan in layer if scan.kind == scans.COMPONENTS), key=lambda s: -len(s.place))
    found = []
    for file in (file for ending in endings for file in lookups.providers(_COMPONENT + ending)):
        scan = next((scan for scan in places if file.startswith(f"{scan.place}/")), None)
        if scan and scans.component_name(scan, file[len(scan.place) + 1 :]) == endings[0]:
            found.append(file)
    return found
