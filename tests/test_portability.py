"""Other systems, imitated on this one: what they lack is taken away before our code loads."""

import json
import re
import subprocess
import sys
import tomllib

import pytest

from tests.support.host import CHECKOUT
from tests.support.shop import ALL_ON, FILES

SCRIPTS = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["scripts"]
OLD_C_LIBRARY = """
import os
def posix_spawn(*args, **options):
    raise NotImplementedError("posix_spawn: setsid unavailable on this platform")
os.posix_spawn = posix_spawn
"""
MACOS = """
import os, sys
sys.platform = "darwin"
del os.sched_getaffinity
os.cpu_count = lambda: 2
"""


def run_on(system, repo, program, *args, payload=None, env=None):
    script = repo.box.root / "entry-point"
    module = SCRIPTS[program].partition(":")[0]
    script.write_text(f"{system}\nfrom {module} import main\nif __name__ == '__main__':\n    main()")
    return subprocess.run(
        [sys.executable, script, *args],
        input=json.dumps(payload or {}),
        cwd=repo.path,
        env=repo.box.env | ALL_ON | (env or {}),
        capture_output=True,
        text=True,
    )


def test_on_windows_the_plugin_says_once_how_to_install_and_then_finds_the_command(box):
    (box.root / "uname").write_text("#!/bin/sh\necho MINGW64_NT-10.0\n")
    (box.root / "uname").chmod(0o755)
    data = box.root / "data"
    env = {"PATH": f"{box.root}:/usr/bin:/bin", "OS": "Windows_NT", "CLAUDE_PLUGIN_DATA": str(data)}
    argv = ["sh", CHECKOUT / "scripts/launch", "ix-session"]
    first, second = (subprocess.check_output(argv, env=env, input=b"{}") for _ in range(2))
    assert "Install the ix-hooks package" in json.loads(first)["systemMessage"]
    assert second == b""
    assert not list(data.glob("env-*"))
    for name in ("ix-hooks", "ix-session"):
        (box.root / name).write_text("#!/bin/sh\necho found\n")
        (box.root / name).chmod(0o755)
    assert subprocess.check_output(argv, env=env, input=b"{}") == b"found\n"


def test_a_python_that_cannot_spawn_into_a_session_still_maps(box, repo):
    run_on(OLD_C_LIBRARY, repo, "ix-map", payload=repo.payload("Stop"))
    box.wait_for_maps()
    assert repo.json("status")["graphCompleted"]


def test_spawned_workers_build_the_same_graph_and_import_nothing_of_the_project(box):
    traps = dict.fromkeys(("json.py", "pickle.py", "signal.py"), "open('imported', 'w')")
    more = {f"more/m{n}.py": "from shop.cart import cart_total\ncart_total([])" for n in range(600)}
    repo = box.repo(FILES | traps | more)
    done = run_on(MACOS, repo, "ix-hooks", "export")
    assert (done.returncode, done.stderr) == (0, "")
    assert not (repo.path / "imported").exists()
    repo.cli("map", "--full")
    assert repo.cli("export").stdout == done.stdout


PARTICULAR = re.compile(
    r"(?m)^ *(?:import|from) (?:fcntl|pwd|grp|resource|select|selectors|_?signal|termios|msvcrt)\b"
    r"|sys\.platform|[\"']/proc/"
    r"|\b(?:process_group|start_new_session|pass_fds|preexec_fn)="
    r"|\bos\.(?:fork|setsid|posix_spawn|killpg|nice|getuid|sched_\w+|[gs]et_blocking|O_NONBLOCK)\b"
)


@pytest.mark.parametrize("line", ["import select", "import selectors", "Popen(argv, process_group=0)"])
def test_the_pattern_finds_what_windows_lacks(line):
    assert PARTICULAR.search(line)


def test_only_the_platform_package_knows_the_operating_system():
    package = CHECKOUT / "ix_hooks"
    found = {file.parent for file in package.rglob("*.py") if PARTICULAR.search(file.read_text())}
    assert found == {package / "core/platform", package / "core/platform/windows"}
