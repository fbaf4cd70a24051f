"""The tools, as OpenClaw calls them and through the MCP SDK's own client."""

import json
import re
import signal
import sqlite3
from contextlib import closing

import anyio
import pytest
from mcp import Client, StdioServerParameters

from ix_hooks.core import context
from ix_hooks.core.platform import locks
from ix_hooks.core.project import Project
from ix_hooks.events.event import Event
from ix_hooks.servers.tools.calling import call
from ix_hooks.servers.tools.table import TOOLS
from tests.support.ix import StandIn
from tests.support.openclaw import FILES, tool
from tests.support.sandbox import BIN
from tests.support.transcripts import NO_YAML

# In order: arguments, and something that the answer holds.
CALLS = [
    ("ix-explore", {"query": "total", "budget": 200}, "1\tdef total("),
    ("ix-query", {"symbol": "total", "kind": "function"}, "path=cart.py"),
    ("ix-neighbors", {"symbol": "total", "limit": 2}, "truncated=true"),
    ("ix-impact", {"target": "total"}, "## callers"),
    ("ix-decide", {"touched_paths": ["left.py", "new.py"], "risk_tolerance": "low"}, "## REVIEW\n"),
    ("ix-review", {"base": "main"}, "broken=0"),
    ("ix-locate", {"pattern": "a - b"}, "path=cart.py line=2"),
    ("ix-map", {}, "## stats"),
    ("ix-ingest", {"refresh": True}, "graphCompleted=true"),
    ("ix-docs-tool", {"target": "cart.py", "depth": "full"}, "explain name=total"),
    ("ix-explain", {"symbol": "hub"}, "callers total=20"),
    ("ix-trace", {"symbol": "use_0.py", "to": "total"}, "found=true"),
    ("ix-rank", {"kind": "function", "top": 1}, "name=hub"),
    ("ix-inventory", {"path": ".", "kind": "function"}, "total"),
    ("ix-smells", {}, "smells files="),
    ("ix-stats", {}, "python=35"),
    ("ix-subsystems", {}, "region label="),
    ("ix-health", {}, "backendName=embedded"),
    ("memory_store", {"text": "Sessions <b>live</b> in Redis", "category": "decision"}, "Stored"),
    ("memory_recall", {"query": "redis"}, "&lt;b&gt;live"),
    ("memory_list", {"category": "decision"}, "Redis"),
    ("memory_stats", {}, '"decision": 1'),
    ("ix-history", {"include": ["decisions", "changes"]}, "Redis\n## changes\n- "),
    ("memory_forget", {"query": "red"}, "Nothing was erased"),
    ("memory_forget", {"query": "in redis"}, "Erased"),
    ("document_search", {"query": "signing keys"}, "guide.md:1"),
    (
        "agentxp_publish",
        {"what": NO_YAML, "tried": "pip", "outcome": "succeeded", "learned": "Install pyyaml"},
        "Saved",
    ),
    ("agentxp_search", {"query": NO_YAML}, "Install pyyaml"),
]


@pytest.fixture
def space(box):
    return box.repo({**FILES, "guide.md": "# Keys\nRotate the signing keys."})


def test_every_tool_through_mcp(box, space):
    async def session():
        server = StdioServerParameters(
            command=str(BIN / "ix-hooks"), args=["mcp"], env=box.env, cwd=space.path
        )
        async with Client(server) as client:
            listed = (await client.list_tools()).tools
            results = [await client.call_tool(name, arguments) for name, arguments, _ in CALLS]
            return listed, results, await client.call_tool("ix-rank", {"top": "many"})

    listed, results, refusal = anyio.run(session)
    assert {tool.name for tool in listed} == {name for name, _, _ in CALLS} == set(TOOLS)
    writers = {tool.name for tool in listed if not tool.annotations.read_only_hint}
    assert writers == {"ix-ingest", "memory_store", "memory_forget", "agentxp_publish"}
    for (name, _, expected), result in zip(CALLS, results, strict=True):
        assert not result.is_error, (name, result.content[0].text)
        assert expected in result.content[0].text, name
    assert (refusal.is_error, "`top`" in refusal.content[0].text) == (True, True)


@pytest.mark.parametrize(
    ("name", "arguments", "complaint"),
    [
        ("ix-query", {}, "`symbol` is required"),
        ("ix-decide", {"touched_paths": "cart.py"}, "`touched_paths` must be a list of strings"),
        ("ix-neighbors", {"symbol": "x", "direction": "up"}, "`direction` must be one of"),
        ("ix-neighbors", {"symbol": "x", "depth": 9}, "`depth` must be from 1 to 3"),
        ("memory_store", {"text": "x", "importance": True}, "`importance` must be of type number"),
        ("memory_recall", {"query": "x", "agentId": "ops"}, "`agentId` is not an argument"),
        ("ix-rank", {"kind": "banana"}, "`kind` must be one of"),
        ("ix-explain", {"symbol": " "}, "`symbol` is required"),
        ("ix-explain", {"symbol": "a\ud800"}, "`symbol` holds"),
        ("memory_forget", {"memoryId": "0123456789ab"}, "that `memoryId`"),
        ("ix-query", {"symbol": "total", "kind": "class"}, "without `kind` and `path`"),
        ("ix-locate", {"pattern": "x", "path": "nowhere"}, "Check `path`"),
        ("memory_recall", {"query": "x", "category": "bug", "source": "document"}, "no `category`"),
        ("ix-explain", {"symbol": "--help"}, "unresolved_target"),
    ],
)
def test_a_bad_argument_is_named(space, name, arguments, complaint):
    result = tool(space, name, **arguments)
    assert (result["isError"], complaint in result["text"]) == (True, True)


