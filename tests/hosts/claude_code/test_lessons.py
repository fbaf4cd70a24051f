"""Lessons in the real Claude Code."""

from tests.support.host import use

BUILD = '#!/bin/sh\n[ -n "$SHOP_REGION" ] || { echo "error: SHOP_REGION is not set" >&2; exit 1; }\n'


def test_the_next_session_receives_the_fix_with_the_error(host, box):
    repo = box.repo({"build": BUILD})
    (repo.path / "build").chmod(0o755)
    first = host.session(
        repo, [use("Bash", command="./build"), use("Bash", command="SHOP_REGION=eu ./build")]
    )
    box.wait_for_maps()
    assert "external_experience" not in first.received()
    for command in ("./build", "./build 2>&1 | tail -3"):
        later = host.session(repo, [use("Bash", command=command)])
        assert later.received().count("`SHOP_REGION=eu ./build` worked where `./build` failed.") == 1
        assert not later.failed_hooks()
    steps = [use("Bash", command=f"ix-hooks lessons {verb}") for verb in ("pause", "status")]
    assert (
        "Lessons are paused, in local mode"
        in host.session(repo, steps, prompt="/xp pause", allowed=()).received()
    )


def test_a_time_out_is_no_success_and_a_change_of_folder_is_a_fix(host, box):
    slow = "import os, time\nos.environ['REGION']\ntime.sleep(3)\n"
    repo = box.repo({"slow.py": slow, "web/serve.py": ""})
    commands = ("python3 slow.py", "python3 serve.py", "cd web", "python3 serve.py")
    steps = [use("Bash", command=command) for command in commands]
    steps.insert(1, use("Bash", command="REGION=eu python3 slow.py", timeout=1000))
    host.session(repo, steps)
    box.wait_for_maps()
    assert [row["tried"] for row in repo.json("lessons", "list")["results"]] == ["cd web && python3 serve.py"]


def test_a_fix_that_recurs_opens_the_next_session_and_its_subagent(host, box):
    repo = box.repo({"build": BUILD})
    (repo.path / "build").chmod(0o755)
    line = "for the build, `SHOP_REGION=eu ./build` worked where plain `./build` failed."
    for _ in range(2):
        steps = [use("Bash", command="./build"), use("Bash", command="SHOP_REGION=eu ./build --verbose")]
        assert line not in host.session(repo, steps).received()
        box.wait_for_maps()
    agent = use("Agent", description="Look", prompt="Look around.", run_in_background=False)
    later = host.session(repo, [agent], subagents={"Look around.": []})
    assert (later.received().count(line), later.received("Look around.").count(line)) == (1, 1)
    assert not later.failed_hooks()
