"""Follows a merge's conflicts, since all else that a merge brings joins the base unexamined."""

from ix_hooks.core import disk, git
from ix_hooks.events.event import EDIT
from ix_hooks.events.request import Request
from ix_hooks.graph.verify.base import Changes, is_own
from ix_hooks.graph.verify.conflicts import conflict_markers
from ix_hooks.graph.verify.findings import Finding


def leftover_markers(request: Request) -> list[Finding]:
    """Find the markers in the conflicted files that the agent has just edited, staged or committed."""
    tree, name = request.project, f"conflicts in {request.project.root}"
    unmerged = {entry.partition("\t")[2] for entry in git.ls_files(tree.root, "--unmerged")}
    earlier = request.session.load_json(name, [], per_agent=True)
    request.session.save_json(name, sorted(unmerged), per_agent=True)
    edits = [call for call in request.event.calls() if call.action == EDIT]
    edited = {tree.relative(path, request.event.cwd) for call in edits for path in call.paths}
    resolved = {*earlier} - unmerged | unmerged & edited
    files: Changes = {
        path: (b"", disk.text_of(tree.root, path).encode()) for path in sorted(filter(is_own, resolved))
    }
    return conflict_markers(files)
