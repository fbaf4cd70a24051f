"""A review as the workflow commands by which GitHub Actions annotates lines. They need no token.

Breaks are errors. Up to ten notices say what is unchecked, unused or untested.
"""

from collections.abc import Iterator

from ix_hooks.api.answers import Answer, Row
from ix_hooks.api.records.review import outermost, real_gaps
from ix_hooks.cli.render.review import wording
from ix_hooks.core.text import printable

# GitHub shows ten annotations of each level for a step.
MAX_NOTICES = 10
NAMED_GAPS = 5
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def annotations(answer: Answer) -> str:
    lines = [_finding("error", row) for row in answer["results"]]
    lines += [_finding("warning", row) for row in answer["warnings"]]
    lines += list(_notices(answer))[:MAX_NOTICES]
    return "\n".join([*lines, f"{wording.verdict(answer)}."])


def _finding(level: str, row: Row) -> str:
    message = "\n".join(printable(part) for part in (row["problem"], row["snippet"]) if part)
    return _command(level, message, file=row["path"], line=row["line"], title=f"ix-hooks: {row['kind']}")


def _notices(answer: Answer) -> Iterator[str]:
    if gaps := real_gaps(answer):
        lines = [printable(f"{gap['path']}: {gap['reason']}") for gap in gaps[:NAMED_GAPS]]
        if len(gaps) > NAMED_GAPS:
            lines.append(f"and {len(gaps) - NAMED_GAPS} more")
        yield _command("notice", "\n".join(lines), title="ix-hooks: not checked")
    for row in answer["unused"]:
        yield _about(row, "unused", "is new, and nothing here uses it")
    unused = {row["id"] for row in answer["unused"]}
    for row in outermost(answer["untested"]):
        if answer.aside["has_tests"] and row["complete"] and row["id"] not in unused:
            yield _about(row, "untested", "is reached by no test that is known")


def _about(row: Row, title: str, predicate: str) -> str:
    message = printable(f"{wording.name(row)} {predicate}")
    return _command("notice", message, file=row["path"], line=row["line"], title=f"ix-hooks: {title}")


def _command(level: str, message: str, **properties: object) -> str:
    pairs = ",".join(f"{key}={_escaped(str(value), _IN_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {pairs}::{_escaped(message, _IN_MESSAGE)}"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return printable(text.translate(str.maketrans(escapes)))
