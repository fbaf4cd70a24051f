"""Turns one file into facts, packed for storing.

A file that is too large, binary or minified is skipped. One with a syntax error, or with a statement that is
nested too deeply, is indexed without the faulty part. If a grammar fails to load, its files are skipped until
it is mended, and `doctor` says so.
"""

from typing import Any, NamedTuple

from ix_hooks.core import disk
from ix_hooks.graph import languages
from ix_hooks.graph.facts import Definition, Facts, pack, pack_table
from ix_hooks.graph.generated.signs import looks_generated
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.index.source import is_minified
from ix_hooks.graph.languages import layout
from ix_hooks.graph.mentions.read import candidates
from ix_hooks.graph.ranking.index import FileText, read_text
from ix_hooks.graph.ranking.paths import is_ranked, is_vendored

TYPE_KINDS = ("class", "interface", "enum", "type")
# A longer template or stylesheet is a saved page, a report or a bundle.
MAX_MARKUP = 150_000


class Extracted(NamedTuple):
    path: str
    checksum: str
    skipped: bool
    problem: str
    definitions: list[tuple[Any, ...]]
    provides: set[str]
    table: bytes
    # For the file's own language, then each other that it holds: its name, references, types and routes.
    references: bytes
    words: bytes  # the candidates for mentions
    text: FileText | None = None
    looks_generated: bool = False


def extract_file(root: str, path: str) -> Extracted:
    checksum = text = ""
    is_source = languages.source_language(path)
    try:
        data = disk.read(root, path)
        checksum = disk.checksum(data)
        text = disk.decode(data, path)
        if not languages.language_of(path):
            return _searched(path, checksum, text)
        if is_source and is_minified(path, text):
            raise disk.Unreadable("minified")
        facts = facts_of(path, text)
        text = languages.code_in(path, text)
        table, references = _packed(path, facts)
    except disk.Unreadable as reason:
        skipped = Extracted(path, checksum, True, str(reason), [], set(), b"", b"", b"")
        # Long lines may still use a name. In a bundle of scripts they only copy the project's own uses.
        if text and languages.source_language(path) not in (None, "typescript"):
            skipped = skipped._replace(references=pack([]), words=pack(candidates(path, text)))
        return skipped._replace(looks_generated=looks_generated(path, text))
    definitions = [_row(definition) for definition in facts.definitions if definition.kind != "route"]
    if is_source:
        last_line = text.removesuffix("\n").count("\n") + 1
        name = path.rpartition("/")[2]
        definitions.append(("", name, name, "file", 1, 1, last_line, ""))
    terms = _text_to_rank(path, text, facts.definitions)
    provides, problem = facts.provides, facts.problem
    words = pack(candidates(path, text, facts))
    read = Extracted(path, checksum, False, problem, definitions, provides, table, references, words, terms)
    return read._replace(looks_generated=looks_generated(path, text))


def _row(definition: Definition) -> tuple[Any, ...]:
    """Give a definition as the table of symbols holds it."""
    key, name, qualified = definition[:3]
    return (key, name, "" if qualified == key else qualified, *definition[3:])


def _searched(path: str, checksum: str, text: str) -> Extracted:
    """Find the mentions in a file that no language reads. It has no facts."""
    words = pack(candidates(path, text))
    return Extracted(
        path, checksum, False, "", [], set(), b"", pack([]), words, _text_to_rank(path, text, [])
    )


def _text_to_rank(path: str, text: str, definitions: list[Definition]) -> FileText | None:
    if not is_ranked(path) or layout.is_test(path) or is_vendored(path):
        return None
    if len(text) > MAX_MARKUP and not languages.is_program(path):
        return None
    return read_text(path, text, definitions)


def _packed(path: str, facts: Facts) -> tuple[bytes, bytes]:
    others = [
        (name, inner.references, _types(inner), _routes(inner)) for name, inner in facts.embedded.items()
    ]
    taken = {key for _, _, types, _ in others for key in types}
    types = [key for key in _types(facts) if key not in taken]
    own = (languages.language_of(path), facts.references, types, _routes(facts))
    try:
        return pack_table(facts), pack([own, *others])
    except ValueError:  # marshal's own limit on nesting
        raise disk.Unreadable("nested too deeply") from None


def _routes(facts: Facts) -> list[tuple[tuple[Any, ...], int, int]]:
    """List the routes with their lines. Each becomes a symbol only if linking finds it to be one."""
    if not facts.routes:
        return []
    symbols = {definition.key: definition for definition in facts.definitions}
    return [(route, symbols[route[1]].start, symbols[route[1]].end) for route in facts.routes]


def _types(facts: Facts) -> list[str]:
    return [definition.key for definition in facts.definitions if definition.kind in TYPE_KINDS]
