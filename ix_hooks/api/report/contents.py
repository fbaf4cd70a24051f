"""Gathers all that the page holds."""

import os
import time

from ix_hooks import __version__
from ix_hooks.api.answers import Row
from ix_hooks.api.report.definitions import Definitions
from ix_hooks.api.report.details import Details
from ix_hooks.api.report.structure import structure
from ix_hooks.api.workspace import Workspace
from ix_hooks.core.json_lines import iso_time
from ix_hooks.graph.index import workers
from ix_hooks.graph.query.status import status
from ix_hooks.graph.survey.catalogue import Catalogue
from ix_hooks.graph.survey.hot_spots import test_code

_WORTH_A_PROCESS = 3000


def contents(workspace: Workspace, base: str | None, with_activity: bool) -> Row:
    """`base` is None for no branch, and empty for the main branch. Only the activity is private."""
    page: Row = {
        "project": os.path.basename(workspace.project.root),
        "written": iso_time(time.time()),
        "version": __version__,
        "branch": None,
        "activity": None,
    }
    if base is not None:  # first, since a base that is unknown ends it all
        from ix_hooks.api.report.branch import branch

        page["branch"] = branch(workspace, base or None)
    if with_activity:
        from ix_hooks.api.report.activity import activity

        page["activity"] = activity(workspace.access())
    catalogue = Catalogue(workspace.graph)
    tests = test_code(catalogue)
    page["unindexed"] = status(workspace.graph).unindexed
    is_large = len(catalogue.symbols) > _WORTH_A_PROCESS
    with workers.beside(lambda: Details(catalogue).tables(), is_large) as details:
        catalogue.add_indirect_uses()
        page |= structure(catalogue, tests)
        page |= Definitions(catalogue, tests).tables()
        return page | details()
