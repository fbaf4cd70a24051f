"""Drive letters, separators, case and encodings. What is only text is tested on every system."""

import ast
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

import ix_hooks
from ix_hooks.api.targets import resolve
from ix_hooks.api.workspace import Workspace
from ix_hooks.core import disk, git
from ix_hooks.core.errors import IxError
from ix_hooks.core.log import Log
from ix_hooks.core.platform.windows import paths
from ix_hooks.core.project import Project, find_project
from ix_hooks.events.event import Event
from ix_hooks.events.request import Request
from ix_hooks.events.shell.opened import files_read
from ix_hooks.events.shell.runs import INCLUDED, NAMED, runs_in
from ix_hooks.graph.ranking.frames import places_in
from ix_hooks.graph.verify.base import Base
from ix_hooks.lessons.relay.anonymise import anonymised
from ix_hooks.lessons.signature import signature_of
from ix_hooks.memory.citations import citations
from ix_hooks.memory.rules.globs import covers, stored_globs
from ix_hooks.memory.scopes import access_at
from tests.support.graphs import exported
from tests.support.shop import FILES

PACKAGE = Path(ix_hooks.__file__).parent
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def spellings(path):
    """The ways in which Windows, git, Git Bash, Cygwin and a URL write one place."""
    text, slashed = str(path), path.as_posix()
    letter, rest = slashed[0].lower(), slashed[2:]
    shells = [f"/{letter}{rest}", f"/cygdrive/{letter}{rest}", f"/{letter}:{rest}"]
    return [text, text.upper(), slashed.lower(), f"\\\\?\\{text}", *shells]


@pytest.fixture
def folder(box):
    """A folder that is mapped in this process, with a space and capitals in its path."""
    folder = box.repo(FILES, "My Café", git=False)
    exported(folder.path)
    return folder


@pytest.mark.parametrize(
    ("given", "native"),
    [
        ("/c/a/b", r"C:\a\b"),
        ("/c", "C:\\"),
        ("/cygdrive/d/a", r"D:\a"),
        ("/c:/a", r"C:\a"),
        (r"\\?\c:\a", r"C:\a"),
        ("//?/C:/a", r"C:\a"),
        (r"\\?\UNC\host\share\a", r"\\host\share\a"),
        *((same, same) for same in ("/shelves/3", r"\c\a", "c/a", "//h/share", "C:/a", "")),
    ],
)
def test_other_shells_paths_are_respelt(given, native):
    assert paths.native_path(given) == native


@pytest.mark.parametrize(
    ("outer", "path", "below"),
    [
        (r"C:\Shop", "c:/SHOP/src/Cart.py", "src/Cart.py"),
        (r"C:\Shop", "/c/shop/", ""),
        ("C:\\", r"C:\a\b", "a/b"),
        (r"\\host\share", r"\\?\UNC\HOST\share\a", "a"),
        (r"C:\Shop", r"C:\Shopping\a", None),
        (r"C:\Shop", r"D:\Shop\a", None),
    ],
)
def test_a_path_below_a_folder_keeps_its_case_and_gets_slashes(outer, path, below):
    assert paths.path_below(outer, path) == below


def test_another_server_is_outside_without_being_asked(monkeypatch):
    monkeypatch.setattr(paths, "real_path", pytest.fail)
    assert paths.path_in(r"C:\Shop", "//cdn.example/lib/a.js", r"C:\Shop") is None


def test_only_a_long_path_is_extended():
    name = "a" * 250
    assert paths.long_path(r"C:\a/b") == r"C:\a/b"
    assert paths.long_path(rf"C:\{name}/b") == rf"\\?\C:\{name}\b"
    assert paths.long_path(rf"\\host\share\{name}") == rf"\\?\UNC\host\share\{name}"


@pytest.mark.parametrize(
    ("text", "posix"),
    [
        (r"open 'C:\Users\Jo Doe\shop\a.py' failed", "open '/Users/Jo_Doe/shop/a.py' failed"),
        (r"'c:\\shop\\a.py' or D:/b.py", "'/shop/a.py' or /b.py"),
        (r"C:\a\b.py and shop\c.py", "/a/b.py and shop/c.py"),
        (r"shop\cart.py(3): see .\build", "shop/cart.py(3): see ./build"),
        *((same, same) for same in (r"App\Models\User", r"a\nb", "https://example.com/a", "s://a/b")),
    ],
)
def test_paths_in_text(text, posix):
    assert paths.as_posix_text(text) == posix


