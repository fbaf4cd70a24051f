"""What the annotated examples cannot say about Java: shapes, missing names and extreme input."""

import sqlite3
from contextlib import closing

import pytest

from ix_hooks.graph.facts import POSITIONAL, REST
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.languages.java import jdk
from ix_hooks.graph.languages.syntax import TOO_DEEP
from tests.support.graphs import exported

TOOL = b"package app; class Tool { Tool use() { return this; } void use(int n) {} void use(String s) {} }"


def calls(box, body):
    source = f"package app; class Main {{ void run(Tool tool, int n) {{\n{body}\ntool.use(); }} }}"
    records = exported(box.repo({"app/Tool.java": TOOL, "app/Main.java": source.encode()}, git=False).path)
    problems = {record.get("problem") for record in records} - {None, ""}
    return {r["line"] for r in records if r.get("relation") == "call" and r["certain"]}, problems


@pytest.mark.parametrize(
    "body",
    [
        "tool" + ".use()\n" * 1500 + ";",
        "tool.use(" + "n +\n" * 1500 + '"");',
        "if (n > 0) {}\nelse " * 1500 + "tool.use();",
    ],
    ids=["calls", "operators", "branches"],
)
def test_long_chains_are_read_in_full(box, body):
    lines, problems = calls(box, body)
    assert lines == {at for at, text in enumerate([*body.split("\n"), "use("], 2) if "use(" in text}
    assert not problems


def test_deep_nesting_costs_only_its_statement(box):
    assert calls(box, "n = " + "(\n" * 5000 + "1" + ")" * 5000 + ";") == ({5003}, {TOO_DEEP})


def test_definitions_and_parameters():
    source = """class A { int size; static final int MAX = 1; A() {}
        void f(A this, int a, int... b) { class L {} } }"""
    facts = facts_of("A.java", source)
    assert [(d.qualified, d.kind, d.role) for d in facts.definitions] == [
        ("A", "class", ""),
        ("A.MAX", "variable", ""),
        ("A.A", "method", "constructor"),
        ("A.f", "method", ""),
        ("A.f.L", "class", "local"),
        ("A.size", "field", ""),
    ]
    assert [p[:3] for p in facts.signatures["A.f"].params] == [("a", POSITIONAL, False), ("b", REST, True)]


def test_a_name_is_missing_only_where_nothing_unseen_could_supply_it(box):
    files = {
        "org/app/Plain.java": "package org.app; class Plain {}",
        "org/app/Heir.java": "package org.app; class Heir extends vendor.Base {}",
        "org/app/Bean.java": "package org.app; import lombok.Data; @Data class Bean {}",
        "org/app/Main.java": """package org.app; import org.app.Gone; import org.Elsewhere;
            class Main { void run(Plain plain, Heir heir, Bean bean) {
                plain.lost(); plain.toString(); heir.lost(); bean.getName(); } }""",
    }
    exported(box.repo({path: text.encode() for path, text in files.items()}, git=False).path)
    (graph,) = box.root.rglob("graph.db")
    with closing(sqlite3.connect(graph)) as database:
        missing = set(database.execute("SELECT wanted_path, wanted FROM unresolved WHERE wanted != ''"))
    assert missing == {("org/app/Gone.java", "Gone"), ("org/app/Plain.java", "Plain.lost")}


def test_every_library_type_loads_and_has_only_listed_bases():
    for name in jdk._lines():
        bases = jdk.table_of(jdk.ROOT + name).signatures[jdk.KEY].bases
        assert all(base[0] == "jdk" for base in bases), name
