"""Whether a module that is not among the project's sources may be there when the program runs."""

import glob
import posixpath
import re

from ix_hooks.core import git
from ix_hooks.graph.verify.world import World

_GENERATED = r"_*version_*|\w+_pb2(?:_grpc)?|\w+_rc|[Uu]i_\w+|local_settings|settings_local|_[A-Z]\w*"
_BUILD_FILES = (
    "setup.py",
    "setup.cfg",
    "pyproject.toml",
    "Cargo.toml",
    "CMakeLists.txt",
    "meson.build",
    "Makefile",
)


def may_make(world: World, stem: str) -> bool:
    """Tell whether a module, given as a path without an ending, is left out, compiled or generated.

    The same may hold of the package that it would be in.
    """
    while stem and f"{stem}/" not in world.paths and f"{stem}.py" not in world.paths:
        if re.fullmatch(_GENERATED, posixpath.basename(stem)) or _is_on_disk(world, stem):
            return True
        if _is_named_by_build(world, stem) or is_ignored(world.root, stem):
            return True
        stem = posixpath.dirname(stem)
    return False


def _is_on_disk(world: World, stem: str) -> bool:
    endings = (".py", ".py[cdiwx]", ".*so", ".*.pyd", ".c", ".cpp", ".py.*", "/*.*")
    return any(glob.glob(glob.escape(stem) + ending, root_dir=world.root) for ending in endings)


def _is_named_by_build(world: World, stem: str) -> bool:
    """Look for an extension's or a generated file's name, in the build files of each folder above it."""
    folder, name = posixpath.split(stem)
    package = re.escape(posixpath.basename(folder))
    named = re.compile(rf"""\b{package}[./]{name}(?:\.py)?["'\s]|(?:module|library)\(\s*["']?{name}\b""")
    folders = [folder]
    while folders[-1]:
        folders.append(posixpath.dirname(folders[-1]))
    written = "\n".join(world.text(posixpath.join(above, file)) for above in folders for file in _BUILD_FILES)
    has_extensions = re.search(r"maturin|Extension\(|scikit.build|mesonpy", written)
    return bool(named.search(written) or (has_extensions and name.startswith("_")))


def is_ignored(root: str, stem: str) -> bool:
    candidates = f"{stem}.py\0{stem}/__init__.py\0".encode()
    try:
        git.run(git.command(root, "check-ignore", "--no-index", "--stdin", "-z"), candidates)
    except git.NoAnswer:
        return True
    except git.GitError:  # which is how it says that none is
        return False
    return True
