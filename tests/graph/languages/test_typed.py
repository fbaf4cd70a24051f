"""What the annotated examples cannot say about C#, Kotlin, Scala and Swift."""

import pytest

from ix_hooks.core.project import Project
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.query import targets
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.entry_points import why_run_unseen
from tests.support.examples import EXAMPLES, files_in
from tests.support.graphs import exported

# A function's start, and its end.
FUNCTIONS = {
    "csharp": ("a.cs", "class A { void first() {\n", ";\n} }\n"),
    "kotlin": ("a.kt", "fun first() {\n", "\n}\n"),
    "scala": ("a.scala", "def first() = {\n", "\n}\n"),
    "swift": ("a.swift", "func first() {\n", "\n}\n"),
}


def example(language):
    return files_in(EXAMPLES / language / "shop.txt")


@pytest.mark.parametrize("language", FUNCTIONS)
@pytest.mark.parametrize("body", ["f(" * 500 + ")" * 500, "a" + ".b(1)" * 500], ids=["nested", "chained"])
def test_deep_code_keeps_its_definition(language, body):
    path, start, end = FUNCTIONS[language]
    facts = facts_of(path, start + body + end)
    assert "first" in [definition.name for definition in facts.definitions]
    assert "internal error" not in facts.problem


@pytest.mark.parametrize("language", FUNCTIONS)
def test_broken_and_empty_files_are_read_and_linked(box, language):
    files = {
        f"{cut}/{path}": (text[:cut] + text[cut + 40 :] if cut % 2 else text[:cut]).encode()
        for path, text in example(language).items()
        for cut in range(0, len(text), 97)
    }
    records = exported(box.repo(files, git=False).path)
    assert {record["file"] for record in records if record["type"] == "file"} == set(files)


@pytest.mark.parametrize("language", FUNCTIONS)
def test_a_map_after_changes_equals_a_full_one(box, language):
    files = example(language)
    root = box.repo({path: text.encode() for path, text in files.items()}, git=False).path
    first = root / next(iter(files))
    moved = first.with_stem("Moved")
    earlier = exported(root)
    for change in (
        lambda: first.write_text(first.read_text().replace("Priced", "Valued").replace("Basket", "Cart", 1)),
        lambda: first.rename(moved),
        moved.unlink,
    ):
        change()
        records = exported(root)
        assert records != earlier
        assert records == exported(root, full=True)
        earlier = records


def billing(box, language):
    files = files_in(EXAMPLES / language / "billing.txt")
    return box.repo({path: text.encode() for path, text in files.items()}, git=False).path


@pytest.mark.parametrize(
    ("language", "user", "name", "home"),
    [
        ("csharp", "Program.cs", "Core", "Core/Repo.cs"),
        ("kotlin", "app/Service.kt", "core", "core/"),
        ("scala", "app/Service.scala", "core", "core/"),
        ("swift", "Sources/App/Service.swift", "Core", "Sources/Core/"),
    ],
)
def test_an_import_of_a_whole_namespace_leads_to_what_is_used(box, language, user, name, home):
    records = exported(billing(box, language))
    edges = [r for r in records if (r["file"], r.get("relation"), r.get("name")) == (user, "import", name)]
    assert edges
    assert all(edge["certain"] and edge["target_file"].startswith(home) for edge in edges)


@pytest.mark.parametrize(
    ("language", "name", "path", "snippet"),
    [
        ("scala", "Repo", "core/Repo.scala", "Repo().start()"),
        ("scala", "acme.core.Util.twice", "core/Util.scala", "twice(1)(2).total()"),
        ("csharp", "Acme.Core.Repo", "Core/Repo.cs", "var repo = new Repo();"),
        ("kotlin", "acme.legacy.clamp", "legacy/Util.kt", "oldClamp(1)"),
    ],
)
def test_a_name_means_one_definition(box, language, name, path, snippet):
    root = billing(box, language)
    exported(root)
    graph = EmbeddedGraph.open(Project(str(root)))
    (symbol,) = targets.named(graph, name)
    assert symbol.path == path
    assert snippet in [graph.snippet(site.path, site.line) for site in graph.callers(symbol)]
    graph.close()


@pytest.mark.parametrize(
    ("path", "source", "name", "reason"),
    [
        ("a.cs", "class A : IComparable<A> { public int Rank(A a) => 0; }", "Rank", "extends IComparable"),
        ("a.cs", "class A : Exception { public int Rank(A a) => 0; }", "Rank", ""),
        ("a.kt", "class A : Runnable {\n fun rank() {}\n}\n", "rank", "extends Runnable"),
        ("a.kt", "enum class A {\n ONE;\n fun rank() {}\n}\n", "rank", ""),
        ("a.kt", "class A {\n operator fun plus(a: A) = a\n}\n", "plus", "called by the language"),
    ],
)
def test_what_the_library_or_an_operator_may_call_is_admitted(box, path, source, name, reason):
    root = box.repo({path: source.encode()}, git=False).path
    exported(root)
    graph = EmbeddedGraph.open(Project(str(root)))
    (symbol,) = targets.named(graph, name)
    found = why_run_unseen(graph, symbol, [])
    graph.close()
    assert reason in found
    assert bool(found) == bool(reason)
