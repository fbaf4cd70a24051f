"""Runs the searches that a change gives cause for. Each is loaded only then, as a hook may be waiting."""

from collections.abc import Collection, Iterator

from ix_hooks.core.context import notify
from ix_hooks.core.errors import IxError
from ix_hooks.graph.verify.comparison import Comparison
from ix_hooks.graph.verify.findings import Finding
from ix_hooks.graph.verify.present import MAX_UNMAPPED_IF_BORROWED
from ix_hooks.graph.warnings.choice import Suspicion, ranked
from ix_hooks.graph.warnings.losses import KEYED_ENDINGS, Losses
from ix_hooks.graph.warnings.survey import Survey

# A larger change is no one piece of work, and is like something or other by chance.
MAX_FILES = 200


def search(
    comparison: Comparison,
    losses: Losses,
    breaks: list[Finding],
    unmapped: Collection[str],
    with_unfinished: bool = True,
) -> list[Finding]:
    """List all the warnings, the likeliest first. A fault here must not cost the caller its breaks."""
    changes = comparison.base.written(comparison.changes)
    unmapped = sorted(set(unmapped) - changes.keys())[:MAX_UNMAPPED_IF_BORROWED]
    survey = Survey(comparison.project, comparison.index, changes, unmapped)
    found: list[Suspicion] = []
    try:
        if losses:
            found += leftovers(survey, losses, breaks)
        if with_unfinished and len(changes) <= MAX_FILES:
            found += unfinished(survey)
    except IxError as error:
        notify(f"some warnings may be missing: {error.message}")
    except Exception as error:
        notify(f"some warnings may be missing, after an internal error: {error!r}")
    return ranked(found, breaks)


def leftovers(survey: Survey, losses: Losses, breaks: list[Finding]) -> Iterator[Suspicion]:
    """Find what is gone from its definition and still stands elsewhere."""
    from ix_hooks.graph.warnings.relinking import Relinking

    relinking = Relinking(survey, losses, {(each.path, each.line) for each in breaks})
    if losses.sources:
        from ix_hooks.graph.warnings.names import Names

        yield from Names(survey, losses, relinking).suspicions()
    if losses.routing:
        from ix_hooks.graph.warnings.routes import Routes

        yield from Routes(survey, losses, relinking).suspicions()
    if any(path.endswith(KEYED_ENDINGS) for path in losses.others):
        from ix_hooks.graph.warnings.configuration import old_keys

        yield from old_keys(survey)
    if losses.others:
        from ix_hooks.graph.warnings.environment import old_variables
        from ix_hooks.graph.warnings.templates import old_templates

        yield from old_templates(survey, relinking)
        yield from old_variables(survey)


def unfinished(survey: Survey) -> Iterator[Suspicion]:
    """Find the edits that were made in only some of their places."""
    from ix_hooks.graph.warnings.additions import missing_additions
    from ix_hooks.graph.warnings.corpus import Corpus
    from ix_hooks.graph.warnings.registries import unregistered
    from ix_hooks.graph.warnings.same_edit import same_edits
    from ix_hooks.graph.warnings.superseded import abandoned, originals

    corpus = Corpus(survey)
    for rule in (same_edits, missing_additions, unregistered, originals, abandoned):
        yield from rule(corpus)
