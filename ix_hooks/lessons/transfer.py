"""Export and import: our own JSON, and AgentXP's database or export."""

import json
import sqlite3
from typing import Any

from ix_hooks.core.errors import IxError
from ix_hooks.core.ids import mark_of
from ix_hooks.core.json_lines import Row, iso_time, read_rows, text_field, time_field
from ix_hooks.core.read_only import read_foreign
from ix_hooks.lessons.lesson import OUTCOMES, Lesson, select
from ix_hooks.lessons.writer import fingerprint, prepare, writing

AGENTXP_FILE = "~/.openclaw/agentxp.db"
_PLAIN = ("id", "what", "tried", "outcome", "learned", "source", "signature", "place", "method", "operator")
_COUNTS = ("seen", "helped", "failed")


def row_of(lesson: Lesson) -> Row:
    row = {name: getattr(lesson, name) for name in (*_PLAIN, *_COUNTS)}
    times = {"created": iso_time(lesson.created), "updated": iso_time(lesson.updated)}
    return {**row, "tags": list(lesson.tags), "retired": bool(lesson.retired), **times}


def read_lessons(data: bytes, name: str, repository: str, of_agentxp: bool) -> list[Lesson]:
    if data.startswith(b"SQLite format 3\0"):
        return _read_agentxp(name, repository)
    return read_rows(data, name, lambda row: _lesson(row, repository, of_agentxp))


def _read_agentxp(path: str, repository: str) -> list[Lesson]:
    try:
        rows = read_foreign(path, "SELECT * FROM local_lessons")
    except sqlite3.Error as error:
        raise IxError(f"{path} is not AgentXP's database ({error}). Give its agentxp.db") from None
    lessons = []
    for row in rows:
        try:
            lessons.append(_lesson(row, repository, of_agentxp=True))
        except (ValueError, IxError) as error:
            raise IxError(f"AgentXP's lesson {row.get('id')}: {error}. Nothing was imported") from None
    return lessons


def _lesson(row: Row, repository: str, of_agentxp: bool) -> Lesson:
    row = {key.replace("_", ""): value for key, value in row.items()}  # its export spells them `createdAt`
    lesson = Lesson(repository=repository, what=text_field(row, "what"), tags=_tags(row.get("tags")))
    lesson.tried, lesson.learned = text_field(row, "tried", ""), text_field(row, "learned", "")
    # AgentXP's outcome is free text.
    outcome = text_field(row, "outcome", "succeeded").strip()
    lesson.outcome = outcome.lower() if outcome.lower() in OUTCOMES else outcome or "succeeded"
    if of_agentxp or "created" not in row:
        lesson.source, lesson.retired = "agentxp" if of_agentxp else "import", bool(row.get("outdated"))
        lesson.helped = _number(row, "successcount")
        lesson.created, lesson.updated = (_number(row, key) / 1000 for key in ("createdat", "updatedat"))
    else:
        lesson.__dict__.update({name: text_field(row, name, "") for name in _PLAIN[5:]})
        lesson.__dict__.update({name: _number(row, name) for name in _COUNTS})
        lesson.id, lesson.retired = text_field(row, "id", "")[:64], row.get("retired") is True
        lesson.created, lesson.updated = time_field(row, "created"), time_field(row, "updated")
    return prepare(lesson)


def _number(row: Row, key: str) -> int:
    value = row.get(key) or 0
    if type(value) not in (int, float) or not 0 <= value < 1e14:
        raise ValueError(f"`{key}` is not a count or a time in milliseconds")
    return int(value)


def _tags(given: Any) -> tuple[str, ...]:
    tags = json.loads(given or "[]") if isinstance(given, str) else given or []
    if not isinstance(tags, list):
        raise ValueError("`tags` is not a list")
    return tuple(map(str, tags))


def import_lessons(lessons: list[Lesson], restores_forgotten: bool) -> dict[str, int]:
    """All or nothing. What is there already is left as it is."""
    imported = 0
    with writing() as writer:
        # No index finds a lesson by its words, so a search for each one's twin would read them all.
        known = {
            fingerprint(lesson)
            for repository in {lesson.repository for lesson in lessons}
            for lesson in select(writer.database, repository, "AND operator = ''")
        }
        # A foreign lesson comes only from the relay, where its trust can be withdrawn.
        for lesson in (lesson for lesson in lessons if not lesson.operator):
            reasons = ("merged", *(() if restores_forgotten else ("forgotten",)))
            if fingerprint(lesson) in known or any(
                writer.is_marked(mark_of(why, fingerprint(lesson))) for why in reasons
            ):
                continue
            lesson.id = "" if writer.has_id(lesson.id) else lesson.id  # it may be another repository's
            writer.save(lesson)
            known.add(fingerprint(lesson))
            imported += 1
    return {"imported": imported, "skipped": len(lessons) - imported}
