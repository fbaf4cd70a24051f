"""Source as people save it, and which files belong in the graph."""

import os

import pytest

from ix_hooks.core import disk
from ix_hooks.core.errors import IxError
from ix_hooks.core.project import Project
from ix_hooks.graph.index import scan
from tests.support.graphs import exported

TEXT = "# Größe\ndef größe():\n\treturn 'é'\n\ndef user():\n\treturn größe()\n"


def reasons(repo, key="skipped"):
    repo.cli("map")
    return {row["path"]: row["reason"] for row in repo.json("status")[key]}


def files(repo):
    return {row["path"] for row in repo.json("inventory", "--kind", "file")["byFile"]}


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("latin-1"),
        TEXT.replace("# Größe", "# -*- coding: cp850 -*-").encode("cp850"),
        TEXT.replace("# Größe", "# coding: no-such-codec").encode(),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.encode("utf-16-be"),
    ],
)
def test_encodings_and_line_ends(box, saved):
    repo = box.repo({"my files/größe.py": saved}, name="a b?#%")
    (row,) = repo.json("callers", "größe")["results"]
    assert row["site"] == {"path": "my files/größe.py", "line": 6, "snippet": "return größe()"}


@pytest.mark.parametrize(
    "broken", ["x = target(", "def broken(:\n    pass", "class Broken\n    x = 1", "if x\n    y = [1,"]
)
def test_a_call_below_a_syntax_error_is_kept(box, broken):
    repo = box.repo({"a.py": f"def target(): ...\n{broken}\n\ndef below():\n    target()\n"})
    assert "below" in [row["name"] for row in repo.json("callers", "target")["results"]]
    assert reasons(repo, "problems") == {"a.py": "syntax error at line 2"}


def test_nothing_is_dropped_silently(box):
    (box.root / "outside.py").write_text("def secret(): ...\n")
    repo = box.repo(
        {
            "good.py": "x = 1\n",
            "huge.py": b"x = 1;" * 900_000,
            "packed.py": b"x = 1;" * 9000,
            "binary.py": bytes(range(256)) * 40,
            "node_modules/left/pad.py": "x = 1\n",
        }
    )
    (repo.path / "link.py").symlink_to(box.root / "outside.py")
    (repo.path / "loop").symlink_to(repo.path)
    (repo.path / os.fsdecode(b"\xff.py")).write_text("x = 1\n")
    box.repo({"inner.py": ""}, name="shop/nested")
    assert "skipped huge.py: larger than 2 MB" in repo.cli("map").stdout
    assert reasons(repo) == {
        "\\xff.py": "name is not UTF-8",
        "binary.py": "binary",
        "huge.py": "larger than 2 MB",
        "link.py": "symbolic link",
        "nested/": "another repository",
        "node_modules/": "dependencies",
        "packed.py": "minified",
    }
    assert files(repo) == {"good.py"}


@pytest.mark.parametrize(
    "deep",
    [
        "x = " + "(\n" * 20_000 + "1" + ")\n" * 20_000,
        "x = (target" + "\n.a()" * 20_000 + ")",
        "x = (1" + "\n+ y" * 20_000 + ")",
        "x = target()\n" + "x = (x, x)\n" * 3000 + "x[0].a()",
    ],
    ids=["brackets", "chain", "sum", "doubling"],
)
def test_very_deep_nesting_costs_only_its_statement(box, deep):
    repo = box.repo({"a.py": f"def target(): ...\n{deep}\ndef below():\n    target()\n"})
    assert "below" in [row["name"] for row in repo.json("callers", "target")["results"]]


@pytest.mark.parametrize("git", [True, False])
def test_ignore_files_with_git_and_without(box, git):
    sources = ["a.py", "build/b.py", "lib/gen_c.py", "lib/gen_keep.py", "old/d.py", "lib/skip.py"]
    ignores = {
        ".gitignore": "build/\n",
        "lib/.gitignore": "gen_*\n!gen_keep.py\n",
        "lib/.ixignore": "skip.py\n",
    }
    repo = box.repo(
        {**dict.fromkeys(sources, ""), **ignores, ".ixignore": b"\xef\xbb\xbfold/\r\n!\r\n"}, git=git
    )
    (repo.path / "loop").symlink_to(repo.path)
    repo.cli("map")
    repo.write({"untracked.py": "", "build/untracked.py": ""})
    assert files(repo) == {"a.py", "lib/gen_keep.py", "untracked.py"}
    assert repo.json("status", cwd="lib")["root"] == str(repo.path)


def test_an_untracked_ignore_file_leaves_out_tracked_files(box):
    repo = box.repo({"a.py": "", "lib/b.py": "", "lib/skip.py": ""})
    repo.write({"lib/.ixignore": "skip.py\n", "c.py": ""})
    repo.cli("map")
    assert files(repo) == {"a.py", "c.py", "lib/b.py"}


def test_the_limit_on_files_waits_for_an_untracked_ignore_file(box, monkeypatch):
    repo = box.repo({"a.py": "", "lib/b.py": "", "lib/c.py": ""})
    monkeypatch.setattr(scan, "MAX_FILES", 2)
    with pytest.raises(IxError, match="more than 2 source files"):
        scan.scan(Project(str(repo.path)))
    repo.write({"lib/.ixignore": "*.py\n"})
    assert list(scan.scan(Project(str(repo.path))).stamps) == ["a.py"]


