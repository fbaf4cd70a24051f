"""`ix-hooks --help`."""

import re
from pathlib import Path

from ix_hooks.cli import commands
from ix_hooks.cli.main import COMMANDS, JOBS, cli


def test_every_command_has_one_whole_line_under_its_job(box):
    shown = box.run("ix-hooks", "--help", env={"COLUMNS": "80"}).stdout
    for job, summaries in JOBS.items():
        rows = shown.partition(f"\n{job}:\n")[2].partition("\n\n")[0].splitlines()
        assert [tuple(row.split(maxsplit=1)) for row in rows] == list(summaries.items())
    assert [cli.get_command(None, name).name for name in COMMANDS] == COMMANDS
    modules = {path.stem.replace("_", "-") for path in Path(commands.__file__).parent.glob("[a-z]*.py")}
    assert modules - set(COMMANDS) == {"lessons-relay", "memory-handoff"}  # subcommands, kept apart


def test_the_list_loads_no_command(box):
    loaded = box.run("ix-hooks", "--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "ix_hooks.core.errors" in loaded
    assert re.findall(r"ix_hooks\.(?:cli\.commands|api\.queries|graph|memory)\S*", loaded) == []
