"""Decides whether a shell command has changed anything that a map would read."""

from contextlib import closing

from ix_hooks.core import git
from ix_hooks.events.request import Request
from ix_hooks.features.edits import shared_git, turn_base
from ix_hooks.graph import open_graph
from ix_hooks.graph.index import currency
from ix_hooks.graph.index.background import map_job
from ix_hooks.graph.verify.base import Base


def needs_map(request: Request) -> bool:
    """Say yes in any doubt, and where a map is about to run anyway, since that costs less than looking."""
    project = request.project
    if request.force or not project.is_git() or map_job(project.cache).is_requested():
        return True
    graph = open_graph(project)
    if graph is None:
        return True
    with closing(graph):
        if not currency.has_followed_git(project, graph.database):
            return True
        # Any commit will do, and the other hooks ask about the turn's.
        pinned = turn_base.pinned(request)
        base = Base(project.root, pinned.commit if pinned and pinned.commit else "HEAD", {}, set())
        base.ask_git = lambda *arguments: shared_git.ask(request, "ingest", *arguments)
        try:
            uncommitted = base.candidates | base.new_files
            tracked = git.ls_files(project.root)
        except git.GitError:
            return True
        return not currency.is_current(graph, {*tracked, *base.new_files}, uncommitted)
