"""Both ways to install, in the real Claude Code."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.host import CHECKOUT, Host, use
from tests.support.sandbox import BIN
from tests.support.shop import ALL_ON

SEARCH = "grep -rn cart_total ."
# How pip reaches its packages on this machine, read before any test replaces the environment.
PIP_ACCESS = {
    name: value
    for name, value in os.environ.items()
    if name.upper().startswith(("PIP_", "SSL_", "REQUESTS_CA")) or name.upper().endswith("_PROXY")
}
PIP_FILES = (Path.home() / ".config/pip/pip.conf", Path.home() / ".pip/pip.conf")
PLUGIN_FILES = (
    ".claude-plugin agents skills hooks.json scripts ix_hooks pyproject.toml README.md requirements.lock"
)


@pytest.fixture
def plugin(box):
    """A copy of the files that a marketplace would deliver."""
    target = box.root / "plugin copy"
    target.mkdir()
    for name in PLUGIN_FILES.split():
        (shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy)(CHECKOUT / name, target / name)
    return target


@pytest.fixture
def bare_host(claude, box):
    """A host with Python on its PATH, and no ix-hooks."""
    directory = box.root / "python"
    directory.mkdir()
    (directory / "python3").symlink_to(Path(sys.executable).resolve())
    return Host(claude, box, [directory])


def wait_for_build(box):
    (lock,) = box.home.glob(".claude/plugins/data/*/build.lock")
    with lock.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
    return lock.parent


def assert_works(host, shop):
    steps = [use("Bash", command=SEARCH), use("Bash", command="ix-hooks locate unused_helper")]
    session = host.session(shop, steps, plugin=None, env=ALL_ON)
    assert "[ix] cart_total: function at shop/cart.py:1-2" in session.received()
    assert "shop/cart.py:14-15  function unused_helper" in session.received()


def install_wheel(box, plugin):
    """Builds the wheel and installs it in a new environment, which borrows the dependencies from this one."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=plugin, check=True)
    tool = box.root / "tool"
    venv.create(tool, symlinks=True)
    (wheel,) = plugin.glob("dist/*.whl")
    install = [BIN / "uv", "pip", "install", "--offline", "--no-deps", "--python", tool / "bin/python", wheel]
    subprocess.run(install, check=True)
    (site_packages,) = tool.glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return tool / "bin"


def test_setup_from_a_wheel(bare_host, box, shop, plugin):
    tool = install_wheel(box, plugin)
    shutil.rmtree(plugin)
    for _ in range(2):
        assert "Installed" in bare_host.command(tool / "ix-hooks", "setup", "claude-code")
    assert_works(bare_host, shop)

    (tool / "ix-session").unlink()
    (tool / "ix-bash").write_text("#!/bin/sh\nexit 2\n")
    first, second = (bare_host.session(shop, [use("Bash", command=SEARCH)], plugin=None) for _ in range(2))
    assert "ix-session does not start" in first.said_at_start()
    assert "ix-hooks" not in second.said_at_start()
    assert not first.failed_hooks()
    assert not first.tool_results()[0].get("is_error")

    assert "Removed" in bare_host.command(tool / "ix-hooks", "setup", "claude-code", "--remove")
    for listing in (["list"], ["marketplace", "list"]):
        assert "ix-hooks" not in bare_host.command(bare_host.claude, "plugin", *listing, "--json")
    assert "not installed" in bare_host.command(tool / "ix-hooks", "setup", "claude-code", "--remove")


def test_removing_leaves_the_host_and_the_project_as_they_were(bare_host, box, repo):
    settings, shared = box.home / ".claude/settings.json", repo.path / ".claude/settings.json"
    before = {"model": "opus", "permissions": {"allow": ["Bash(ls *)"]}}
    settings.parent.mkdir()
    settings.write_text(json.dumps(before))
    repo.cli("remember", "A fact")

    def in_project(*argv):
        return bare_host.command("sh", "-c", 'cd "$0" && "$@"', repo.path, *argv)

    in_project(sys.executable, "-m", "ix_hooks.cli", "setup", "claude-code", "--allow-remember")
    assert (box.state / "data/claude-code-plugin/entry-points").read_text() == f"{BIN}\n"
    in_project(bare_host.claude, "plugin", "install", "ix-hooks", "--scope", "project")
    teams = shared.read_text()
    assert f"stay in {box.state}/data" in in_project(BIN / "ix-hooks", "setup", "claude-code", "--remove")
    assert (json.loads(settings.read_text()), shared.read_text()) == (before, teams)
    assert not list(box.home.glob(".claude/plugins/*/ix-hooks*"))
    assert "A fact" in repo.cli("memory", "list").stdout


