"""A stored item that cites a file or a definition is marked once that is gone, and never otherwise."""

import json
import time
from pathlib import Path

import pytest

from ix_hooks.api.memory.gone import Checker, describe
from ix_hooks.core import git
from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps
from ix_hooks.graph.history.removals import Removals, removals_job
from ix_hooks.graph.index import parsing
from ix_hooks.graph.index.update import update
from ix_hooks.memory.item import Item
from ix_hooks.memory.scopes import access_at

HEADERS = "def parse_etags(text): ...\ndef split_header(text): ...\n"
BEFORE = {
    "web/headers.py": HEADERS + "def quote_value(): ...\ndef url_join(): ...\nMAX_TAGS = 3\n",
    "web/views.py": "from web.headers import (\n    parse_etags,\n)\nparse_etags('')\n",
    "web/cart.py": """
        import os
        API_TOKEN = os.environ["API_TOKEN"]
        class Cart:
            coupon_code = None
            def total(self): ...
            def get(self): ...
            def lift(self): ...
        class Order:
            def total(self): ...
            def save(self): ...
        class PriceRule: ...
        """,
    "web/settings.py": "CACHE_SECONDS = 5\n",
    "web/old.py": "def unused(): ...\n",
    "web/tax.py": "RATES = [1, 2, 3]\n",
    "legacy/jobs/nightly.sh": "echo nightly\n",
    "dist/app.js": "var a = 1\n",
    "config.toml": "a = 1\n",
    "a/util.py": "a = 1\n",
    "b/util.py": "b = 2\n",
    "ui/list.test.js": "function useEffect() {}\n",
    "ui/list.js": "import { useEffect } from 'react'\nexport const sortRows = (rows) => rows\n",
    "retry/retry.go": "package retry\nfunc (p *Policy) NextDelay() int { return 0 }\ntype Policy struct{}\n",
    "src/Bill.java": "class Bill {\n  public int roundUp(int a) { return a; }\n}\n",
    "src/spawn.c": "void spawn_wave(int n) {}\n",
    "lib/pool.cr": "def check_out(pool), do: pool\n",
}
AFTER = {
    "web/headers.py": "from urls import url_join\n# parse_etags was here\ndef split_header(text): ...\n",
    "web/quoting.py": "def quote_value(): ...\nopen('config.toml')\n",
    "web/cart.py": """
        class Base:
            def save(self): ...
        class Cart:
            def add(self): ...
        class Order(Base):
            def total(self): ...
        """,
    "web/settings.py": "",
    "web/tax.py": None,
    "web/vat.py": BEFORE["web/tax.py"],
    ".gitignore": "dist/\n",
    "CHANGELOG.md": "parse_etags is history\n",
    "ui/list.js": "import { useEffect } from 'react'\n",
    "retry/retry.go": "package retry\ntype Policy struct{}\n",
    "src/Bill.java": "class Bill {\n}\n",
    "src/spawn.c": "void spawn(int n) {}\n",
    "lib/pool.cr": "def checkout(pool), do: pool\n",
    **dict.fromkeys(["web/old.py", "legacy/jobs/nightly.sh", "dist/app.js", "config.toml", "a/util.py"]),
    "ui/list.test.js": None,
}
GONE = {
    "Use `parse_etags` for that": ["parse_etags"],
    "Call parse_etags(), which handles deleted rows.": ["parse_etags"],
    "We replaced the regex with headers.parse_etags": ["headers.parse_etags"],
    "Cart.total rounds down, as does Order.total": ["Cart.total"],
    "Ask p.NextDelay() first": ["p.NextDelay"],
    "See Cart#get and `lift`": ["Cart#get", "lift"],
    "A PriceRule holds at most MAX_TAGS.": ["PriceRule", "MAX_TAGS"],
    "The bug is at web/old.py:12.": ["web/old.py"],
    "It is in old.py, or ./a/util.py": ["old.py", "a/util.py"],
    "Run web/old.py::unused": ["web/old.py", "unused"],
    "Cron jobs live in legacy/jobs, under `legacy/`": ["legacy/jobs", "legacy/"],
    "sortRows, Policy.NextDelay, roundUp and spawn_wave": [
        "sortRows",
        "Policy.NextDelay",
        "roundUp",
        "spawn_wave",
    ],
}
NOT_GONE = [
    "Use `split_header` in web/headers.py, and util.py",
    "We call requests.get and `useEffect`",
    "quote_value moved, url_join comes from a library, and Order.save is inherited",
    "Set CACHE_SECONDS and API_TOKEN; the column is coupon_code",
    "See https://example.com/web/old.py, /srv/app/web/old.py, ~/web/old.py and ../other/web/old.py",
    "The bundle is dist/app.js, and users have a config.toml",
    "We will add web/export.py with export_rows()",
    "We removed `parse_etags` and web/old.py",
    "Dead code removed:\n- `old.py`, which nothing ran\n- `parse_etags`",
    "PriceRule was deleted in May",
    "check_out is in a language that is not read",
    "The total is unused, and we lift the legacy limit",
    "It stops at web/old.py…",
]