def test_submodules_are_part_of_the_project(box):
    library = box.repo({"tools.py": "def sharpen(): ...\n"}, name="library")
    repo = box.repo({"main.py": "from lib2.tools import sharpen\nsharpen()\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "lib2")
    assert repo.callers("sharpen") == ["main.py:2"]


def test_the_config_includes_and_excludes_paths_of_one_project(box):
    repo = box.repo(dict.fromkeys(["web/a.py", "web/generated/b.py", "api/c.py"], ""))
    box.configure(
        f'[projects."{repo.path}"]\ninclude = ["web/"]\nexclude = ["generated/"]\n'
        '[projects."/other"]\nexclude = ["*"]'
    )
    assert files(repo) == {"web/a.py"}
    box.configure("")
    assert len(files(repo)) == 3


def test_an_ignored_folder_that_is_mapped_by_hand_is_a_project_of_its_own(box):
    repo = box.repo({".gitignore": "downloads/\n", "a.py": "", "downloads/lib/b.py": "", "sub/c.py": ""})
    assert repo.json("map", "sub")["root"] == str(repo.path)
    assert repo.json("map", "downloads/lib")["file_count"] == 1
    assert repo.json("status", cwd="downloads/lib")["root"] == str(repo.path / "downloads/lib")


@pytest.mark.parametrize(
    "fault", ["raise ImportError('no such library')", "def language(): return 'of another age'"]
)
def test_a_grammar_that_does_not_load_costs_only_its_language_until_it_is_mended(box, shop, fault):
    shop.write({"main.go": "package main\nfunc pay() {}\nfunc main() { pay() }\n"})
    (box.root / "tree_sitter_go.py").write_text(fault)
    broken = {"PYTHONPATH": str(box.root)}
    assert "main.go: the go grammar does not load" in shop.cli("map", "--full", env=broken).stdout
    assert "no change" in shop.cli("map", env=broken).stdout
    assert "shop/checkout.py:6" in shop.cli("callers", "cart_total", env=broken).stdout
    assert shop.callers("pay") == ["main.go:3"]


@pytest.mark.parametrize(
    ("path", "comment", "saved_as", "word"),
    [
        ("a.ts", "// The export has encoding: latin1", "utf-8", "größe"),
        ("a.ts", "/* encoding=cp037 */", "utf-8", "plain"),
        ("a.sh", "# -*- coding: latin-1 -*-", "utf-8", "größe"),
        ("a.py", "import os\n# encoding: latin1", "utf-8", "größe"),
        ("a.py", "# Ã¶ is how it looks\n# coding: latin-1", "latin-1", "Ã¶"),
        ("a.py", "# Größe\n# coding: cp850", "cp850", "größe"),
        ("a.py", "# coding: utf-16", "utf-8", "größe"),
        ("a.rb", "# encoding: iso-8859-1", "latin-1", "Ã¶"),
        ("a.rb", "#!/usr/bin/ruby\n# encoding: Shift_JIS", "shift_jis", "合計"),
        ("a.php", "<?php\n// coding: gbk", "gbk", "合计"),
        ("a.c", "/* -*- coding: iso-2022-jp -*- */", "iso-2022-jp", "合計"),
    ],
)
def test_only_python_and_ruby_declare_an_encoding(path, comment, saved_as, word):
    text = f"{comment}\nx = '{word}'\n"
    assert disk.decode(text.encode(saved_as), path) == text


@pytest.mark.parametrize(
    ("path", "text", "saved_as"),
    [
        ("a.ts", "// encoding: latin1\nfunction größe(a) {}\nfunction user() { größe('é') }\n", "utf-8"),
        # These bytes are valid UTF-8 too.
        ("a.py", "# coding: latin1\ndef Ãµ(a): ...\ndef user(): Ãµ('Ã©')\n", "latin-1"),
    ],
)
def test_every_reader_of_a_file_agrees_on_its_encoding(box, path, text, saved_as):
    repo = box.repo({path: text.encode(saved_as)})
    _, definition, use = text.splitlines()
    name = definition.split()[1].partition("(")[0]
    assert repo.json("callers", name)["results"][0]["site"]["snippet"] == use
    assert use in repo.json("read", path)["content"]
    assert use in repo.cli("text", "user").stdout
    repo.write({path: text.replace("(a)", "()").encode(saved_as)})
    (broken,) = repo.json("verify", status=1)["results"]
    assert name in str(broken)


@pytest.mark.parametrize("commits", [False, True])
@pytest.mark.parametrize(("old", "new"), [("lib", "core"), ("lib/deep", "deep"), ("lib/tax.py", "tax.py")])
def test_a_link_that_is_left_after_a_move_and_the_way_back(box, commits, old, new):
    repo = box.repo({"lib/tax.py": "def rate(): ...\n", "lib/deep/fee.py": "def fee(): ...\n"})
    before = exported(repo.path)
    old, new = repo.path / old, repo.path / new
    old.rename(new)
    old.symlink_to(new)
    if commits:
        repo.commit()
    moved = exported(repo.path)
    assert (len(moved), moved) == (len(before), exported(repo.path, full=True))
    old.unlink()
    new.rename(old)
    assert exported(repo.path) == before
