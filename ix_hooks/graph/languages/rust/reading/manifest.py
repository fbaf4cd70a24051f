"""Reads `Cargo.toml`. Every path in its table is relative to the project's root."""

import posixpath
import tomllib
from typing import Any

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.rust import names

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies")


def extract(path: str, source: bytes, facts: Facts) -> None:
    try:
        manifest = tomllib.loads(source.decode())
    except ValueError as error:
        facts.problem = f"not valid TOML: {error}"
        return

    def located(relative: object) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), str(relative)))

    def record(label: str, dependencies: object) -> None:
        for name, given in table(dependencies).items():
            spec = table(given)
            home = located(f"{spec['path']}/Cargo.toml") if "path" in spec else ""
            entry = ("crate", home, str(spec.get("package", "")), bool(spec.get("workspace")))
            facts.names[f"{label}@{name.replace('-', '_')}"] = entry

    if package := table(manifest.get("package")):
        library = table(manifest.get("lib"))
        name = str(library.get("name", package.get("name", ""))).replace("-", "_")
        facts.names[names.PACKAGE] = ("text", name)
        facts.names[names.LIBRARY] = ("text", located(library.get("path", "src/lib.rs")))
        facts.names[names.EDITION] = ("text", str(package.get("edition", "2015")))
        listed = (manifest.get(kind) for kind in ("bin", "test", "example", "bench"))
        targets = (table(target) for group in listed if isinstance(group, list) for target in group)
        facts.names[names.TARGETS] = ("paths", *(located(t["path"]) for t in targets if "path" in t))
    for section in (*table(manifest.get("target")).values(), manifest):
        for kind in _DEPENDENCIES:
            record("needs", table(section).get(kind))
    needed = [key.removeprefix("needs@") for key in facts.names if key.startswith("needs@")]
    facts.names[names.DEPENDENCIES] = ("names", *needed)
    if "workspace" in manifest:
        facts.names[names.WORKSPACE] = None
        record("shares", table(manifest["workspace"]).get("dependencies"))
    for patched in table(manifest.get("patch")).values():
        record("patches", patched)


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
