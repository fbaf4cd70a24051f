"""The parts of the Ix wrapper, and the commands that go through it to the stand-in."""

import json
import os
import subprocess
import sys

import pytest

from ix_hooks.api.backends.commands import FLAGS
from ix_hooks.core.ix import workspaces
from ix_hooks.core.ix.health import backend_health
from ix_hooks.core.platform import processes
from ix_hooks.core.project import Project
from tests.support.ix import GENERATIONS, StandIn, imports_of, node
from tests.support.sandbox import BIN
from tests.support.shop import FILES


@pytest.fixture
def repo(box):
    return box.repo(FILES)


@pytest.mark.parametrize(
    ("text", "roots"),
    [
        ("workspaces:\r\n- root_path: /a b # mine\r\n  default: true\r\n- root_path: /c/", ["/a b", "/c"]),
        ("w:\n  - id: 1\n    root_path: /a\n      long one\n    default: true\n", ["/a long one"]),
        ("- root_path:\n    /a\n- root_path: >-\n    /b\n    c\n", ["/a", "/b c"]),
        ("- root_path: '/it''s: x'\n- root_path: \"/\\u00e9 #1\"", ["/it's: x", "/é #1"]),
        ('{"workspaces": [{"id": 1, "root_path": "/a"}, {root_path: /b, default: true}]}', ["/a", "/b"]),
        ("# root_path: /a\nold_root_path: /b\n- root_path: relative", [""]),
    ],
)
def test_workspaces_in_each_way_that_yaml_writes_them(tmp_path, text, roots):
    (tmp_path / "config.yaml").write_bytes(text.encode())
    assert workspaces.roots(str(tmp_path / "config.yaml")) == roots


def test_a_program_that_ends_as_time_is_up_gives_all_of_its_output(monkeypatch):
    communicate = subprocess.Popen.communicate

    def late(process, feed, seconds):
        process.wait()
        return communicate(process, feed, 0)

    monkeypatch.setattr(subprocess.Popen, "communicate", late)
    done = processes.run(["sh", "-c", "echo whole; echo why >&2"], 30, dict(os.environ))
    assert (done.stdout, done.stderr) == (b"whole\n", b"why\n")


def test_a_program_may_read_all_of_a_large_input_or_none():
    feed = os.urandom(1_000_000)
    assert processes.run(["cat"], 30, dict(os.environ), feed).stdout == feed
    assert processes.run([sys.executable, "-c", "exit(3)"], 30, dict(os.environ), feed).returncode == 3


QUERIES = [
    "callers cart_total --limit 5 --kind function",
    "callees checkout",
    "imports shop/checkout.py",
    "imported-by shop/cart.py",
    "locate describe --pick 2",
    "impact Basket.add_item --depth 2",
    "depends cart_total --depth 2",
    "trace cart_total --upstream",
    "trace checkout --to cart_total",
    "explain describe --path reports",
    "overview Basket",
    "read shop/cart.py:1-2",
    "search cart --limit 3",
    "text --limit 3 cart",
    "inventory --kind file",
    "rank --by callers --kind function --top 3",
    "smells",
    "subsystems",
    "stats",
    "context --from-issue README.md --lean",
    "map",
]


def test_every_command_that_ix_has_goes_to_it(repo):
    ix = StandIn(repo)
    assert {query.split()[0] for query in QUERIES} == set(FLAGS)
    for name, *words in (query.split() for query in QUERIES):
        done = repo.cli(name, "--format", "json", *words)
        assert (done.returncode, done.stderr) == (0, ""), (name, done.stdout, done.stderr)
        json.loads(done.stdout)
        asked = ix.calls()[-1]["argv"]
        assert asked[0] == name
        assert {word for word in words if word.startswith("-")} <= set(asked)
    assert not (repo.box.state / "cache/graphs").exists()


@pytest.mark.parametrize("generation", GENERATIONS)
def test_a_miss_or_an_ambiguity_exits_1_with_the_record(repo, generation):
    StandIn(repo, generation)
    for command in ("locate", "callers"):
        assert repo.json(command, "no_such", status=1)["error"] == "unresolved_target"
        record = repo.json(command, "describe", status=1)
        assert (record["error"], len(record["candidates"])) == ("ambiguous_target", 2)
    assert repo.json("impact", "CART_TOTAL", status=1)["suggestions"] == ["cart_total"]
    done = repo.cli("callers", "no_such", "--format", "llm")
    assert (done.returncode, done.stdout.split()[:2]) == (1, ["error", "code=unresolved_target"])


@pytest.mark.parametrize("imports", [0, 9])
def test_the_old_ix_answers_for_a_function_and_not_for_its_imports(repo, imports):
    ix = StandIn(repo, "0.9", nodes=imports_of("cart_total", imports) + imports_of("describe", imports + 2))
    function = {"kind": "function", "path": "shop/cart.py"}
    for command in ("locate", "callers", "depends"):
        assert repo.json(command, "cart_total")["resolvedTarget"].items() >= function.items()
    assert repo.json("read", "cart_total").items() >= function.items()
    assert repo.json("trace", "cart_total")["target"].items() >= function.items()
    repo.json("trace", "checkout", "--to", "cart_total")
    assert repo.json("locate", "cart_total")["resolvedTarget"]["id"] in ix.calls("trace")[-1]["argv"]
    paths = [row["path"] for row in repo.json("callers", "describe", status=1)["candidates"]]
    assert paths == ["shop/checkout.py", "reports/report_0.py"]
    assert repo.json("callees", "describe", "--pick", "2")["resolvedTarget"]["path"] == paths[1]


