"""`rank`, `smells`, `subsystems` and `stats`, through the installed command."""

import pytest

TEAMS = {
    "billing": ("invoice", "tax", "ledger", "refund"),
    "shipping": ("parcel", "route", "carrier", "label"),
}


def teams(place=lambda team, name: f"{team}/{name}"):
    """Two groups of files in which each calls all those before it, and one call from group to group."""
    files = {}
    for team, names in TEAMS.items():
        for position, name in enumerate(names):
            used = [(team, other) for other in names[:position]] + [("billing", "invoice")] * (
                name == "label"
            )
            imports = "".join(f"from {place(*u).replace('/', '.')} import {u[1]}\n" for u in used)
            calls = "".join(f"    {other}()\n" for _, other in used)
            files[f"{place(team, name)}.py"] = f"{imports}def {name}():\n{calls}    return 1\n"
    return files


@pytest.fixture
def shop(box):
    test = "from billing.tax import tax\nfrom shipping.route import route\ndef test_all(): tax(); route()\n"
    return box.repo(teams() | {"tests/test_all.py": test, "billing/__init__.py": ""})


def test_stats_agree_with_the_export(shop):
    found = shop.json("stats")
    assert found["nodes"] == {
        "total": 19,
        "byKind": [{"kind": "file", "count": 10}, {"kind": "function", "count": 9}],
    }
    assert {"predicate": "CALLS", "count": 15} in found["edges"]["byPredicate"]
    assert found["edges"]["total"] == shop.cli("export").stdout.count('"edge"')
    assert "10 files, 1 of them tests" in shop.cli("stats").stdout
    assert shop.cli("stats", "--format", "llm").stdout.startswith("files total=10 tests=1 python=10\n")


def test_rank_filters_and_says_when_it_is_cut(shop):
    def ranked(*args):
        found = shop.json("rank", "--by", "callers", "--kind", "function", "--top", "2", *args)
        return [(row["name"], row["score"]) for row in found["results"]], found["summary"]["evaluated"]

    assert ranked() == ([("invoice", 4), ("tax", 3)], 9)
    assert ranked("--no-tests") == ([("invoice", 4), ("parcel", 3)], 8)
    assert ranked("--path", "./shipping", "--exclude-path", "parcel") == ([("route", 3), ("carrier", 1)], 3)
    lines = shop.cli("rank", "--by", "importers", "--kind", "file", "--top", "1", "--format", "llm").stdout
    assert lines.endswith("shown=1 truncated=true\nfile path=billing/invoice.py score=4\n")


def test_rank_of_a_class_counts_its_members_as_impact_does(box):
    repo = box.repo(
        {
            "a.py": "class A:\n  def f(self): self.g()\n  def g(self): ...\nclass AB: ...\n"
            "def make(): return A()",
            "b.py": "from a import make, AB\ndef one(): make().f(); make().g()\ndef two(): AB()",
            "c.py": "from a import A",
        }
    )
    dependents = repo.json("rank", "--by", "dependents", "--kind", "class")["results"]
    assert [(row["name"], row["score"]) for row in dependents] == [("A", 3), ("AB", 1)]
    members = repo.json("rank", "--by", "members", "--kind", "class")["results"]
    assert [(row["name"], row["score"]) for row in members] == [("A", 2), ("AB", 0)]


def test_regions_have_measures_and_no_tests(shop):
    found = shop.json("subsystems")
    assert (found["file_count"], found["region_count"], found["levels"]) == (9, 2, 1)
    assert [(r["label"], r["files"], r["cohesion"], r["coupling"]) for r in found["regions"]] == [
        ("billing", 5, 1.0, 0.14),
        ("shipping", 4, 0.86, 0.14),
    ]
    target = shop.json("subsystems", "shipping/route.py")["target"]
    assert (target["label"], target["uses"], target["tests"]) == (
        "shipping",
        [{"label": "billing", "links": 1}],
        1,
    )
    assert "above all on billing" in shop.cli("subsystems", "SHIP", "--explain").stdout
    assert [row["name"] for row in shop.json("subsystems", "--list")["scores"]] == ["shipping", "billing"]
    assert shop.json("subsystems", "--level", "2")["regions"] == []
    assert 'n1 -->|"1"| n0' in shop.cli("subsystems", "--format", "mermaid").stdout
    assert "shown=1 truncated=true" in shop.cli("subsystems", "--limit", "1", "--format", "llm").stdout


