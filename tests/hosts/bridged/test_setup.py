"""`ix-hooks setup HOST` for the hosts that are registered by files."""

import json
import shutil
import subprocess

import pytest

from ix_hooks import hosts
from ix_hooks.core.errors import IxError
from ix_hooks.hosts.installing import Setup
from ix_hooks.hosts.registering.receipt import Receipt
from ix_hooks.hosts.registering.shared_file import SharedFile
from tests.support.hosts import MODULES, NAMES
from tests.support.sandbox import BIN
from tests.support.terminal import on_a_terminal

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


def installer(name):
    """One that runs in this process."""
    made = hosts.load(name).installer()
    made.program = BIN / "ix-event"
    return made


def install(name):
    installer(name).install(Setup([], {}, print, lambda question: None))


def remove(name):
    installer(name).remove(Setup([], {}, print, lambda question: None))


@each_shared
def test_a_read_only_file_is_refused_and_nothing_else_is_left(box, name):
    shared_path(name, SAVED["compact"]).chmod(0o444)
    before = contents(box.home)
    with pytest.raises(IxError, match="read-only"):
        install(name)
    assert contents(box.home) == before


@each_host
def test_a_first_setup_that_is_interrupted_leaves_nothing_and_a_later_one_works_on(box, monkeypatch, name):
    write = Receipt.write

    def interrupted(*arguments):
        write(*arguments)
        raise KeyboardInterrupt

    def install_in_part():
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Receipt, "write", interrupted)
            install(name)

    install_in_part()
    assert contents(box.home) == {}
    install(name)
    written = contents(box.home)
    install_in_part()
    assert contents(box.home) == written


@each_host
@pytest.mark.parametrize("damage", [None, '{"version": 1, "checksums": [], "originals": 3}'])
def test_a_lost_or_damaged_receipt_is_reported_and_needed_by_nothing(box, name, damage):
    receipt = Receipt(installer(name).folder).path
    for mend in (install, remove):
        install(name)
        receipt.unlink()
        if damage is not None:
            receipt.write_text(damage)
        assert ["missing or damaged" in detail for detail in failures(name)] == [True]
        mend(name)
        assert bool(Receipt(receipt.parent).checksums) == (mend is install)
    left = [data for data in contents(box.home).values() if data]
    assert [json.loads(data)["hooks"] for data in left] in ([], [{}])


@each_host
def test_setup_in_a_copy_of_the_home_leaves_the_first_alone(box, monkeypatch, name):
    install(name)
    first = contents(box.home)
    copy = shutil.copytree(box.home, box.root / "new home", symlinks=True)
    monkeypatch.setenv("HOME", str(copy))
    if installer(name).shared_file():
        assert ["outdated" in detail for detail in failures(name)] == [True]
    install(name)
    assert not [path for path, data in contents(copy).items() if data and bytes(box.home) in data]
    remove(name)
    assert (contents(copy), contents(box.home)) == ({}, first)


def test_removing_a_host_spares_the_skills_that_it_shares_with_another_by_a_link(box):
    install("codex")
    (box.home / ".cursor").mkdir()
    (box.home / ".cursor/skills").symlink_to(box.home / ".codex/skills")
    before = contents(box.home)
    remove("cursor")
    install("cursor")
    remove("cursor")
    assert contents(box.home) == before


@pytest.mark.parametrize("order", [NAMES, NAMES[::-1]])
def test_hosts_are_removed_in_any_order(box, order):
    for name in NAMES:
        install(name)
    for at, name in enumerate(order, 1):
        remove(name)
        assert {each for each in NAMES if hosts.load(each).is_set_up()} == set(order[at:])
    assert contents(box.home) == {}


def test_an_upgrade_drops_the_events_and_skills_that_are_no_longer_wanted(box):
    path = shared_path("cursor", b'{"hooks": {"stop": [], "theirs": [{"command": "say \\ud83d"}]}}')
    before = contents(box.home)
    earlier = installer("cursor")
    ours = {"command": f"sh {earlier.folder}/launch"}
    earlier.shared_file = lambda: SharedFile(path, {"gone": ours, "theirs": ours, "stop": ours})
    earlier.skill_files = lambda: {earlier.skills_folder() / "ix-gone/SKILL.md": "old"}
    earlier.install(Setup([], {}, print, lambda question: None))
    install("cursor")
    events = json.loads(path.read_text())["hooks"]
    assert ("gone" in events, len(events["theirs"]), len(events["stop"])) == (False, 1, 1)
    assert not (earlier.skills_folder() / "ix-gone").exists()
    remove("cursor")
    assert contents(box.home) == before


def test_without_a_host_a_terminal_is_asked_about_each_and_a_pipe_is_told_their_names(repo):
    box, path = repo.box, {"PATH": str(BIN)}
    for folder in (".codex", ".cursor"):
        (box.home / folder).mkdir()
    assert "installed: codex, cursor" in box.run("ix-hooks", "setup", env=path).stderr
    shown = on_a_terminal(repo, "setup", "--no-recommended", "--no-allow-remember", env=path, typed="n\ny\n")
    assert "Set up Codex?" in shown
    assert [name for name in NAMES if hosts.load(name).is_set_up()] == ["cursor"]
    assert "set up: cursor" in setup(box, "--remove", status=2)
    assert "No host was changed" in on_a_terminal(repo, "setup", "--remove", typed="n\n")
    on_a_terminal(repo, "setup", "--remove", typed="y\n")
    assert not any(contents(box.home).values())
