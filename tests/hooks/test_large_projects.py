"""In a project too large to list at each edit, the hooks go by what is known to have changed."""

import json
import shutil

import pytest

from ix_hooks.core import git
from ix_hooks.graph.verify.present import FEW_FILES
from tests.support.agents import Agent, replace
from tests.support.shop import ALL_ON, FILES

RENAME = ("shop/cart.py", "def cart_total", "def basket_total")
USER = "from shop.cart import cart_total\n"


@pytest.fixture
def large(box):
    repo = box.repo(FILES | {f"filler/f{number}.py": "" for number in range(FEW_FILES)})
    repo.cli("map")
    return repo


def spy_on_git(agent, tmp_path):
    """Return a function that takes the git commands which the agent's hooks have run."""
    log, folder = tmp_path / "git.log", tmp_path / "spy"
    folder.mkdir()
    place = len(git.command("root"))  # of the subcommand, after the options that every command has
    (folder / "git").write_text(f'#!/bin/sh\necho "${{{place}}}" >> {log}\nexec {shutil.which("git")} "$@"\n')
    (folder / "git").chmod(0o755)
    agent.env["PATH"] = f"{folder}:{agent.repo.box.env['PATH']}"

    def take():
        commands = log.read_text().split() if log.exists() else []
        log.unlink(missing_ok=True)
        return commands

    return take


def explained(agent, hook):
    payload = agent.repo.payload("PostToolUse.Bash", **agent.identity) | agent.last_call
    return agent.repo.box.run(hook, "--explain", stdin=json.dumps(payload).encode(), env=ALL_ON).stderr


def test_an_edit_by_a_tool_starts_no_git(large, tmp_path):
    large.write({"draft.py": USER})
    agent = Agent(large).prompt()
    commands = spy_on_git(agent, tmp_path)
    assert "missing is not defined" in agent.edit("shop/checkout.py", '"checkout"', "missing")
    said = agent.edit(*RENAME)
    assert ("draft.py:1" in said, "shop/checkout.py:6" in said) == (True, True)
    assert commands() == []


def test_a_command_that_names_its_files_has_git_look_at_no_others(large, tmp_path):
    agent = Agent(large).prompt()
    (large.path / "filler/f0.py").touch()
    large.git("status")  # which writes git's index anew
    commands = spy_on_git(agent, tmp_path)
    assert "shop/checkout.py:6" in agent.run("sed -i 's/def cart_total/def basket_total/' shop/cart.py")
    assert set(commands()) == {"cat-file", "check-attr"}
    agent.run("git commit -qam rename")
    assert "diff-index" not in commands()
    agent.run("rm -r reports")
    assert "diff-index" in commands()


def test_files_that_are_as_they_were_are_not_compared_again(shop):
    agent = Agent(shop).prompt()
    assert "shop/checkout.py:6" in agent.edit(*RENAME)
    agent.running("touch run.log")
    assert "as they were when last compared" in explained(agent, "ix-verify")
    shop.write({"late.py": USER})
    assert "late.py:1" in agent.run("sh -c 'python3 -c pass'")


def test_an_emptied_file_is_not_as_it_was_once_it_is_gone(box):
    repo = box.repo({"rates.py": "RATE = 1\n", "main.py": "import rates\n"})
    repo.cli("map")
    agent = Agent(repo).prompt()
    assert not agent.run("truncate -s 0 rates.py")
    assert "main.py:1" in agent.run("rm rates.py")


def test_the_same_change_is_compared_in_each_work_tree(shop):
    agent = Agent(shop).prompt()
    for name in ("one", "two"):
        agent.cwd = shop.path.parent / name
        shop.git("worktree", "add", "-q", str(agent.cwd))
        assert "shop/checkout.py:6" in agent.run("sed -i 's/def cart_total/def basket_total/' shop/cart.py")


def test_a_command_is_not_blamed_for_what_a_stash_brought(shop):
    replace(shop.path / RENAME[0], *RENAME[1:])
    shop.git("stash")
    agent = Agent(shop).prompt()
    assert not agent.run("git stash pop")
    assert not agent.run("sed 's/return 1/return 2/' shop/cart.py > new && mv new shop/cart.py")


def test_a_command_can_break_what_a_build_brought(shop):
    agent = Agent(shop).prompt()
    for path, line in [("cart", "def fresh(): ..."), ("checkout", "from shop.cart import fresh")]:
        agent.running(f"echo '{line}' >> shop/{path}.py")
    assert not agent.batch(agent.called("Bash", command="make"))
    assert "fresh is no longer" in agent.run("sed -i 's/def fresh/def stale/' shop/cart.py")


def test_no_finding_rests_on_a_file_that_changed_unseen(large):
    agent = Agent(large).prompt()
    large.write({"shop/tax.py": "RATE = 1\n"})
    replace(large.path / "reports/report_0.py", "from shop import cart", "\n\nfrom shop import cart")
    assert "Still to do" not in agent.edit("shop/checkout.py", '"checkout"', "1\nfrom shop.tax import RATE")
    assert "reports/report_0.py:7" in agent.edit(*RENAME)


def test_a_checkout_that_no_map_has_followed(large):
    large.write({"filler/f1.py": USER})
    large.commit()
    assert "filler/f1.py:1" in Agent(large).prompt().edit(*RENAME)


def test_the_hooks_of_a_command_ask_git_once(large, tmp_path):
    agent = Agent(large).prompt()
    commands = spy_on_git(agent, tmp_path)
    call = agent.running("sed -i 's/return sum(/return 1 + sum(/' shop/c*.py")
    assert "6 callers" in agent.after_tool("ix-dependents")
    agent.batch(call)
    assert commands().count("diff-index") == 1


def test_dependents_wait_for_a_map_only_if_the_users_have_changed(shop):
    agent = Agent(shop).prompt()
    agent.editing("shop/cart.py", "def cart_total", "# One.\n# Two.\ndef cart_total")
    agent.editing("shop/cart.py", "        return self\n", "        return None\n")
    log = explained(agent, "ix-dependents")
    assert ("Basket.add_item (shop/cart.py:11)" in log, "ix-hooks map" in log) == (True, False)
    shop.write({"late.py": f"{USER}cart_total([])\n"})
    agent.editing("shop/cart.py", "return sum(", "return 1 + sum(")
    log = explained(agent, "ix-dependents")
    assert ("7 callers" in log, "ix-hooks map" in log) == (True, True)


def test_a_command_is_followed_by_a_map_only_if_it_changed_a_mapped_file(box):
    repo = box.repo(FILES)
    repo.write({"draft.py": USER})
    repo.cli("map")
    agent = Agent(repo)
    for command, is_mapped in [
        ("touch run.log", False),
        ("rm draft.p?", True),
        ("sed -i 's/return 1/return 2/' shop/*", True),
        ("python3 -m unittest", False),
        ("git checkout -q .", True),
    ]:
        agent.running(command)
        assert ("AUTOMAP" in explained(agent, "ix-ingest")) == is_mapped, command
        box.wait_for_maps()


def test_the_count_stops_early_for_a_name_that_everything_imports(box):
    repo = box.repo(FILES | {f"many/user_{number}.py": USER for number in range(30)})
    repo.cli("map")
    agent = Agent(repo).prompt()
    said = agent.edit(*RENAME)
    assert said.startswith("[ix] This turn's edits broke at least 20 sites:")
    assert said.endswith("and at least 10 more, which follow as these are fixed")
    assert len(repo.json("verify", status=1)["results"]) == 38
    assert "add_item() now requires count" in agent.edit(
        "shop/cart.py", "(self, item)", "(self, item, count)"
    )
