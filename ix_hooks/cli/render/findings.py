"""Breaks, warnings and unchecked files, for a terminal."""

from ix_hooks.api.answers import Row
from ix_hooks.api.records.review import real_gaps
from ix_hooks.cli.render import say
from ix_hooks.graph.verify.gaps import NOT_CODE

GAPS = 20
OTHER_FILES = 5


def print_findings(answer: Row) -> None:
    for row in answer["results"]:
        say(f"{row['path']}:{row['line']}: {row['problem']}")
        say(f"    {row['snippet']}")
    for row in answer["warnings"]:
        say(f"Warning: {row['path']}:{row['line']}: {row['problem']}")
        if row["snippet"]:
            say(f"    {row['snippet']}")
    gaps = real_gaps(answer)
    for gap in gaps[:GAPS]:
        say(f"Not checked: {gap['path']}: {gap['reason']}")
    if len(gaps) > GAPS:
        say(f"Not checked: {len(gaps) - GAPS} more, which --format json lists")
    others = [gap["path"] for gap in answer["unchecked"] if gap["reason"] == NOT_CODE]
    if len(others) > OTHER_FILES:
        others[OTHER_FILES:] = [f"and {len(others) - OTHER_FILES} more"]
    if others:
        say(f"Changed too, but no programs: {', '.join(others)}")
