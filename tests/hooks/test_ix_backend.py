"""The hooks with Ix, against the stand-in in tests/support."""

import json
import os

import pytest

from ix_hooks.core.platform.locks import lock
from ix_hooks.core.project import Project
from ix_hooks.graph.index import store
from tests.support.ix import GENERATIONS, StandIn, imports_of, node
from tests.support.sandbox import BIN
from tests.support.shop import ALL_ON, FILES

each_generation = pytest.mark.parametrize("generation", GENERATIONS)
TASK = "cart_total is wrong when the basket is empty, please mend it"
BRIEFING = "\x1b[1mIx Briefing\x1b[0m\nGoals (1)\n  Ship the till"


@pytest.fixture
def repo(box):
    """Without an embedded graph."""
    return box.repo(FILES)


def grep(repo, name="cart_total", *args, **env):
    payload = repo.payload("PreToolUse.Grep", {"pattern": name})
    return repo.context("ix-intercept", payload, *args, env=ALL_ON | env)


def before_edit(repo, path="shop/cart.py"):
    return repo.context("ix-pre-edit", repo.payload("PreToolUse.Edit", {"file_path": path}), env=ALL_ON)


def after_edit(repo):
    return repo.context(
        "ix-dependents", repo.payload("PostToolUse.Edit", {"file_path": "shop/cart.py"}), env=ALL_ON
    )


def prompt(repo, text="hello", **env):
    return repo.context("ix-briefing", repo.payload("UserPromptSubmit", prompt=text), env=env)


def stop(repo, **env):
    assert repo.hook("ix-map", repo.payload("Stop"), env=env) == {}
    repo.box.wait_for_maps()


def test_a_search_for_a_definition_gets_its_place_and_no_body(repo):
    StandIn(repo, "0.9")
    hint = grep(repo, "def cart_total")
    assert hint.startswith("[ix] cart_total: function at shop/cart.py:1-2. 2 callers")
    assert "\n" not in hint


@each_generation
def test_a_search_is_answered_once_by_the_rules(repo, generation):
    ix, log = StandIn(repo, generation, noisy=True), repo.box.root / "log"
    sites = {
        True: "checkout in shop/checkout.py; describe in reports/report_0.py",
        False: "shop/checkout.py:6 `return cart_total(basket.items)`; "
        "reports/report_0.py:5 `return cart.cart_total([])`",
    }
    hint = f"[ix] cart_total: function at shop/cart.py:1-2. 2 callers: {sites[generation == '0.9']}"
    assert (grep(repo, IX_DEBUG_LOG=str(log)), grep(repo)) == (hint, "")
    assert ix.commands() == ["locate"] * (2 if generation == "0.9" else 1) + ["callers"]
    assert "[ix-intercept] CMD ix locate --format json -- cart_total\n" in log.read_text()
    quiet = {"IX_NO_UPDATE_CHECK": "1", "IX_STRICT_TARGETS": "1", "NO_COLOR": "1", "IX_MISS_PROBE": "0"}
    assert all(call["cwd"] == str(repo.path) and quiet.items() <= call["env"].items() for call in ix.calls())
    assert not (repo.box.state / "cache/graphs").exists()


@each_generation
def test_only_an_exact_answer_is_believed(repo, generation):
    ix = StandIn(repo, generation)
    assert [grep(repo, name) for name in ("CART_TOTAL", "cart_tot", "describe", "no_such")] == [""] * 4
    assert grep(repo, "unused_helper") == "[ix] unused_helper: function at shop/cart.py:14-15"
    ix.set(lenient=True)
    assert not grep(repo, "describe", "--force")
    ix.set(stale=True)
    assert not grep(repo)
    assert not ix.noted("rejected")


@pytest.mark.parametrize("imports", [1, 9])
def test_an_import_is_not_a_definition(repo, imports):
    nodes = [row for name in ("cart_total", "describe", "sqlite3") for row in imports_of(name, imports)]
    ix = StandIn(repo, "0.9", nodes=nodes)
    assert "cart_total: function at shop/cart.py:1-2. 2 callers" in grep(repo)
    assert (grep(repo, "describe"), grep(repo, "sqlite3")) == ("", "")
    assert not ix.noted("rejected")


def test_a_module_with_a_body_is_a_definition(repo):
    StandIn(repo, "0.9", nodes=[node("Billing", "module", "shop/cart.py", (3, 9))])
    assert grep(repo, "Billing") == "[ix] Billing: module at shop/cart.py:3-9"


def test_a_function_is_not_given_the_callers_of_a_method_of_its_name(repo):
    StandIn(repo, "0.9", nodes=[node("unused_helper", "method", "shop/cart.py", (7, 8))])
    assert grep(repo, "unused_helper") == "[ix] unused_helper: function at shop/cart.py:14-15"


@each_generation
def test_a_file_is_not_given_the_dependents_of_another_of_its_name(repo, generation):
    StandIn(repo, generation)
    repo.write({"reports/cart.py": "", "cart.py": ""})
    assert (before_edit(repo, "reports/cart.py"), before_edit(repo, "cart.py")) == ("", "")
    assert "shop/cart.py has" in before_edit(repo)


