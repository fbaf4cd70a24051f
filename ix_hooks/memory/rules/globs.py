"""The globs that tie a memory to files: as they are typed, as they are stored, and what they cover.

A stored glob is counted from the project's root. As in .gitignore, one with no slash before its end matches
at any depth, unless it begins with `./`, and a folder covers all that is in it.
"""

import os
import posixpath

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform.paths import fold_case, forward_slashes, is_absolute
from ix_hooks.core.project import Project
from ix_hooks.events.globs import MAX_LENGTH, MAX_STARS, matching

MAX_GLOBS = 20


def stored_globs(typed: list[str], project: Project | None = None, cwd: str = "") -> list[str]:
    """Spell globs as they are stored. `cwd` is where they were typed."""
    globs = [_stored(glob, project, cwd) for text in typed for glob in _listed(text)]
    if len(globs) > MAX_GLOBS:
        raise IxError(f"a memory takes {MAX_GLOBS} paths at most", "Give their folder, or a pattern")
    return list(dict.fromkeys(globs))


def _listed(typed: str) -> list[str]:
    """Split a list at its commas, but for those within braces or brackets."""
    import re  # a hook only matches globs, and need not load it

    parts = re.findall(r"(?:\{[^{}]*\}|\[[^\[\]]*\]|[^,])+", typed)
    return [glob for part in parts if (glob := part.strip())]


def _stored(typed: str, project: Project | None, cwd: str) -> str:
    if not typed.isprintable() or typed.count("*") > MAX_STARS or len(typed) > MAX_LENGTH:
        raise IxError("a path has a control character, is too long, or has too many stars")
    if typed.startswith("!"):
        raise IxError(f"the path {typed} is a negation", "Give the files that it is for")
    glob = forward_slashes(os.path.expanduser(typed.replace("\\", "/")))
    is_anchored = _is_explicit(glob)
    place = posixpath.normpath(glob)
    if project and (found := _in_project(glob, project, cwd or project.root)) is not None:
        place, is_anchored = found, True
    elif place.startswith("..") or (project and is_absolute(glob) and not _is_from_root(project, glob)):
        raise IxError(f"the path {typed} is outside the project", "Give it from the project's root")
    place = place.strip("/")
    if place in ("", "."):
        return "**"
    if is_anchored and "/" not in place:
        place = f"./{place}"
    return f"{place}/" if glob.endswith("/") else place


def _is_explicit(glob: str) -> bool:
    return is_absolute(glob) or glob.startswith(("./", "../")) or glob in (".", "..")


def _is_from_root(project: Project, glob: str) -> bool:
    """Say whether a leading slash stands for the project's root, as it does in .gitignore."""
    return glob.startswith("/") and _is_in(project.root, glob)


def _in_project(glob: str, project: Project, cwd: str) -> str | None:
    """Resolve a glob that is absolute, or is meant from the folder where it was typed."""
    if _is_explicit(glob) or (project.relative(cwd) and _is_in(cwd, glob)):
        return project.relative(glob, cwd)
    return None


def _is_in(folder: str, glob: str) -> bool:
    """Say whether a folder holds what a glob begins with."""
    return os.path.lexists(os.path.join(folder, glob.lstrip("/").partition("/")[0]))


def _literal_pieces(glob: str) -> list[str]:
    plain = glob.partition("[")[0].partition("{")[0]
    return plain.replace("?", "*").replace("/", "*").split("*")


def covers(glob: str, path: str) -> bool:
    glob, path = fold_case(glob), fold_case(path)
    parts = path.split("/")
    places = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
    glob = glob.rstrip("/")
    if "/" in glob:
        glob, places = f"/{glob.removeprefix('./')}", [f"/{place}" for place in places]
    else:
        places = parts
    if glob in places:  # which also finds a name that only looks like a pattern, as `[id]` does
        return True
    if not any(sign in glob for sign in "*?[{"):
        return False
    if not all(piece in f"/{path}" for piece in _literal_pieces(glob)):
        return False  # without compiling a pattern for each glob on each call
    return bool(matching(glob, places) or ("[" in glob and matching(glob.replace("[", "[[]"), places)))