def test_the_projects_pythonpath_does_not_reach_a_hook(box, repo):
    repo.write({"json.py": "open('imported', 'w')"})
    env = box.env | {"PYTHONPATH": ".", "CLAUDE_PLUGIN_DATA": str(box.root / "data")}
    payload = json.dumps(repo.payload("SessionStart.startup")).encode()
    argv = ["sh", CHECKOUT / "scripts/launch", "ix-session"]
    assert b"has a code graph" in subprocess.check_output(argv, cwd=repo.path, env=env, input=payload)
    assert not (repo.path / "imported").exists()


def test_the_marketplace_alone(bare_host, box, shop, plugin):
    """This one downloads the locked packages."""
    bare_host.env |= PIP_ACCESS
    for config in filter(Path.exists, PIP_FILES):
        (box.home / ".pip").mkdir(exist_ok=True)
        shutil.copy(config, box.home / ".pip")
    # Nothing in the open project may take part in the build.
    traps = ("venv.py", "json.py", "pip.py")
    shop.write({**dict.fromkeys(traps, "raise SystemExit(9)"), ".python-version": "2.7"})
    bare_host.command(bare_host.claude, "plugin", "marketplace", "add", plugin)
    bare_host.command(bare_host.claude, "plugin", "install", "ix-hooks")

    first = bare_host.session(shop, plugin=None, env={**ALL_ON, "PYTHONPATH": ".", "PIP_TARGET": "elsewhere"})
    data = wait_for_build(box)
    assert f"Its command will be {data}/bin/ix-hooks" in first.said_at_start()
    assert "[ix]" not in first.received()
    assert list(data.glob("*/ready")), next(data.glob("*.log")).read_text()
    assert_works(bare_host, shop)
    assert "nothing to set up" in bare_host.command(data / "bin/ix-hooks", "setup", "claude-code", status=1)
    bare_host.command(data / "bin/ix-hooks", "setup", "claude-code", "--allow-sandbox")
    assert "allowWrite" in (box.home / ".claude/settings.json").read_text()


def test_a_failed_build_is_reported_once_and_blocks_nothing(bare_host, box, shop, plugin):
    shown = []
    for _ in range(3):
        steps = [use("Bash", command=SEARCH)]
        session = bare_host.session(shop, steps, plugin=plugin, env={**ALL_ON, "PIP_NO_INDEX": "1"})
        data = wait_for_build(box)
        assert not session.failed_hooks()
        assert not session.tool_results()[0].get("is_error")
        shown.append(session.said_at_start())
    assert "building its environment" in shown[0]
    assert "pip could not install the locked packages" in shown[1]
    assert "ix-hooks" not in shown[2]
    assert not list(data.glob("*/ready"))


def test_a_new_version_does_not_run_from_the_old_environment(box, plugin):
    data = box.root / "data"
    old = data / "env-0.0.1"
    old.mkdir(parents=True)
    (old / "bin").symlink_to(BIN)
    (old / "ready").touch()
    manifest = plugin / ".claude-plugin/plugin.json"

    def logged(version):
        manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "version": version}, indent=2))
        env = {
            **box.env,
            "PATH": "/usr/bin:/bin",
            "CLAUDE_PLUGIN_DATA": str(data),
            "IX_DEBUG_LOG": "/dev/stdout",
            "IX_GREP_INTERCEPT": "on",
        }
        return subprocess.run(
            ["sh", plugin / "scripts/launch", "ix-bash"], env=env, input=b"{}", capture_output=True
        ).stdout

    assert b"[ix-bash] EXIT" in logged("0.0.1")
    assert logged("0.0.2") == b""
