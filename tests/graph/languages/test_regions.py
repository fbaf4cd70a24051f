"""A made-up language, `.card`, holds code of others between fences. It is a module and a row."""

import re
import sys
from types import ModuleType

import pytest

from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.index.update import update
from ix_hooks.graph.languages.spec import LanguageSpec
from ix_hooks.graph.link.resolver import Resolver
from tests.support.graphs import exported

CARD = """Prose that calls rate() is no code.
```python
from tax import Base, rate
```
More prose.
```typescript
import { show } from "./view";
show();
```
```python
class Price(Base):
    def total(self):
        return rate().apply()
```
"""
TAX = """class Base:
    def total(self): ...
class Flat:
    def apply(self): ...
class Tiered:
    def apply(self): ...
def rate():
    return Flat()
"""


def extract(path, source, facts):
    text = source.decode()
    for fence in re.finditer(r"(?s)```(\w+)\n(.*?)```", text):
        facts.embed(fence[1], fence[2], text.count("\n", 0, fence.start(2)) + 1)


@pytest.fixture(autouse=True)
def card(monkeypatch):
    module = ModuleType("ix_hooks.graph.languages.card.reader")
    module.extract, module.Resolver = extract, Resolver
    monkeypatch.setitem(sys.modules, module.__name__, module)
    spec = LanguageSpec("card", (".card",), "reader:extract", "reader:Resolver")
    monkeypatch.setitem(languages.BY_NAME, "card", spec)
    monkeypatch.setitem(languages._BY_ENDING, ".card", spec)
    monkeypatch.setattr(languages, "ENDINGS", (*languages.ENDINGS, ".card"))


def calls(records):
    edges = (r for r in records if r["type"] == "edge" and r["file"] == "a.card" and r["relation"] == "call")
    return {(r["line"], r["name"], r["target_file"], r["target_line"], r["certain"]) for r in edges}


def test_each_region_is_read_and_linked_by_its_language_on_the_lines_of_the_file(box):
    repo = box.repo({"a.card": CARD, "tax.py": TAX, "view.ts": "export function show() {}\n"}, git=False)
    records = exported(repo.path)
    assert calls(records) == {
        (8, "show", "view.ts", 1, True),
        (13, "rate", "tax.py", 7, True),
        (13, "apply", "tax.py", 4, True),
    }
    own = [r for r in records if r["file"] == "a.card"]
    assert {(r["qualified"], r["line"]) for r in own if r["type"] == "symbol"} == {
        ("Price", 11),
        ("Price.total", 12),
    }
    assert [(r["line"], r["target_line"]) for r in own if r["type"] == "override"] == [(12, 2)]


@pytest.mark.parametrize(
    "edit", [{"tax.py": TAX.replace("Flat()", "Tiered()")}, {"view.ts": "export function hide() {}\n"}]
)
def test_a_file_is_linked_again_for_what_any_of_its_regions_looked_up(box, edit):
    repo = box.repo({"a.card": CARD, "tax.py": TAX, "view.ts": "export function show() {}\n"}, git=False)
    before = calls(exported(repo.path))
    repo.write(edit)
    assert update(Project(str(repo.path))).linked == 2
    after = exported(repo.path)
    assert calls(after) != before
    assert after == exported(repo.path, full=True)


def test_a_syntax_error_in_a_region_has_the_line_of_the_file_and_spares_the_rest():
    facts = facts_of("a.card", CARD.replace("show();", "show(;"))
    assert facts.problem == "syntax error at line 8"
    assert "Price.total" in [definition.key for definition in facts.definitions]


def test_a_template_tag_of_several_lines_moves_no_style():
    facts = facts_of("a.html", "<p>\n<style>\n{% if a\n%}b {}\n.note {\n}\n</style>\n")
    extents = [(each.key, each.line, each.end) for each in facts.definitions]
    assert extents == [("template a", 1, 7), (".note", 5, 6)]