def test_regions_follow_links_rather_than_folders(box):
    repo = box.repo(teams(lambda team, name: f"layer{TEAMS[team].index(name) % 2}/{name}"))
    found = repo.json("subsystems", "--detailed")["regions"]
    stems = {frozenset(path[7:-3] for path in region["members"]) for region in found}
    assert stems == set(map(frozenset, TEAMS.values()))


def test_long_folders_are_shortened_in_labels(box):
    repo = box.repo(teams(lambda team, name: f"{team}/a/b/c/d/api/{name}"))
    labels = [region["label"] for region in repo.json("subsystems")["regions"]]
    assert labels == ["billing/.../d/api", "shipping/.../d/api"]


def test_a_region_that_is_misspelt_or_ambiguous(shop):
    miss = shop.json("subsystems", "shiping", status=1)
    assert (miss["error"], miss["suggestions"][0]) == ("unknown_target", "shipping")
    assert shop.json("subsystems", "ing", status=1)["error"] == "ambiguous_target"
    assert shop.json("subsystems", "ing", "--pick", "2")["target"]["label"] == "shipping"


def test_regions_are_the_same_for_any_hash_seed_and_history(box):
    # A ring has many equally good divisions, so any dependence on order shows.
    ring = {f"m{n}.py": f"import m{(n + 1) % 40}\n" for n in range(40)}
    repo = box.repo(dict(list(ring.items())[20:]))
    repo.cli("map")
    repo.write(ring)
    ask = ("subsystems", "--detailed", "--explain")
    first = repo.cli(*ask, env={"PYTHONHASHSEED": "1"}).stdout
    repo.cli("map", "--full")
    assert "m39.py" in first
    assert repo.cli(*ask, env={"PYTHONHASHSEED": "2"}).stdout == first


def test_smells_in_each_format(box):
    repo = box.repo(
        {"a.py": "import b", "b.py": "import a", "[red]/x.py": "def x(): ...", "y.py": "def y(): ..."}
    )
    found = repo.json("smells")
    assert [(row["smell"], row["file"]) for row in found["candidates"]] == [
        ("has_smell.import_cycle", "a.py"),
        ("has_smell.orphan_file", "[red]/x.py"),
        ("has_smell.orphan_file", "y.py"),
    ]
    assert repo.json("smells", "--list", "--path", "b.py")["smells"][0]["entity_id"] == "a.py"
    text = repo.cli("smells", "--limit", "1").stdout
    assert "a.py:1 imports b.py; b.py:1 imports a.py" in text
    assert "2 orphan files; showing 1" in text
    assert "total=3 shown=2 truncated=true" in repo.cli("smells", "--limit", "1", "--format", "llm").stdout


def test_a_project_without_code(box):
    repo = box.repo({"README.md": "Hello"})
    assert repo.json("stats")["nodes"]["total"] == 0
    assert repo.json("smells")["count"] == 0
    assert "No regions" in repo.cli("subsystems").stdout
    assert "Nothing of kind class" in repo.cli("rank", "--by", "members", "--kind", "class").stdout


def test_a_folder_names_its_region(box):
    repo = box.repo(teams(lambda team, name: f"app/{team}/{name}"))
    assert repo.json("subsystems", "app/billing/")["target"]["label"] == "billing"
    assert repo.json("subsystems", ".", cwd="app/shipping")["target"]["label"] == "shipping"
    assert {row["label"] for row in repo.json("subsystems", "app")["regions"]} == set(TEAMS)
