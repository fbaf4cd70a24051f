"""Compares an agent's changes with its base, at a cost that a hook can bear."""

from ix_hooks.core.platform import deadlines
from ix_hooks.events.request import Request
from ix_hooks.features.edits.authorship import OwnChanges
from ix_hooks.graph.index.background import map_job
from ix_hooks.graph.verify.base import Changes
from ix_hooks.graph.verify.comparison import Comparison
from ix_hooks.graph.verify.present import Known
from ix_hooks.graph.verify.quota import Quota


def comparison_of(request: Request, own: OwnChanges, changes: Changes, enough_files: int) -> Comparison:
    """Sites are counted until so many files have some, or two thirds of the hook's time are up."""
    project, known = request.project, None
    if own.base.pinned_at:
        paths = own.uncommitted.union(map_job(project.cache).requested())
        known = Known(paths, own.base.pinned_at, own.base.index_written)
    return Comparison(project, own.base, changes, known, Quota(enough_files, deadlines.seconds_left() / 3))