def test_a_shell_search_a_glob_and_a_denial(repo):
    ix = StandIn(repo)
    search = repo.payload("PreToolUse.Bash.grep", {"command": "rg 'Basket|no_such' shop; grep checkout a.md"})
    assert repo.context("ix-bash", search, env=ALL_ON) == "[ix] Basket: class at shop/cart.py:5-11"
    glob = repo.payload("PreToolUse.Glob", {"pattern": "**/c*.py", "path": "shop"})
    assert repo.context("ix-intercept", glob, env=ALL_ON).endswith("c*.py: shop/cart.py; shop/checkout.py")
    denying = {"IX_BLOCK_ON_HIGH_CONFIDENCE": "1"}
    first, second = (repo.hook("ix-intercept", repo.payload("PreToolUse.Grep"), env=denying) for _ in "12")
    assert ("reports/report_0.py:5" in first["reason"], second) == (True, {})
    assert not ix.noted("rejected")


@each_generation
def test_before_and_after_an_edit(repo, generation):
    ix = StandIn(repo, generation)
    usage = f"{5 if generation == 'next' else 4} dependents and 6 uses of its members"
    assert f"shop/cart.py has {usage}: medium risk. Most used: cart_total (6)." in before_edit(repo)
    assert [before_edit(repo, path) for path in ("shop/cart.py", "shop/checkout.py", "README.md")] == [""] * 3
    assert [call["argv"][-1] for call in ix.calls()] == ["shop/cart.py", "shop/checkout.py"]
    if generation == "0.9":
        assert (after_edit(repo), after_edit(repo), len(ix.calls("hook"))) == ("", "", 1)
    else:
        assert after_edit(repo) == "[ix] Ix: you changed cart_total\n  checkout"
        sent = json.loads(ix.calls("hook")[0]["stdin"])
        assert (sent["session_id"], sent["tool_input"]) == (
            "session",
            {"file_path": f"{repo.path}/shop/cart.py"},
        )


@each_generation
def test_starting_points_are_tried_once_and_a_lack_of_pro_is_no_error(repo, generation):
    ix, log = StandIn(repo, generation), repo.box.root / "log"
    said = prompt(repo, TASK, IX_DEBUG_LOG=str(log))
    assert ("shop/cart.py:1-2 cart_total (function)\n  Then: shop/checkout.py" in said) == (
        generation != "0.9"
    )
    assert not prompt(repo, TASK)
    assert [(call["argv"][0], call["stdin"]) for call in ix.calls()] == [("context", TASK), ("briefing", "")]
    assert "ERROR" not in log.read_text()


def age(repo, name, seconds):
    (stamp,) = repo.box.state.glob(f"state/projects/*/{name}")
    os.utime(stamp, (stamp.stat().st_mtime - seconds,) * 2)


def test_nothing_is_sent_to_ix_while_the_settings_have_a_fault(repo):
    ix = StandIn(repo, "0.9")
    assert not prompt(repo, TASK, IX_KEEP_EXCHANGES="nope")
    stop(repo, IX_KEEP_EXCHANGES="nope")
    assert not ix.commands()


def test_the_pro_briefing_comes_once_a_window_capped_and_only_with_content(repo):
    ix = StandIn(repo, briefing="Ix Briefing\nGoals (0)\nRecent Changes (3)\n  cart.py")
    assert not prompt(repo)
    ix.set(briefing=BRIEFING)
    age(repo, "briefing", 590)
    assert not prompt(repo)
    age(repo, "briefing", 20)
    said = prompt(repo, TASK)
    assert "starting points" in said
    assert said.endswith("[ix] Project briefing:\nIx Briefing\nGoals (1)\n  Ship the till")
    ix.set(briefing=BRIEFING + "\n  and more" * 500)
    age(repo, "briefing", 601)
    said = prompt(repo, IX_BRIEFING_MAX_CHARS="200")
    assert (len(said), "cut here" in said, len(ix.calls("briefing"))) == (200, True, 3)


def test_under_auto_the_embedded_graph_answers_and_the_briefing_is_fetched_ahead(shop):
    ix = StandIn(shop, backend="auto", briefing=BRIEFING)
    assert "call sites" in shop.context("ix-session", shop.payload("SessionStart.startup"))
    shop.box.wait_for_maps()
    assert "6 call sites" in grep(shop)
    assert "6 dependent files" in before_edit(shop)
    said = prompt(shop, TASK)
    assert ("shop/cart.py" in said, "Ship the till" in said, prompt(shop)) == (True, True, "")
    assert sorted(ix.commands()) == ["briefing", "map", "status"]