@pytest.mark.parametrize(
    ("line", "function"),
    [
        (r'  File "C:\Users\Jo Doe\shop\cart.py", line 12, in total', "total"),
        (r'  File "C:\\app\\shop\\cart.py", line 12, in total', "total"),
        (r"    at total (C:\Program Files (x86)\app\shop\cart.js:12:3)", "total"),
        ("    at total (file:///C:/app/shop/cart.js:12:3)", "total"),
        (r"   at Shop.Cart.total() in C:\Users\Jo Doe\shop\cart.cs:line 12", "total"),
        (r"#0 C:\app\shop\cart.php(12): run()", ""),
        ("\tC:/app/shop/cart.go:12 +0x1d", ""),
        (r"C:\app\shop\cart.cs(12,5): error CS0103: no such name", ""),
    ],
)
def test_a_frame_from_windows_gives_its_file_and_line(line, function):
    (place,) = places_in(line, 1)
    assert re.search(r"/shop/cart\.\w+$", place.path)
    assert (place.line, place.function, place.depth is not None) == (12, function, True)


def test_a_home_on_a_drive_is_not_published(monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, "D:/People/Jo Doe")
    homes = [r"d:\people\jo doe", r"D:\\People\\Jo Doe", "/d/People/Jo Doe", "/c/Users/kim"]
    assert anonymised([f"in {home}/a" for home in homes]) == ["in ~/a"] * len(homes)


def test_many_arguments_are_divided_among_command_lines():
    arguments = [f"folder/file {number}.py" for number in range(5000)]
    batches = git.batches(arguments)
    assert [argument for batch in batches for argument in batch] == arguments
    assert max(len('" "'.join(batch)) for batch in batches) < 30_000
    assert git.batches([]) == []


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_file_that_git_gave_crlf_is_not_thereby_changed(box):
    (box.home / ".gitconfig").write_bytes(b"[core]\nautocrlf = true\nsafecrlf = false\n")
    repo = box.repo({"same.py": b"a = 1\r\n", "edited.py": b"b = 1\r\n"})
    repo.write({"edited.py": b"b = 22\r\n"})
    os.utime(repo.path / "same.py", (1, 1))  # so git no longer vouches for it
    assert list(Base.at(str(repo.path), "HEAD").changes()) == ["edited.py"]


def calls_that_may_use_text():
    for file in PACKAGE.rglob("*.py"):
        source = file.read_bytes()
        if not re.search(rb"(?<![\w.])open\(|\.(?:read|write)_text\(|\btext=True", source):
            continue
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call):
                yield f"{file.relative_to(PACKAGE).as_posix()}:{node.lineno}", node


def takes_the_locales_encoding(call):
    options = {keyword.arg for keyword in call.keywords}
    if "encoding" in options:
        return False
    if isinstance(call.func, ast.Name) and call.func.id == "open":
        modes = [mode.value for mode in call.args[1:2] if isinstance(mode, ast.Constant)]
        return len(call.args) == 1 or any("b" not in mode for mode in modes)
    name = getattr(call.func, "attr", "")
    if name in ("run", "Popen", "check_output"):
        return "text" in options
    return name == "write_text" or (name == "read_text" and not call.args)


def test_no_text_is_read_or_written_in_the_locales_encoding():
    assert [place for place, call in calls_that_may_use_text() if takes_the_locales_encoding(call)] == []


def test_the_graph_computes_no_path_with_the_systems_separator():
    native = re.compile(r"os\.path\.(?:normpath|relpath|commonpath)|os\.sep|\bfnmatch\(")
    files = (PACKAGE / "graph").rglob("*.py")
    assert [file.name for file in files if native.search(file.read_text(encoding="utf-8"))] == []


@on_windows
def test_one_folder_is_one_project_however_it_is_spelt(folder):
    names = [name + end for name in spellings(folder.path) for end in ("", "\\", "\\shop")]
    assert {find_project(name).graph_path for name in names} == {Project(str(folder.path)).graph_path}
    assert {access_at(name).own for name in names} == {f"project:{folder.path}"}
    assert folder.cli("disable").returncode == 0
    assert all(find_project(name).is_disabled() for name in names)


@on_windows
def test_a_work_tree_finds_its_repository_by_gits_spelling(box):
    files = {".git/HEAD": "", ".git/worktrees/fix/commondir": "../..\n"}
    main, linked = box.repo(files, "Main", git=False), box.repo({}, "Fix", git=False)
    main.write({".git/worktrees/fix/gitdir": f"{linked.path.as_posix().lower()}/.git\n"})
    for spelling in spellings(main.path / ".git/worktrees/fix"):
        linked.write({".git": f"gitdir: {spelling}\r\n"})
        assert find_project(str(linked.path)).repository() == str(main.path)
    assert find_project(str(main.path)).work_trees() == [str(main.path), str(linked.path)]


@on_windows
def test_a_target_is_found_however_it_is_spelt(folder):
    workspace = Workspace(str(folder.path))
    relative = [r"SHOP\Cart.py", r".\shop\cart.py", "Cart.PY"]
    for file in (*relative, *spellings(folder.path / "shop/cart.py")):
        assert resolve(workspace, file).path == "shop/cart.py"
        assert resolve(workspace, f"{file}:2").name == "cart_total"
    for part in ("SHOP\\", r".\shop", *spellings(folder.path / "shop")):
        assert resolve(workspace, "describe", path=part).path == "shop/checkout.py"
    with pytest.raises(IxError, match="leads out of the project"):
        resolve(workspace, r"Q:\shop\cart.py")


