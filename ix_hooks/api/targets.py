"""Finds the one definition or file that a TARGET means."""

import os
import posixpath
import re

from ix_hooks.api.answers import BadArgument, Miss
from ix_hooks.api.workspace import Workspace
from ix_hooks.core.context import notify
from ix_hooks.core.platform.paths import IGNORES_CASE, fold_case, forward_slashes, is_absolute
from ix_hooks.core.text import count, operand, shell_line, shorten
from ix_hooks.graph import languages
from ix_hooks.graph.mentions import kinds
from ix_hooks.graph.query import targets
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.rows import SNIPPET, described
from ix_hooks.graph.query.symbols import Symbol

MAX_CANDIDATES = 20
_IN_A_FILE = re.compile(r"(.+?\.\w+):(.+)", re.DOTALL)
_REQUEST = re.compile(r"[A-Za-z]+ /|/|https?://")
# Remedies, for a command and in arguments. The second of each pair is for the far end of a trace.
CHOOSE = ("Choose with --path or --pick N", "Choose with `pick`")
_CHOOSE_GOAL = ("Choose with --to-path or --to-pick N", "Choose with `to_pick`")
_WIDEN = ("Try without --kind and --path", "Try without `kind` and `path`")
_WIDEN_GOAL = ("Try without --to-path", "Try without `to_path`")


def graph_kind(given: str) -> str:
    """Return the graph's word for a kind. Ix has modules, where this graph has only their files."""
    return "file" if given.lower() == "module" else given.lower()


def resolve(
    workspace: Workspace,
    target: str,
    kind: str | None = None,
    path: str | None = None,
    pick: int | None = None,
    is_goal: bool = False,
    may_be_folder: bool = False,
) -> Symbol:
    """Return the one symbol that a target means. Raises Miss if there is none, or if there are several."""
    graph = workspace.graph
    if not target.strip():
        raise BadArgument("TARGET is empty", "Give a name or a path")
    part = workspace.path_filter(path or "")
    found = _narrowed(matches(workspace, target) or _routes(graph, target, kind), kind, part)
    found = found or _narrowed(targets.fields_named(graph, target), kind, part)
    # A name keeps its meaning, so `shop` is the folder only where it is no definition. `shop/` always is.
    if may_be_folder and all(symbol.kind == "field" for symbol in found) and not (kind or part):
        found = _folders(workspace, target) or found
    found = [symbol for symbol in found if symbol.path == part] or found
    if not found:
        raise _miss(workspace, target, bool(kind or part), _WIDEN_GOAL if is_goal else _WIDEN)
    if pick and pick <= len(found):
        return found[pick - 1]
    near = targets.nearest(found, graph.project.relative(workspace.directory) or "")
    # A name keeps the meaning that it has without components.
    plain = [symbol for symbol in near if not languages.is_component(symbol.path)]
    if len(near) > 1 and len(plain) == 1 and not pick:
        notify(f"{target} has {len(found)} matches; this is the one outside components. {CHOOSE[0]}")
        return plain[0]
    if len(near) > 1 or pick:
        raise _ambiguity(graph, target, found, _CHOOSE_GOAL if is_goal else CHOOSE)
    if len(found) > 1:
        notify(f"{target} has {len(found)} matches; this is the one nearest to the current directory")
    return near[0]


def _narrowed(symbols: list[Symbol], kind: str | None, part: str) -> list[Symbol]:
    found = [symbol for symbol in symbols if part in symbol.path]
    if kind:
        return [symbol for symbol in found if symbol.kind == graph_kind(kind)]
    return found


def _routes(graph: EmbeddedGraph, target: str, kind: str | None) -> list[Symbol]:
    """Take `/shelves/3` or `GET /shelves/{id}` for its route's handler, unless the route itself is wanted."""
    if not _REQUEST.match(target):
        return []
    from ix_hooks.graph.query.routes import all_routes
    from ix_hooks.graph.query.routes_matching import serving

    routes = serving(all_routes(graph), target)
    routes = [route for route in routes if not route.declaration.is_test] or routes
    if kind and graph_kind(kind) == "route":
        return list(dict.fromkeys(route.declaration for route in routes))
    return list(dict.fromkeys(route.handler for route in routes))


def _folders(workspace: Workspace, target: str) -> list[Symbol]:
    from ix_hooks.graph.query.folders import folder_symbol

    meant = (folder_symbol(workspace.graph, path) for path in workspace.paths_meant(target))
    return [folder for folder in meant if folder][:1]


def matches(workspace: Workspace, target: str) -> list[Symbol]:
    """List all that a target may mean as a path, a name, a place in a file or a module."""
    graph = workspace.graph
    if found := _files(workspace, target) or targets.named(graph, target):
        return found
    from ix_hooks.graph.query import places

    name, _, arity = target.rpartition("/")
    if name and arity.isdecimal():  # as a stack trace prints a function
        return targets.named(graph, name)
    if parts := _IN_A_FILE.fullmatch(target):
        files = _files(workspace, parts[1])
        return [symbol for file in files for symbol in places.within(graph, file, parts[2])]
    if "." in target and "/" not in target:
        return places.module_files(graph, target)
    return []