def gone(repo, text, **fields):
    access = access_at(str(repo.path))
    item = Item(**{"text": text, "scope": access.own, "time": time.time() - 60} | fields)
    return Checker(access).gone(item)


def names(repo, text, **fields):
    return [one["name"] for one in gone(repo, text, **fields)]


def remap(repo):
    update(Project(str(repo.path)))


@pytest.mark.parametrize("state", ["unmapped and uncommitted", "mapped and committed", "never mapped"])
def test_what_is_gone_is_marked_and_nothing_else(box, state):
    repo = box.repo(BEFORE)
    if state != "never mapped":
        remap(repo)
    assert not any(names(repo, text) for text in GONE)
    repo.write(AFTER)
    for folder in ("legacy/jobs", "legacy"):
        (repo.path / folder).rmdir()
    if state != "unmapped and uncommitted":
        repo.commit()
        assert describe(gone(repo, "See web/tax.py")) == "web/tax.py is now web/vat.py"
    if state == "mapped and committed":
        remap(repo)
    assert {text: names(repo, text) for text in GONE} == GONE
    assert {text: found for text in NOT_GONE if (found := names(repo, text))} == {}


@pytest.fixture
def web(box):
    """A repository whose last commit deleted `parse_etags`."""
    repo = box.repo({"headers.py": HEADERS})
    repo.write({"headers.py": "def split_header(text): ...\n"})
    repo.commit()
    remap(repo)
    return repo


def test_a_definition_that_comes_back_loses_its_mark_in_that_work_tree_alone(web, box):
    other = web.work_tree(box.root / "other")
    assert names(other, "Use parse_etags") == ["parse_etags"]
    other.git("checkout", "-q", "HEAD~")
    assert names(other, "Use parse_etags") == []
    assert names(web, "Use parse_etags") == ["parse_etags"]


@pytest.mark.parametrize("has_git", [True, False])
def test_what_was_never_committed_is_known_from_the_graph(box, has_git):
    repo = box.repo({"headers.py": HEADERS}, git=has_git)
    repo.write({"draft.py": "def try_again(): ...\n"})
    remap(repo)
    repo.write({"draft.py": None})
    assert names(repo, "try_again is in draft.py") == ["try_again", "draft.py"]
    remap(repo)
    assert names(repo, "try_again is in draft.py") == ["try_again", "draft.py"]


def test_what_is_not_merged_yet_is_not_gone(web):
    web.git("checkout", "-qb", "feature")
    web.write({"draft.py": "def try_again(): ...\n"})
    web.commit()
    remap(web)
    web.git("checkout", "-q", "-")
    assert names(web, "try_again is in draft.py") == []
    remap(web)
    assert names(web, "try_again is in draft.py") == []


def test_what_may_be_about_something_else_is_not_marked(web):
    assert names(web, "Use parse_etags", scope="global") == []
    assert names(web, "Use parse_etags", time=time.time() + 90 * 86400) == []
    assert names(web, "We will write parse_etags", time=time.time() + 60) == []


def test_git_is_not_asked_again_about_names_that_were_never_here(web, monkeypatch):
    time.sleep(0.03)  # a map does not trust the stamp of a file that has only just changed
    remap(web)
    names(web, "Use useEffect")
    checker = Checker(access := access_at(str(web.path)))
    monkeypatch.setattr(git, "run", lambda *_, **__: pytest.fail("git was run"))
    assert checker.gone(Item(text="Use useEffect, split_header and docs/plan.md", scope=access.own)) == []


def test_history_that_is_slow_to_read_is_read_in_the_background(web):
    access = access_at(str(web.path))
    removals = Removals(access.project, 0.0)
    assert removals.of("parse_etags", is_suspect=False) == []
    removals_job(access.project).wait(30)
    assert [one.path for one in Removals(access.project, 0.0).of("parse_etags", False)] == ["headers.py"]


def test_every_view_has_the_mark_and_no_cache_has_the_text(web):
    row = {"text": "Conditional requests go through parse_etags and zebra_crossing", "category": "decision"}
    web.box.run("ix-hooks", "memory", "import", "-", cwd=web.path, stdin=json.dumps(row).encode())
    mark = "[gone: parse_etags is no longer defined]"
    prompt = web.payload("UserPromptSubmit", prompt="How do conditional requests work?")
    assert mark in web.context("ix-recall", prompt)
    assert mark in web.context("ix-briefing", prompt | {"session_id": "another"})
    assert mark in web.cli("memory", "list", "--format", "llm").stdout
    (found,) = web.json("memory", "recall", "conditional requests")["results"]
    assert found["gone"] == [{"kind": "definition", "name": "parse_etags"}]
    kept = Path(Stamps(Project(str(web.path))).directory).glob("removals*")
    assert {"zebra" in file.read_text() for file in kept} == {False}


def test_the_past_is_parsed_once_and_the_present_each_time(web, monkeypatch):
    assert names(web, "Use parse_etags") == ["parse_etags"]
    with monkeypatch.context() as patch:
        patch.setattr(parsing, "facts_of", lambda *_: pytest.fail("a file was parsed"))
        assert names(web, "Use parse_etags") == ["parse_etags"]
    web.write({"etags.py": "def parse_etags(text): ...\n"})
    assert names(web, "Use parse_etags") == []
