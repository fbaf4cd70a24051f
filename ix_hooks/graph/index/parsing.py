"""Runs the extractors of a text's languages and frameworks. Hooks need this without the rest of `extract`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ix_hooks.core import disk
from ix_hooks.graph import frameworks, languages
from ix_hooks.graph.facts import USES, Facts, Region
from ix_hooks.graph.languages.spec import GrammarError
from ix_hooks.graph.languages.syntax import TOO_DEEP

# The most texts whose facts are shared. Each holds its syntax tree.
MAX_SHARED = 1000
_SHARED: ContextVar[dict[tuple[str, str], Facts] | None] = ContextVar("shared facts", default=None)


@contextmanager
def sharing_facts() -> Iterator[None]:
    """Parse each text only once within a block, for work that reads the same files in several ways."""
    token = _SHARED.set({})
    try:
        yield
    finally:
        _SHARED.reset(token)


def facts_of(path: str, text: str) -> Facts:
    """Extract the facts in a file's text, those of its regions in other languages included."""
    shared = _SHARED.get()
    if shared is None:
        return _facts_of(path, text)
    facts = shared.get((path, text)) or _facts_of(path, text)
    if len(shared) < MAX_SHARED:
        shared[path, text] = facts
    return facts


def _facts_of(path: str, text: str) -> Facts:
    facts = Facts()
    _extract(languages.language_of(path) or "", path, text, facts)
    for language, regions in facts.regions.items():
        inner = facts.embedded[language] = facts.for_regions()
        _extract(language, path, _in_place(regions), inner)
        if language in facts.real_lines:
            inner.renumber(facts.real_lines[language])
        facts.definitions += inner.definitions
        facts.problem = facts.problem or inner.problem
    return facts


def _extract(language: str, path: str, text: str, facts: Facts) -> None:
    """Run a language's extractor, then its frameworks. A fault costs nothing beyond this file."""
    spec, source = languages.BY_NAME[language], text.encode()
    try:
        if not languages.source_language(path):
            spec.load(spec.configuration_extractor)(path, source, facts)
            return
        spec.load(spec.extractor)(path, source, facts)
        for name, framework in frameworks.triggered_by(language, path, source).items():
            framework.add_facts(path, source, facts)
            if framework.is_used_by(path, source):
                facts.provides.add(USES + name)
    except RecursionError:
        facts.problem = TOO_DEEP
    except GrammarError as error:
        problem = f"the {language} grammar does not load ({error})"
        raise disk.Unreadable(problem, "Reinstall ix-hooks") from None
    except Exception as error:
        facts.problem = f"indexed in part, after an internal error: {error!r}"


def _in_place(regions: list[Region]) -> str:
    """Join one language's regions into one source, in which each is on the lines that it has in the file."""
    pieces, line = [], 1
    for region in sorted(regions, key=lambda region: region.line):
        if region.line > line:
            pieces.append("\n" * (region.line - line))
        elif pieces:
            pieces.append(" ")
        pieces.append(region.text)
        line = max(line, region.line) + region.text.count("\n")
    return "".join(pieces)