def _files(workspace: Workspace, target: str) -> list[Symbol]:
    target = forward_slashes(target)
    if not (languages.source_language(target) or languages.source_language(fold_case(target))):
        return []
    for path in workspace.paths_meant(target):
        if file := workspace.graph.symbol(path):
            return [file]
    namesakes = workspace.graph.files_named(posixpath.basename(target))
    found = [file for file in namesakes if file.path.endswith(f"/{target}")]
    if not found and IGNORES_CASE:
        return _files_in_any_case(workspace.graph, target)
    return found


def _files_in_any_case(graph: EmbeddedGraph, target: str) -> list[Symbol]:
    ending = fold_case(f"/{target}")
    paths = [path for path in graph.files_under("") if fold_case(path).endswith(ending)]
    return [file for path in paths if (file := graph.symbol(path))]


def _miss(workspace: Workspace, target: str, is_narrowed: bool, widen: tuple[str, str]) -> Miss:
    from ix_hooks.graph.query.names import close_names

    if re.match(r"[A-Z]+ /", target):
        return Miss(f"no known route serves {target}", "`ix-hooks routes` lists them", suggestions=[])
    parts = _IN_A_FILE.fullmatch(target)
    if parts and _files(workspace, parts[1]):
        message = f"no definition matches {target}"
        if is_narrowed:
            return Miss(message, *widen, suggestions=[])
        overview = shell_line("ix-hooks", "overview", *operand(parts[1]))
        return Miss(message, f"`{overview}` shows what the file holds", suggestions=[])
    is_path = _has_folder(target) or languages.source_language(target) or workspace.exists(target)
    if is_path and not (is_narrowed and _files(workspace, target)):
        return _missing_file(workspace, target)
    message, close = f"no definition of {target}", close_names(workspace.graph, target)
    if is_narrowed and (is_path or matches(workspace, target)):
        return Miss(message, *widen, suggestions=close)
    remedy = _did_you_mean(close) or "Check the spelling, or try `ix-hooks search`; case matters"
    return Miss(message, remedy, suggestions=close)


def _has_folder(target: str) -> bool:
    """`App\\Models\\User` is a name on every system, so only a slash, a root or a leading dot counts."""
    return "/" in target or is_absolute(target) or forward_slashes(target).startswith(("./", "../"))


def _missing_file(workspace: Workspace, target: str) -> Miss:
    from ix_hooks.graph.query.names import nearest_texts

    paths = [os.path.join(workspace.project.root, path) for path in workspace.paths_meant(target)]
    if any(map(os.path.isdir, paths)):
        problem, remedy = "is a folder", "`ix-hooks overview` and `impact` take one that holds indexed source"
    elif any(map(os.path.exists, paths)) and kinds.ending_of(target) in kinds.UNREAD:
        problem, remedy = "is of a kind that is not read", "`ix-hooks text` finds what names it"
    elif any(map(os.path.exists, paths)):
        problem, remedy = "is not an indexed file", "`ix-hooks status` lists what was skipped"
    elif not paths or workspace.exists(target):
        problem, remedy = "leads out of the project", "Give a path inside it"
    else:
        files = workspace.graph.files_under("")
        typed = forward_slashes(target)
        if "/" not in typed:
            files = sorted(set(map(posixpath.basename, files)))
        close = nearest_texts(typed, files, cutoff=85)
        remedy = _did_you_mean(close) or "Check the path"
        return Miss(f"{target} does not exist", remedy, reason="file_not_found", suggestions=close)
    return Miss(f"{target} {problem}", remedy, reason="file_not_in_graph", suggestions=[])


def _did_you_mean(close: list[str]) -> str:
    return f"Did you mean {' or '.join(close)}?" if close else ""


def _ambiguity(graph: EmbeddedGraph, target: str, found: list[Symbol], choose: tuple[str, str]) -> Miss:
    shown = found[:MAX_CANDIDATES]
    message = f"{target} has {count(len(found), 'definition')}"
    if len(shown) < len(found):
        message += f", of which the first {len(shown)} are listed"
    has_overloads = len({(symbol.path, symbol.qualified) for symbol in shown}) < len(shown)
    candidates, choices = [], []
    for rank, s in enumerate(shown, 1):
        candidates.append({**described(s), "rank": rank})
        choices.append({"pick": rank, "name": s.qualified, "kind": s.kind, "path": s.path, "line": s.line})
        if has_overloads:  # only their code tells them apart
            choices[-1]["code"] = shorten(graph.snippet(s.path, s.line), SNIPPET)
    return Miss(message, *choose, "ambiguous_target", choices, candidates=candidates, total=len(found))
