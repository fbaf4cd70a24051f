"""Whether a top-level module may come from a dependency, and not from the project."""

import glob
import os
import posixpath
import re

from ix_hooks.core.platform.paths import forward_slashes
from ix_hooks.graph.link.values import Module
from ix_hooks.graph.verify.world import World

_DECLARATIONS = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "Pipfile",
    "PKG-INFO",
    "*.dist-info/METADATA",
    "*requirements*.*",
    "requirements/*",
)
_PACKAGES = [f"{env}/{lib}/site-packages" for env in (".venv", "venv", "env") for lib in ("lib/*", "Lib")]
# Settings that name the project's own modules.
_OWN = re.compile(r"(?m)^\s*(?:name|packages|py[-_]modules|include|source)\s*=.*")


def may_provide(world: World, importer: str, module: str) -> bool:
    """Looks at what is declared or installed in each folder above the importing file."""
    spelling = re.escape(module).replace("_", "[-_.]")
    start = r"""(?:^\s*|["']|^Requires-Dist: )(?:py|python-)?"""
    requirement = re.compile(rf"""(?im){start}{spelling}\s*(?:[=<>~!\[(;@"']|$)""")
    folders = importer.split("/")[:-1]
    for depth in range(len(folders) + 1):
        prefix = glob.escape("".join(f"{folder}/" for folder in folders[:depth]))
        installed = [f"{packages}/{module}{end}" for packages in _PACKAGES for end in ("", ".py")]
        if any(glob.glob(prefix + pattern, root_dir=world.root) for pattern in installed):
            return True
        files = (
            path for pattern in _DECLARATIONS for path in glob.glob(prefix + pattern, root_dir=world.root)
        )
        if any(requirement.search(_OWN.sub("", world.text(forward_slashes(path)))) for path in files):
            return True
    return False


def is_own_package(world: World, module: Module) -> bool:
    """Tell a package that the project ships, and may list among its own requirements, from a stray file."""
    folder = posixpath.dirname(module.name)
    if posixpath.basename(folder) == "src":
        folder = posixpath.dirname(folder)
    manifests = (os.path.join(world.root, folder, name) for name in ("pyproject.toml", "setup.py"))
    return module.path.endswith("__init__.py") and (not folder or any(map(os.path.exists, manifests)))
