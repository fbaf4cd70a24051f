"""`ix-hooks doctor`, with the real Claude Code's list of plugins."""

import json
import shutil

from ix_hooks.core.project import Project
from tests.support.sandbox import BIN


def failures(report):
    rows = [row for row in report["results"] if row["status"] == "fail"]
    assert all(row["remedy"] for row in rows)
    assert report["ok"] == (not rows)
    return [f"{row['detail']}. {row['remedy']}" for row in rows]


def doctor(repo, env=None):
    """With no host on PATH."""
    tools = repo.box.root / "only-git"
    if not tools.exists():
        tools.mkdir()
        (tools / "git").symlink_to(shutil.which("git"))
    done = repo.cli("doctor", "--format", "json", env={"PATH": str(tools), **(env or {})})
    found = failures(json.loads(done.stdout))
    assert done.returncode == bool(found)
    return found


def test_each_fault_has_its_remedy(box, shop):
    assert doctor(shop) == []
    box.configure("grep_intercpt = true\n")
    graph = Project(str(shop.path)).graph_path
    with open(graph, "r+b") as file:
        file.write(b"garbage" * 100)
    (box.home / ".openclaw").mkdir()
    entries = "{plugins: {entries: {memex: {enabled: true}, agentxp: {enabled: false}}}}"
    (box.home / ".openclaw/openclaw.json").write_text(entries)
    typo, value, consequence, conflict, damage = doctor(shop, {"IX_VERIFY": "maybe"})
    assert "Did you mean grep_intercept?" in typo
    assert "IX_VERIFY in the environment" in value
    assert "nothing is stored" in consequence
    assert conflict.endswith("openclaw plugins uninstall memex")
    assert damage.endswith("ix-hooks map --full")
    shop.cli("map", "--full")
    assert len(doctor(shop)) == 2


def test_a_missing_git_a_broken_grammar_and_an_unusable_directory(box, shop):
    (box.root / "shadow").mkdir()
    (box.root / "shadow/tree_sitter_go.py").write_text("raise ImportError('no such library')")
    (box.state / "data").write_text("in the way")
    found = "\n".join(doctor(shop, {"PATH": "/nonexistent", "PYTHONPATH": str(box.root / "shadow")}))
    assert "Install git" in found
    assert "go files are not indexed" in found
    assert "python files" not in found
    assert f"cannot write in {box.state}/data" in found


def marketplace(box, name, plugin):
    manifests = box.root / name / ".claude-plugin"
    manifests.mkdir(parents=True)
    listing = {"name": name, "owner": {"name": name}, "plugins": [{"name": plugin, "source": "./"}]}
    (manifests / "marketplace.json").write_text(json.dumps(listing))
    (manifests / "plugin.json").write_text(json.dumps({"name": plugin, "version": "0.0.1"}))
    return manifests.parent


def test_registration_and_conflicts(host, box):

    def check():
        command = f"{BIN}/ix-hooks doctor --format json || true"
        return failures(json.loads(host.command("sh", "-c", command)))

    assert check() == ["the plugin is not installed in Claude Code. Run: ix-hooks setup claude-code"]
    for name, plugin in (("ix-claude-plugin", "ix-memory"), ("fork", "ix-hooks")):
        host.command(host.claude, "plugin", "marketplace", "add", marketplace(box, name, plugin))
        host.command(host.claude, "plugin", "install", f"{plugin}@{name}")
    assert "the plugin is 0.0.1" in check()[0]
    assert host.command(BIN / "ix-hooks", "setup", "claude-code").count("Warning:") == 2
    for failure in check():
        host.command("sh", "-c", failure.rpartition("Run: ")[2])
    assert check() == []
    (hooks,) = box.state.rglob("claude-code-plugin/hooks.json")
    whole = hooks.read_text()
    hooks.write_text(whole.replace("ix-verify", "ix-map"))
    assert "lacks ix-verify" in check()[0]
    hooks.write_text(whole)

    file = box.home / ".claude/settings.json"
    by_hand = {"PreToolUse": [{"hooks": [{"type": "command", "command": "/opt/bin/ix-bash"}]}]}
    file.write_text(json.dumps(json.loads(file.read_text()) | {"hooks": by_hand}))
    assert "registers ix-bash beside the plugin" in check()[0]
    host.command(host.claude, "plugin", "disable", "ix-hooks@ix-hooks")
    assert check()[0].endswith("claude plugin enable ix-hooks@ix-hooks")


def test_a_mapped_folder_needs_no_git(box):
    folder = box.repo({"a.py": "def f(): pass\n"}, git=False)
    folder.cli("map", env={"PATH": "/nonexistent"})
    done = folder.cli("doctor", env={"PATH": "/nonexistent"})
    assert (done.returncode, "Install git" in done.stdout) == (0, True)
