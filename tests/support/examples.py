"""Reads the annotated examples. Each is a text file that holds a small project.

A comment above a line says where a name on it leads:

    -- shop/tax.py --
    def rate(): ...
    -- main.py --
    from shop import tax
    #? rate -> shop/tax.py:rate
    tax.rate()

The form is `#?`, `//?`, `--?`, `/*? */` or `<!--? -->`, with an optional relation (`call` by default, or
`overrides`), the name, `->`, and the targets separated by commas. A target is `path`, `path:Qualified.name`
(with `#2` for the second of that name), or `likely` or `guess` and one of those. `none` means no edge, and
`unproven` no certain one. A request's name is its URL up to the query, with `{}` for each part that is not
literal. A file `routes.expected` lists all of an example's routes, as `GET /shelves/{id} path:handler`.

Every example is also edited at random by `tests/graph/link/test_incremental.py`, which compares the updated
graph with a rebuilt one.
"""

import re
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "graph" / "languages" / "examples"
ALL_EXAMPLES = sorted(EXAMPLES.parent.parent.glob("*/examples/*/*.txt"))  # with the frameworks'
_HEADER = re.compile(r"^-- (.+) --\n", re.MULTILINE)
_EXPECTATION = re.compile(r"\s*(?:#|<%#|//|--|/\*|<!--)\? (?:(\w+) )?(\S+) -> (.+?)(?: \*/| -->| %>)?")


def files_in(example):
    """The files of an example, by path. Text above the first header is commentary."""
    parts = _HEADER.split(example.read_text(encoding="utf-8"))[1:]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def expectations(files):
    """Path, line, relation, name and targets, for each annotation. It is about the next line of code."""
    for path, text in files.items():
        waiting = []
        for number, line in enumerate(text.split("\n"), 1):
            if match := _EXPECTATION.fullmatch(line):
                waiting.append(match.groups())
                continue
            assert not re.match(r"\s*(#|//|--|/\*|<!--)\?", line), f"{path}:{number}: malformed annotation"
            for relation, name, targets in waiting:
                is_url = not relation and ("/" in name or "{}" in name)  # which may be put together elsewhere
                assert is_url or name in line, f"{path}:{number} does not mention {name}"
                yield path, number, relation or "call", name, targets.split(", ")
            waiting = []
