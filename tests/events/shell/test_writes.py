"""Which files a shell line can be blamed for."""

import os

import pytest

from ix_hooks.events.event import SHELL, Event
from ix_hooks.events.shell.writes import LIKELY, NAMED, UNLIKELY, writes_of


@pytest.fixture
def reach(box):
    root = box.repo({"src/a.py": "", "src/b.py": "", "show.py": "print(1)"}, git=False).path

    def reach(line, cwd="."):
        call = Event()
        call.action, call.command = SHELL, line
        writes = writes_of(call, os.path.normpath(root / cwd))
        return {"*" if w.whole_tree else os.path.relpath(w.place, root): w.strength for w in writes}

    return reach


def test_lines_that_edit_no_code(reach):
    for line in [
        "uv run --with rich pytest -x 2>&1 | tail",
        "source .venv/bin/activate && .venv/bin/python -m mypy src",
        "npm run test:unit && npx tsc --noEmit",
        "cargo test -p shop; go vet ./...; ./gradlew :app:test; make",
        "python manage.py test shop; python3 tests/test_cart.py; ./run_tests.sh",
        "ruff format . && prettier --write src",
        "git add -A && git commit -m \"$(cat <<'EOF'\nRename it\nEOF\n)\" && git push",
        "git stash; ./reproduce; git stash pop",
        "git reset --hard; git checkout -b work; git restore --staged src/a.py",
        "for n in 1 2; do if true; then echo $(date) again; fi; done",
        "bash -c 'cd src && pytest'",
    ]:
        assert reach(line) == {}, line


def test_lines_that_do(reach):
    for line, expected in {
        "sed -i '' -e 's/a$/b/' src/a.py": {"src/a.py": NAMED},
        "f=src/a.py; sed -i s/a/b/ $f": {"src/a.py": NAMED},
        "(cd src && rm a.py); tee b.py": {"src/a.py": NAMED, "b.py": NAMED},
        "cd src; apply_patch <<'E' && pytest\n*** Update File: a.py\n@@\n-a\n+b\nE": {"src/a.py": NAMED},
        "cp /tmp/a.py src/": {"src/a.py": NAMED},
        "git -C src mv a.py c.py": {"src/a.py": NAMED, "src/c.py": NAMED},
        "git checkout HEAD~ -- src/a.py": {"src/a.py": NAMED},
        "sed -i s/a/b/ src/{a,b}.py": {"src/*.py": LIKELY},
        "grep -rl a src | xargs sed -i s/a/b/": {"src/*": LIKELY},
        "find src -name '*.py' -exec rm {} \\;": {"src/*.py": LIKELY},
        "git apply fix.diff": {"*": LIKELY},
        "npm run codemod": {"*": LIKELY},
        "ruff check --fix": {"*": LIKELY},
        "python3 show.py": {"*": UNLIKELY},
        "python3 sh\0ow.py": {"*": LIKELY},
        "python3 -c \"open('src/a.py', 'w')\"": {"src/a.py": LIKELY, "*": UNLIKELY},
    }.items():
        assert reach(line) == expected, line


def test_the_host_may_report_the_directory_that_a_line_ended_in(reach):
    assert reach("cd src && rm a.py", cwd="src") == {"src/a.py": NAMED}
    assert "src/a.py" in reach("cd .. && rm src/a.py")


def test_any_line_can_be_read(reach):
    for line in [
        "cd",
        "git -C",
        "find -exec",
        "find -name",
        "sed -i",
        "mv",
        "env",
        ") a `",
        "rm a\0b",
        "cd \0",
    ]:
        assert set(reach(line).values()) <= {LIKELY, NAMED}