def test_under_auto_a_prompt_does_not_wait_for_a_briefing_that_failed_last_time(shop):
    ix, log = StandIn(shop, backend="auto"), shop.box.root / "log"
    for waits in (True, False):
        assert not prompt(shop, IX_DEBUG_LOG=str(log), IX_RETRY_SECONDS="0")
        shop.box.wait_for_maps()
        assert ("waits for the briefing" in log.read_text()) == waits
        log.unlink()
        age(shop, "briefing", 601)
    ix.set(briefing=BRIEFING)
    first = prompt(shop, IX_RETRY_SECONDS="0")
    shop.box.wait_for_maps()
    assert "Ship the till" in first + prompt(shop)


def test_under_auto_ix_answers_without_a_graph_and_its_failure_is_remembered(repo):
    ix = StandIn(repo, backend="auto")
    repo.box.env["IX_AUTO_INDEX"] = "off"
    assert repo.context("ix-session", repo.payload("SessionStart.startup"))
    assert "2 callers" in grep(repo)
    repo.box.wait_for_maps()
    ix.set(down=True)
    assert (grep(repo, "Basket"), grep(repo, "checkout"), len(ix.calls("locate"))) == ("", "", 2)
    ix.set(down=False)
    age(repo, "failed", 121)
    assert "class at" in grep(repo, "Basket")


def test_under_auto_ix_answers_until_the_first_map_has_ended(repo):
    StandIn(repo, backend="auto")
    project = Project(str(repo.path))
    store.open_for_writing(project.graph_path).close()
    with lock(project.write_lock, 0, "a map is running"):
        assert "2 callers" in grep(repo)
    repo.box.wait_for_maps()


def test_a_repeated_name_does_not_use_up_a_shell_lines_lookups(repo):
    StandIn(repo)
    line = "grep -r cart_total shop; grep -r cart_total tests; grep -r cart_total reports; grep -r Basket ."
    said = repo.context("ix-bash", repo.payload("PreToolUse.Bash.grep", {"command": line}), env=ALL_ON)
    assert (said.count("[ix] cart_total"), said.count("[ix] Basket")) == (1, 1)


def test_embedded_never_runs_ix_and_auto_only_for_its_workspaces(shop):
    ix = StandIn(shop, backend="embedded", briefing=BRIEFING)
    for backend in ("embedded", "auto"):
        stop(shop, IX_BACKEND=backend)
        assert "Ship" not in prompt(shop, IX_BACKEND=backend)
        ix.workspaces(shop.box.root)  # which holds the project, but is not it
    assert not ix.calls()


def test_the_old_ix_never_answers_from_another_project(repo):
    ix, moved = StandIn(repo, "0.9", mapped=[]), repo.box.root / "moved"
    ix.workspaces("/srv/other")
    assert (grep(repo), before_edit(repo), prompt(repo, TASK), ix.calls()) == ("", "", "", [])
    ix.workspaces(repo.path, home=moved)
    assert (grep(repo, IX_HOME=str(moved)), ix.commands()) == ("", ["--version"])
    ix.set(generation="0.12", mapped=[str(repo.path)])
    assert grep(repo, IX_HOME=str(moved))


@each_generation
def test_the_automatic_map_is_guarded_and_debounced(repo, generation):
    ix = StandIn(repo, generation, mapped=[])
    del repo.box.env["IX_MAP_DEBOUNCE_SECONDS"], repo.box.env["IX_AUTO_MAP_DEBOUNCE_SECONDS"]
    stop(repo)
    ix.set(mapped=[str(repo.path)], down=True)
    age(repo, "map", 290)
    stop(repo)
    stop(repo, IX_MAP_DEBOUNCE_SECONDS="0")
    assert ix.commands() == ["status", "status"]
    ix.set(down=False)
    age(repo, "map", 301)
    repo.hook("ix-ingest", repo.payload("PostToolUse.Edit", {"file_path": "src/main.unheard"}))
    repo.box.wait_for_maps()
    (call,) = ix.calls("map")
    assert (call["argv"], call["env"]["IX_AUTO_MAP"]) == (["map", str(repo.path), "--silent"], "1")


@pytest.mark.parametrize("trouble", ["missing", "0.9", "next"])
def test_when_ix_is_missing_or_down_the_embedded_graph_does_not_step_in(shop, trouble):
    if trouble == "missing":
        shop.box.env |= {"IX_BACKEND": "ix", "PATH": str(BIN)}
        assert not shop.context("ix-session", shop.payload("SessionStart.startup"))
    else:
        StandIn(shop, trouble, down=True, briefing=BRIEFING)
    assert (grep(shop), before_edit(shop), after_edit(shop), prompt(shop, TASK)) == ("",) * 4


def test_a_hang_is_killed_with_its_children_and_not_repeated(repo):
    ix = StandIn(repo, hangs=["callers"])
    assert grep(repo, IX_CALLERS_TIMEOUT="1") == "[ix] cart_total: function at shop/cart.py:1-2"
    assert ix.children_are_dead()
    assert (grep(repo, "Basket"), ix.commands()) == ("", ["locate", "callers"])


def test_an_answer_does_not_wait_for_a_child_that_holds_the_pipe(repo):
    ix = StandIn(repo, leaves_child=True)
    assert "2 callers" in grep(repo)
    assert ix.children_are_dead()