def test_an_ambiguous_name_is_settled_by_an_argument(space):
    space.write({"twin.py": "def total(): ...\n"})
    for name, key in (("ix-neighbors", "symbol"), ("ix-impact", "target"), ("ix-docs-tool", "target")):
        assert "Choose with `pick`" in tool(space, name, **{key: "total"})["text"]
        picked = tool(space, name, **{key: "total"}, pick=2)
        assert (picked["isError"], "twin.py" in picked["text"], "error" in picked["text"]) == (
            False,
            True,
            False,
        )
    assert "Choose with `to_pick`" in tool(space, "ix-trace", symbol="use_0.py", to="total")["text"]
    assert "found=true" in tool(space, "ix-trace", symbol="use_0.py", to="total", to_pick=1)["text"]


def test_a_method_counts_as_a_function(space):
    space.write({"till.py": "class Till:\n    def ring(self): ...\n"})
    assert "kind=method path=till.py" in tool(space, "ix-query", symbol="ring", kind="function")["text"]


def test_plain_text_is_found_and_limits_hold(space):
    assert "path=cart.py line=1" in tool(space, "ix-locate", pattern="def total(")["text"]
    assert " shown=2 " in tool(space, "ix-neighbors", symbol="hub", direction="depends", limit=2)["text"]
    assert " shown=3 " in tool(space, "ix-inventory", path=".", limit=3)["text"]


# Runs the worker of an MCP call, and names on stderr each process that it starts.
WATCHED_WORKER = """
import runpy, sys
def watch(event, arguments):
    if event in ("subprocess.Popen", "os.posix_spawn", "os.exec", "os.system", "os.fork"):
        print(arguments and arguments[0], file=sys.stderr)
sys.addaudithook(watch)
runpy.run_module("ix_hooks.hosts.tools.calling", run_name="__main__")
"""


def test_many_questions_start_no_more_processes_than_one(box, space):
    def started(name, **arguments):
        asked = json.dumps({"name": name, "arguments": arguments, "agent": "mcp"}).encode()
        done = box.run("python", "-P", "-c", WATCHED_WORKER, cwd=space.path, stdin=asked)
        return json.loads(done.stdout)[0].count("## "), done.stderr.splitlines()

    space.cli("map")
    sections, programs = started("ix-docs-tool", target="cart.py", depth="full")
    assert sections == 5
    assert {program.rpartition("/")[2] for program in programs} == {"git"}  # which lists the files
    assert started("ix-stats") == (1, programs)


def test_a_late_tool_is_unavailable_and_leaves_the_process_as_it_was(space, monkeypatch):
    monkeypatch.chdir(space.path)
    monkeypatch.setattr(TOOLS["ix-stats"], "seconds", 5.25)
    handler = signal.getsignal(signal.SIGTERM)
    with locks.lock(Project(str(space.path)).write_lock, 1, "held"), context.Context() as outer:
        outer.notices.append("not the tool's")
        answer = call("ix-stats", {}, Event())
    assert answer == ("Unavailable: no answer in time. This says nothing about what was asked.", True)
    assert (signal.getsignal(signal.SIGTERM), signal.getitimer(signal.ITIMER_REAL)[0]) == (handler, 0)


def test_a_tool_rebuilds_a_corrupt_graph(space):
    space.cli("map")
    with closing(sqlite3.connect(Project(str(space.path)).graph_path)) as database:
        database.execute("DROP TABLE edges")
    assert "callers total=20" in tool(space, "ix-explain", symbol="hub")["text"]


def test_tools_pass_on_what_ix_says(shop):
    ix = StandIn(shop)
    assert tool(shop, "ix-explain", symbol="cart_total")["text"].startswith("## explain\n```\nexplain as llm")
    assert "Choose with `pick`" in tool(shop, "ix-explain", symbol="describe")["text"]
    ix.set(down=True)
    assert "code=backend_unreachable" in tool(shop, "ix-stats")["text"]
    assert tool(shop, "ix-health")["isError"]


def test_one_agent_cannot_reach_anothers_memory(space):
    stored = tool(space, "memory_store", "ops", text="The vault is in Redis", scope="agent:ops")["text"]
    identity = re.search(r"Stored (\w+)", stored)[1]
    for name, arguments in (
        ("memory_recall", {"query": "redis"}),
        ("memory_recall", {"query": "redis", "scope": "agent:ops"}),
        ("memory_list", {}),
        ("memory_forget", {"memoryId": identity}),
        ("memory_forget", {"query": "redis"}),
        ("ix-history", {"topic": "redis"}),
    ):
        assert "vault" not in tool(space, name, "intern", **arguments)["text"]
    granted = {"scopes": {"agentAccess": {"intern": ["agent:ops"]}}}
    assert "vault" in tool(space, "memory_list", "intern", granted)["text"]


def test_recall_answers_although_the_documents_cannot_be_indexed(box, space):
    tool(space, "memory_store", text="Sessions live in Redis")
    with closing(sqlite3.connect(box.state / "data/memory.db")) as database:
        database.execute("CREATE TRIGGER full BEFORE INSERT ON items BEGIN SELECT RAISE(ABORT, 'no'); END")
    said = tool(space, "memory_recall", query="redis")
    done = space.cli("memory", "recall", "redis")
    assert (said["isError"], done.returncode) == (False, 0)
    for text in (said["text"], done.stdout + done.stderr):
        assert "Sessions live in Redis" in text
        assert "the documents may be out of date" in text
