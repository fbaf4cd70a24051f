"""Finds the views and pages that still name a template which was deleted or moved."""

import posixpath
import re
from collections.abc import Iterator

from ix_hooks.core.listing import project_files
from ix_hooks.graph.verify.findings import LEFTOVER
from ix_hooks.graph.warnings.choice import LINKED, NAMED, Suspicion
from ix_hooks.graph.warnings.relinking import Relinking
from ix_hooks.graph.warnings.survey import Survey, is_template


def old_templates(survey: Survey, relinking: Relinking) -> Iterator[Suspicion]:
    deleted = [path for path, (_, after) in survey.changes.items() if after is None and _is_view(path)]
    if not deleted:
        return
    # Many frameworks leave out a template's ending, and Rails the underscore of a partial.
    stems = {posixpath.basename(path).partition(".")[0].lstrip("_") for path in deleted}
    for site in relinking.cut_off(stems, lambda reference: any(stem in reference[0] for stem in stems)):
        if site.target[0] in deleted:
            yield _suspicion(survey, LINKED, site.path, site.line, site.target[0])
    hits = list(survey.search(map(posixpath.basename, deleted)))
    present = _present(survey) if hits else []
    for path, line, text in hits:
        for written in re.findall(r"""["'](?:\./|/)?([\w./-]+\.\w+)["']""", text):
            meant = [each for each in deleted if f"/{each}".endswith(f"/{written}")]
            if meant and not any(f"/{each}".endswith(f"/{written}") for each in present):
                yield _suspicion(survey, NAMED, path, line, meant[0])


def _is_view(path: str) -> bool:
    return is_template(path) or path.endswith(".blade.php")


def _present(survey: Survey) -> list[str]:
    deleted = {path for path, (_, after) in survey.changes.items() if after is None}
    return [path for path in project_files(survey.project) if path not in deleted]


def _suspicion(survey: Survey, grounds: int, path: str, line: int, template: str) -> Suspicion:
    problem = f"this probably still means the template {template}, which is gone"
    content = survey.changes[template][0]
    moved = [other for other, (_, after) in survey.changes.items() if after == content]
    advice = f"now {moved[0]}" if moved else ""
    return Suspicion(grounds, survey.finding(path, line, problem, LEFTOVER, advice))
