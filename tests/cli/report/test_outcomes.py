"""What the report says became of a break. It is never fixed merely because `verify` cannot see it."""

import pytest

from ix_hooks.api.report.activity import activity
from ix_hooks.api.workspace import Workspace

CALLER = "from prices import total\n\nprint(total(1))\n"
SOUND, CHANGED = "def total(a): ...\n", "def total(a, b): ...\n"


def edit(repo, old, new):
    repo.hook("ix-verify", repo.payload("UserPromptSubmit", prompt="Add a parameter"))
    repo.write({"prices.py": new})
    payload = repo.payload("PostToolUse.Edit", {"file_path": str(repo.path / "prices.py")})
    payload["tool_input"] |= {"old_string": old, "new_string": new}
    assert "broke 1 site" in repo.context("ix-verify", payload)


def outcomes(repo):
    sessions = activity(Workspace(str(repo.path)).access())["sessions"]
    entries = [entry for session in sessions for entry in session["entries"]]
    return [each["outcome"] for entry in entries for each in entry["breaks"]]


@pytest.fixture
def broken(box):
    repo = box.repo({"prices.py": SOUND, "till.py": CALLER})
    repo.cli("map")
    edit(repo, SOUND, CHANGED)
    return repo


def test_a_break_that_is_moved_or_cannot_be_checked_is_not_fixed(broken):
    states = [
        ({"till.py": f"# Moved.\n{CALLER}"}, "still broken"),
        ({"till.py": f"# Moved.\n{CALLER.replace('(1)', '(2)')}"}, "not known"),
        ({"till.py": f"{CALLER}def (:\n"}, "not known"),
        ({"till.py": CALLER, "prices.py": f"{CHANGED}def (:\n"}, "not known"),
        ({"till.py": CALLER.replace("(1)", "(1, 2)"), "prices.py": CHANGED}, "fixed"),
        ({"till.py": CALLER, "prices.py": SOUND}, "fixed"),
    ]
    for files, outcome in states:
        broken.write(files)
        assert outcomes(broken) == [outcome], files
    broken.write({"prices.py": CHANGED})
    broken.git("mv", "till.py", "desk.py")
    assert outcomes(broken) == ["not known"]


def test_a_break_that_is_left_on_another_branch_is_not_fixed(broken):
    broken.git("switch", "-q", "-c", "feature")
    broken.commit()
    assert outcomes(broken) == ["still broken"]
    broken.git("switch", "-q", "main")
    assert outcomes(broken) == ["not known"]
    broken.git("merge", "-q", "--no-ff", "--no-commit", "feature")
    assert outcomes(broken) == ["not known"]


def test_a_break_of_what_was_never_committed_is_fixed_only_once_its_line_is_gone(box):
    repo = box.repo({"prices.py": CHANGED, "till.py": CALLER})
    repo.write({"prices.py": SOUND})
    repo.cli("map")
    edit(repo, SOUND, CHANGED)
    assert outcomes(repo) == ["not known"]
    repo.write({"till.py": CALLER.replace("(1)", "(1, 2)")})
    assert outcomes(repo) == ["fixed"]