@pytest.mark.parametrize("generation", GENERATIONS)
def test_path_chooses_the_target_in_every_version(repo, generation):
    ix = StandIn(repo, generation)
    assert repo.json("callees", "describe", "--path", "reports")["resolvedTarget"]["path"].startswith("rep")
    for command in ("callers", "imports", "imported-by", "impact"):
        assert repo.cli(command, "describe", "--path", "reports").returncode == 0
    for target in ("cart_total", "cart.py"):
        assert repo.json("callers", target, "--path", "nowhere", status=1)["error"] == "unresolved_target"
    assert repo.json("read", "Basket.add_item")["symbol"] == "add_item"
    assert not ix.noted("rejected")


def test_every_command_of_the_old_ix_means_the_same_definition(repo):
    StandIn(repo, "0.9", nodes=[node("unused_helper", "method", "shop/cart.py", (7, 8))])
    for command in ("locate", "callers", "explain", "impact"):
        assert repo.json(command, "unused_helper")["resolvedTarget"]["kind"] == "function"
    assert repo.json("read", "checkout")["targetType"] == "file-range"
    repo.write({"reports/cart.py": ""})
    assert repo.json("impact", "reports/cart.py", status=1)["error"] == "unresolved_target"


def test_text_is_ixs_own_and_paths_are_read_from_the_current_directory(repo):
    StandIn(repo)
    assert repo.cli("impact", "cart.py", cwd="shop").stdout == "impact as text shop/cart.py\n"
    assert repo.cli("subsystems", "Nowhere", "--format", "llm").stdout.startswith("error code=unknown_target")


@pytest.mark.parametrize("generation", GENERATIONS)
def test_an_id_a_method_at_the_end_of_a_path_and_a_text_fallback(repo, generation):
    StandIn(repo, generation)
    identity = repo.json("locate", "cart_total")["resolvedTarget"]["id"]
    assert repo.json("impact", identity)["resolvedTarget"]["name"] == "cart_total"
    assert repo.json("trace", "checkout", "--to", "Basket.add_item")["to"] == {"name": "add_item"}
    assert repo.json("callers", "unused_helper")["resultSource"] == "text"
    assert repo.json("callers", "unused_help", status=1)["error"] == "unresolved_target"


def test_ix_is_not_given_a_pattern_that_ripgrep_would_take_for_flags(repo):
    ix = StandIn(repo, "0.9")
    assert repo.cli("text", "--", "--files").returncode == 0
    assert ix.calls("text")[0]["argv"][-1] == r"\--files"


def test_a_failure_in_text_is_not_blamed_on_the_server(repo):
    StandIn(repo, mapped=[]).workspaces()
    assert "is not mapped by Ix" in repo.cli("stats").stderr
    assert repo.json("text", "(", status=1)["error"] == "ix_failed"


def test_what_ix_lacks_is_answered_by_the_embedded_graph_or_named(repo):
    StandIn(repo, "0.9")
    lean = ("context", "--from-issue", "README.md", "--lean")
    assert repo.json(*lean, status=1)["error"] == "unsupported_by_ix"
    done = repo.cli(*lean, "--limit", "2")
    assert "shop/cart.py" in done.stdout
    assert "Ix 0.12 has no `context --limit`, so the embedded graph answers" in done.stderr
    assert repo.json("tests", "cart_total")["results"]


@pytest.mark.parametrize("generation", GENERATIONS)
def test_status_names_the_backend_and_unavailable_is_not_a_miss(repo, generation):
    ix = StandIn(repo, generation)
    assert (
        repo.json("status").items() >= {"backendName": "ix", "graphCompleted": True, "currentRev": 7}.items()
    )
    ix.set(down=True)
    assert "ix docker start" in repo.json("status", status=1)["backendNote"]
    assert repo.json("callers", "cart_total", status=1)["error"] == "backend_unreachable"
    ix.workspaces("/srv/other")
    assert repo.json("callers", "cart_total", status=1)["error"] == "workspace_not_mapped"
    asked = len(ix.calls())
    assert "Backend  embedded (IX_BACKEND=auto;" in repo.cli("status", env={"IX_BACKEND": "auto"}).stdout
    assert len(ix.calls()) == asked


def test_the_health_of_the_backend_comes_with_a_remedy(repo, monkeypatch):
    def health(backend, path):
        monkeypatch.setenv("IX_BACKEND", backend)
        monkeypatch.setenv("PATH", str(path))
        found = backend_health(Project(str(repo.path)))
        return found.name, found.ok, found.remedy.partition(" ")[0]

    ix = StandIn(repo)
    assert health("auto", BIN) == ("embedded", True, "")
    assert health("ix", BIN) == ("ix", False, "Install")
    assert health("ix", ix.directory) == ("ix", True, "")
    ix.set(mapped=[])
    assert health("ix", ix.directory) == ("ix", False, "Run")
    ix.set(down=True)
    assert health("auto", ix.directory) == ("embedded", False, "Start")