@on_windows
def test_a_glob_is_stored_from_the_root_with_slashes(folder):
    project = Project(str(folder.path))
    typed = [r"shop\*.py", r".\SHOP\*.py", *(f"{name}\\*.py" for name in spellings(folder.path / "shop"))]
    assert stored_globs(typed, project) == ["shop/*.py"]
    assert covers("SHOP/*.py", "shop/Cart.py")
    with pytest.raises(IxError, match="outside the project"):
        stored_globs([r"Q:\shop\*.py"], project)


@on_windows
def test_a_hook_takes_git_bashs_paths(folder):
    root = spellings(folder.path)[4]
    edit = Event(cwd=root, paths=(f"{root}/SHOP/cart.py",))
    request = Request(
        Event(cwd=root, start_directory=root, batch=(edit,)), Log("ix-verify", "", False), force=True
    )
    assert request.project.root == str(folder.path)
    assert request.project.relative(os.path.join(edit.cwd, edit.paths[0])) == "shop/cart.py"


@on_windows
def test_a_line_of_git_bash_is_followed(folder):
    root, bash = str(folder.path), spellings(folder.path)[4]
    call = Event(command=f"cd '{bash}/shop' && cat cart.py", cwd=str(folder.box.home))
    assert files_read(call) == [str(folder.path / "shop/cart.py")]
    for target, reach in (("tests/test_cart.py", NAMED), ("TESTS", INCLUDED), ("shop", 0)):
        (run,) = runs_in(f"cd '{bash}' && pytest {target}", root)
        assert run.reach(root, "tests/test_cart.py", "test_empty", "python") == reach


@on_windows
def test_documents_are_cited_with_slashes(box):
    folder = box.repo({"docs/pay/Refunds.md": "# Refunds\nA refund takes nine days.\n"}, git=False)
    exported(folder.path)
    assert folder.cli("memory", "reindex").returncode == 0
    assert "docs/pay/Refunds.md" in folder.cli("memory", "recall", "how long does a refund take").stdout


@on_windows
def test_an_error_has_one_signature_wherever_it_happened():
    places = (r"C:\Users\Jo Doe\shop\a.json", "D:/data/a.json", r"conf\a.json", "/home/kim/a.json")
    assert len({signature_of(f"Error: ENOENT: open '{place}'") for place in places}) == 1


@on_windows
def test_a_memory_cites_files_with_backslashes():
    cited = citations(r"See shop\cart.py and C:\My Shop\tax\rate.py, but not D:\other\a.py", r"C:\My Shop")
    assert [each.path for each in cited if each.path] == ["shop/cart.py", "tax/rate.py"]


@on_windows
def test_a_file_that_has_just_changed_is_not_trusted_for_its_old_creation_time(monkeypatch):
    monkeypatch.setattr(disk.time, "time_ns", lambda: 9_000_000_500)
    assert disk.trusted("9000000100:1000000100:5") == ""


@on_windows
def test_a_file_beyond_max_path_is_mapped(box):
    folder = box.repo({}, git=False)
    deep = "/".join(["a" * 60] * 5)
    os.makedirs(paths.long_path(str(folder.path / deep)))
    Path(paths.long_path(str(folder.path / deep / "far.py"))).write_bytes(b"def far(): ...\n")
    assert f"{deep}/far.py" in {row["file"] for row in exported(folder.path)}


@on_windows
def test_a_junction_is_not_followed(box):
    import _winapi

    outside, folder = box.repo({"secret.py": "x = 1"}, "outside", False), box.repo(FILES, git=False)
    try:
        _winapi.CreateJunction(str(outside.path), str(folder.path / "link"))
    except OSError:
        pytest.skip("needs junctions, which Wine lacks")
    assert "link/secret.py" not in {row["file"] for row in exported(folder.path)}
    with pytest.raises(disk.Unreadable):
        disk.read(str(folder.path), "link/secret.py")


def test_deep_nesting_does_not_overflow_the_stack(box):
    depth = 5000
    files = {
        "calls.js": f"{'f(' * depth}{')' * depth}",
        "closures.ts": f"{'f(() => {' * depth}{'})' * depth}",
        "chain.py": f"a{'.b()' * depth}",
        "lists.rb": f"x = {'[' * depth}{']' * depth}",
        "Sum.java": f"class Sum {{ int n = {'f(1) + ' * depth}1; }}",
        "blocks.go": f"package a\nfunc f() {'{' * depth}{'}' * depth}",
        "shallow.py": "def kept(): ...",
    }
    folder = box.repo(files, git=False)
    assert folder.cli("map").returncode == 0
    assert folder.json("locate", "kept")
