"""What the host's own files hold is not said again."""

import re

import pytest

from ix_hooks import hosts
from ix_hooks.memory.rules.repeats import Instructions

FILE = """# Shop
- **Never** edit an applied migration: make a new one.
- Use `pnpm`, not npm. Staging runs
  Postgres 14.
- Style: for Python, use ruff
- Never push to main, unless it is a release.

## Don't
- commit generated files
"""


@pytest.mark.parametrize(
    ("text", "is_held"),
    [
        ("Do not modify applied migrations.", True),
        ("In this repo we always use pnpm instead of npm", True),
        ("The user prefers pnpm", True),
        ("staging runs Postgres 14. Use ruff for Python!", True),
        ("Never commit generated files", True),
        ("Commit generated files", False),
        ("Edit an applied migration", False),
        ("Use npm, not pnpm", False),
        ("Use yarn, not npm", False),
        ("Staging runs Postgres 17", False),
        ("Staging runs Postgres 14.2", False),
        ("Staging doesn't run Postgres 14", False),
        ("Production runs Postgres 14", False),
        ("Never push to main", False),
        ("Use pnpm. The lock file is checked in.", False),
        ("the", False),
    ],
)
def test_only_the_same_statement_is_a_repeat(text, is_held):
    assert Instructions([FILE]).hold(text) is is_held


def loaded(repo, agent_type="", host="claude-code"):
    texts = hosts.load(host).instructions(str(repo.path), agent_type)
    return set(re.findall(r"is-(\w+)", "\n".join(texts)))


def test_the_files_that_claude_code_loads(box, repo):
    memory = f".claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(repo.path))}/memory/MEMORY.md"
    for name, text in {".claude/CLAUDE.md": "is-user", memory: "is-memory" + "\n" * 200 + "is-late"}.items():
        (box.home / name).parent.mkdir(parents=True, exist_ok=True)
        (box.home / name).write_text(text)
    repo.write({"AGENTS.md": "is-agents", "docs/a.md": "is-import @../CLAUDE.md", "b.md": "is-quoted"})
    assert loaded(repo) == {"user", "memory", "agents"}
    assert loaded(repo.work_tree(box.root / "tree")) == {"user", "memory"}
    repo.write({"CLAUDE.md": "is-own @docs/a.md `see @b.md` <!-- is-comment -->", "MEMORY.md": "is-claw"})
    repo.write({".claude/rules/a/b.md": "is-rule", ".claude/rules/c.md": "---\npaths: [a]\n---\nis-lazy"})
    repo.write({"CLAUDE.local.md": "is-local", ".claude/settings.json": '{"autoMemoryEnabled": false}'})
    assert loaded(repo, "general-purpose") == {"user", "own", "import", "rule", "local"}
    assert loaded(repo, "Explore") == set()
    assert loaded(repo, host="openclaw") == {"agents", "claw"}


def test_recall_leaves_out_a_repeat_but_not_a_correction(repo):
    repo.write({"CLAUDE.md": "Staging runs Postgres 14."})
    for version in (14, 17):
        repo.cli("remember", f"Staging runs Postgres {version}")
    said = repo.context(
        "ix-recall", repo.payload("UserPromptSubmit", prompt="Which Postgres does staging run?")
    )
    assert re.findall(r"Postgres (\d+)", said) == ["17"]
