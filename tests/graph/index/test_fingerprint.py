import shutil
import sys
from pathlib import Path

import grimp
import pytest

import ix_hooks
from ix_hooks.graph.frameworks import FRAMEWORKS
from ix_hooks.graph.index import fingerprint
from ix_hooks.graph.languages.table import LANGUAGES

PACKAGE = Path(ix_hooks.__file__).parent


@pytest.fixture
def install(tmp_path, monkeypatch):
    """A copy of the package and a folder of grammars, which the fingerprint takes for its own."""
    for folder in ("core", "graph"):
        shutil.copytree(PACKAGE / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "site" / "tree_sitter_go-0.25.0.dist-info").mkdir(parents=True)
    monkeypatch.setattr(fingerprint, "_PACKAGE", str(tmp_path))
    monkeypatch.setattr(sys, "path", [str(tmp_path / "site"), *sys.path])
    yield tmp_path
    restart()


def restart():
    fingerprint.stamp.cache_clear()
    fingerprint._checksum.cache_clear()


def outdates(change):
    restart()
    meta = fingerprint.marks({})
    change()
    restart()
    return not fingerprint.is_ours(meta)


def test_code_that_decides_the_content_outdates_a_graph_and_queries_do_not(install):
    def edit(file):
        path = install / "graph" / file
        return outdates(lambda: path.write_text(path.read_text() + "\n"))

    for file in (
        "languages/go/definitions.py",
        "languages/java/jdk/types.txt",
        "languages/table.py",
        "link/resolver.py",
        "frameworks/pytest.py",
        "index/writer.py",
        "ranking/terms.py",
    ):
        assert edit(file), file
    for file in (
        "query/impact.py",
        "structure/smells.py",
        "verify/judge.py",
        "ranking/rank.py",
        "languages/go/checker.py",
        "languages/go/testing.py",
    ):
        assert not edit(file), file


def test_another_version_of_a_grammar_outdates_a_graph_and_another_package_does_not(install):
    site = install / "site"
    assert not outdates((site / "click-8.0.dist-info").mkdir)
    old = site / "tree_sitter_go-0.25.0.dist-info"
    assert outdates(lambda: old.rename(site / "tree_sitter_go-0.25.999.dist-info"))


def test_the_installed_grammars_are_found():
    from importlib.metadata import version

    assert f"tree_sitter_python-{version('tree-sitter-python')}.dist-info" in fingerprint._grammars()


def test_it_covers_all_that_the_writer_the_languages_and_the_frameworks_import():
    imports = grimp.build_graph("ix_hooks", cache_dir=None)
    starts = {"ix_hooks.graph.index.writer", *(f"ix_hooks.graph.frameworks.{row.name}" for row in FRAMEWORKS)}
    for spec in LANGUAGES:
        parts = filter(None, (spec.extractor, spec.configuration_extractor, spec.resolver))
        starts.update(f"ix_hooks.graph.languages.{spec.name}.{part.partition(':')[0]}" for part in parts)
    needed = starts.union(*map(imports.find_upstream_modules, starts))
    files = (Path(file).relative_to(PACKAGE.parent).with_suffix("") for file in fingerprint.covered_files())
    covered = {".".join(file.parts).removesuffix(".__init__") for file in files}
    # These start processes and open files, or are empty.
    plumbing = {
        "ix_hooks.graph.index.workers",
        "ix_hooks.graph",
        "ix_hooks.graph.generated",
        "ix_hooks.graph.index",
        "ix_hooks.graph.ranking",
    }
    assert {name for name in needed - covered - plumbing if name.startswith("ix_hooks.graph")} == set()
