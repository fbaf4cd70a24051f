"""Lessons in the real Claude Code."""

from tests.support.host import Host, use
from tests.support.sandbox import BIN

BUILD = '#!/bin/sh\n[ -n "$SHOP_REGION" ] || { echo "error: SHOP_REGION is not set" >&2; exit 1; }\n'


def test_the_next_session_receives_the_fix_with_the_error(claude, box):
    repo = box.repo({"build": BUILD})
    (repo.path / "build").chmod(0o755)
    host = Host(claude, box, [BIN])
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
