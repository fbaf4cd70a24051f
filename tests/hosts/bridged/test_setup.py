"""`ix-hooks setup HOST` for the hosts that are registered by files."""

import json
import shutil
import subprocess

import pytest

from ix_hooks import hosts
from tests.support.hosts import MODULES, NAMES
from tests.support.sandbox import BIN

each_host = pytest.mark.parametrize("name", NAMES)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def setup(box, *arguments, status=0):
    done = box.run("ix-hooks", "setup", *arguments)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def files_of_skill(name, skill):
    """A skill may be a folder, or one file that is a command."""
    files = hosts.load(name).installer().skill_files()
    return [path for path in files if skill in (path.parent.name, path.stem)]


def failures(name):
    return [finding.detail for finding in hosts.load(name).installer().check() if finding.status == "fail"]


@each_host
def test_setup_is_repeatable_and_remove_leaves_no_trace(box, name):
    setup(box, name)
    written = contents(box.home)
    skill = "".join(path.read_text() for path in files_of_skill(name, "ix-plan"))
    assert "CLAUDE_PLUGIN_ROOT" not in skill
    assert "Plan these changes" in skill
    assert "# Method" in skill  # of its brief
    setup(box, name)
    assert contents(box.home) == written
    setup(box, name, "--remove")
    assert contents(box.home) == {}


@each_host
def test_a_registration_that_outlives_the_package_is_silent_and_reported(shop, name):
    copy = shop.box.root / "it's gone" / "bin"
    copy.mkdir(parents=True)
    for program in ("ix-hooks", "ix-event"):
        shutil.copy(BIN / program, copy)
    subprocess.run([copy / "ix-hooks", "setup", name], env=shop.box.env, check=True, capture_output=True)
    assert "code graph" in MODULES[name].Replay(shop).begin("Go.")
    shutil.rmtree(copy)
    session = MODULES[name].Replay(shop)
    assert session.begin("Go.") + session.edit("shop/cart.py", "    return 1", "    return (") == ""
    assert any("does not start" in detail for detail in failures(name))


def test_a_skill_of_the_users_is_neither_replaced_nor_removed(box):
    own, edited = (files_of_skill(NAMES[0], skill)[0] for skill in ("xp", "ix-plan"))
    own.parent.mkdir(parents=True)
    own.write_text("mine")
    assert f"{own} is your own" in setup(box, NAMES[0])
    edited.write_text("edited")
    assert f"{edited} was edited" in setup(box, NAMES[0], "--remove")
    assert {path: text for path, text in contents(box.home).items() if text} == {
        own: b"mine",
        edited: b"edited",
    }


THEIRS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say é"}]}], "stop": []}, "note": 1}
SAVED = {
    "compact": json.dumps(THEIRS).encode(),
    "Notepad": json.dumps(THEIRS, indent="\t", ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": json.dumps(THEIRS).encode("utf-16"),
    "empty": b"",
}
each_shared = pytest.mark.parametrize("name", [name for name in NAMES if name in ("codex", "cursor")])


def shared_path(name, data):
    path = hosts.load(name).installer().shared_file().path
    path.parent.mkdir()
    path.write_bytes(data)
    return path


@each_shared
@pytest.mark.parametrize("form", SAVED)
def test_the_users_file_is_merged_into_and_restored_byte_for_byte(box, name, form):
    path = shared_path(name, SAVED[form])
    before = contents(box.home)
    setup(box, name)
    if SAVED[form]:
        assert json.loads(path.read_text())["hooks"]["Stop"][0] == THEIRS["hooks"]["Stop"][0]
    assert "launch" in path.read_text()
    setup(box, name, "--remove")
    assert contents(box.home) == before


@each_shared
def test_what_the_user_added_since_stays_in_a_file_that_is_a_link(box, name):
    path = shared_path(name, SAVED["compact"])
    real = path.rename(box.root / "dotfile.json")
    path.symlink_to(real)
    setup(box, name)
    document = json.loads(path.read_text())
    document["hooks"]["Later"] = [{"command": "true"}]
    path.write_text(json.dumps(document))
    setup(box, name, "--remove")
    assert path.is_symlink()
    assert json.loads(real.read_text())["hooks"] == THEIRS["hooks"] | {"Later": [{"command": "true"}]}


@each_shared
@pytest.mark.parametrize(
    ("data", "cause"), [(b'{"hooks": {},}', "line 1"), (b'{"hooks": []}', "not an object")]
)
def test_a_file_that_cannot_be_understood_is_left_alone_with_the_cause(box, name, data, cause):
    path = shared_path(name, data)
    before = contents(box.home)
    said = setup(box, name, status=1)
    assert str(path) in said
    assert cause in said
    assert contents(box.home) == before
