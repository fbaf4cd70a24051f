"""A disk that is full or read-only, and state that is taken away."""

import ctypes
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.faults.rounds import assert_answers, assert_recovers, doctor, every_hook
from tests.support.memory import FACTS, listed, store
from tests.support.sandbox import BIN


def test_a_disk_that_is_really_full():
    """Its cases mount a small disk, so they run in a mount namespace that ends with them."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare"):
        pytest.skip("`unshare` is not installed")
    probe = subprocess.run([*unshare, "mount", "-t", "tmpfs", "disk", "/tmp"], capture_output=True, text=True)
    if probe.returncode:
        pytest.skip(f"no disk can be mounted in a namespace here: {probe.stderr}")
    cases = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        Path(__file__).with_name("full_disk.py"),
    ]
    done = subprocess.run([*unshare, *cases], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_limit_on_the_size_of_files(shop):
    def no_space():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    store(shop, FACTS[0])
    shop.write({"shop/new.py": "def added(): ...\n"})
    every_hook(shop, preexec_fn=no_space)
    argv = [BIN / "ix-hooks", "remember", "lost"]
    done = subprocess.run(argv, cwd=shop.path, env=shop.box.env, preexec_fn=no_space, capture_output=True)
    assert (done.returncode, b"has space" in done.stderr) == (1, True)
    assert listed(shop) == [FACTS[0]]
    assert not list(shop.box.state.rglob("*.tmp"))
    assert_recovers(shop)


def obey_file_modes():
    """Root gives up CAP_DAC_OVERRIDE, through PR_CAPBSET_DROP, for the program that it starts next."""
    if os.getuid() == 0:
        assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0


def test_read_only_directories_still_answer(box, shop):
    def cli(*args, cwd=shop.path):
        options = {"cwd": cwd, "env": box.env, "capture_output": True, "text": True}
        return subprocess.run([BIN / "ix-hooks", *args], preexec_fn=obey_file_modes, **options)

    store(shop, FACTS[0])
    shop.cli("lessons", "add", "It fails", "Mend it")
    shop.cli("map", "--full")
    subprocess.run(["chmod", "-R", "a-w", box.state], check=True)
    every_hook(shop, preexec_fn=obey_file_modes)
    assert FACTS[0] in cli("memory", "recall", "pnpm").stdout
    assert "Mend it" in cli("lessons", "export").stdout
    assert_answers(shop, preexec_fn=obey_file_modes)
    assert "is writable" in cli("remember", "lost").stderr
    current = cli("callers", "cart_total")
    assert ("shop/checkout.py:6" in current.stdout, current.stderr) == (True, "")
    shop.write(
        {"shop/new.py": "from shop.cart import cart_total\ncart_total()\n", "reports/report_0.py": None}
    )
    fresh = cli("callers", "cart_total")
    assert ("shop/new.py:2" in fresh.stdout, "report_0" in fresh.stdout, fresh.stderr) == (True, False, "")
    assert "shop/new.py:2" in cli("verify").stdout
    assert "cannot write the graph" in cli("map").stderr
    # A project that no hook has mapped.
    unmapped = cli("callers", "total", cwd=box.repo({"a.py": "def total(): ...\ntotal()\n"}, "other").path)
    assert ("a.py:2" in unmapped.stdout, "for this answer alone" in unmapped.stderr) == (True, True)
    subprocess.run(["chmod", "-R", "u+w", box.state], check=True)
    assert listed(shop) == [FACTS[0]]
    assert_recovers(shop)


def test_state_that_is_deleted_under_the_hooks(box, shop):
    def delete():
        for kind in ("cache", "state"):
            shutil.rmtree(box.state / kind, ignore_errors=True)

    store(shop, FACTS[0])
    every_hook(shop, between=delete)
    assert listed(shop) == [FACTS[0]]
    assert_recovers(shop)


def test_a_state_directory_that_cannot_be_made(box, shop):
    store(shop, FACTS[0])
    shutil.rmtree(box.state / "state", ignore_errors=True)
    (box.state / "state").write_text("in the way")
    every_hook(shop)
    assert f"cannot write in {box.state}/state" in doctor(shop)
    (box.state / "state").unlink()
    assert listed(shop) == [FACTS[0]]
    assert_recovers(shop)
