"""Adding, listing, erasing and moving lessons by hand."""

from ix_hooks.core.context import notify
from ix_hooks.core.errors import NotFound
from ix_hooks.core.ids import id_range, mark_of
from ix_hooks.lessons.lesson import Lesson, select
from ix_hooks.lessons.outcomes import evaluating
from ix_hooks.lessons.relay import records
from ix_hooks.lessons.schema import LESSONS
from ix_hooks.lessons.writer import Writer, fingerprint, forgotten_error, prepare, writing


def add(lesson: Lesson) -> Lesson:
    """Store a lesson, or count it again if it is there already. Returns the stored one."""
    prepare(lesson)
    with writing() as writer:
        if known := writer.duplicate_of(lesson):
            known.seen += 1
            known.updated, known.retired = lesson.updated, False
            lesson = known
        writer.save(lesson)
    return lesson


def listed(repository: str, limit: int = -1) -> list[Lesson]:
    """List the lessons, newest first."""
    if not LESSONS.exists():
        return []
    with LESSONS.reading() as database:
        return list(select(database, repository, "ORDER BY updated DESC, number DESC LIMIT ?", limit))


def by_id(writer: Writer, repository: str, identity: str) -> Lesson:
    """Find a lesson by its whole id, or by a prefix that only one has."""
    rest = "AND id BETWEEN ? AND ? ORDER BY id LIMIT 2"
    found = list(select(writer.database, repository, rest, *id_range(identity)))
    if not found or (len(found) > 1 and found[0].id != identity):
        raise NotFound(f"no one lesson of this project has the id {identity}", "See `ix-hooks lessons list`")
    return found[0]


def forget(repository: str, ids: list[str]) -> list[Lesson]:
    """Erase lessons, so that they are not learnt or imported again."""
    with evaluating() as writer:
        lessons = [by_id(writer, repository, identity) for identity in ids]
        for lesson in lessons:
            _forget(writer, repository, lesson)
        writer.merge_index()
    LESSONS.scrub()
    return lessons


def forget_matching(repository: str, needle: str, session: str, dry_run: bool) -> list[Lesson]:
    """Erase the lessons and recorded errors that hold a case-folded text, in a session if one is given.

    A lesson does not record its session, so with a session only the errors go.
    """
    if not LESSONS.exists():
        return []
    with evaluating() as writer:
        lessons = []
        if needle and not session:
            lessons = [lesson for lesson in select(writer.database, repository) if _holds(lesson, needle)]
        if dry_run:
            return lessons
        for lesson in lessons:
            _forget(writer, repository, lesson)
        for owner, signature, line in _errors(writer, repository):
            if session in ("", owner) and needle in f"{signature}\n{line}".casefold():
                _forget_error(writer, owner, signature)
        writer.merge_index()
    LESSONS.scrub()
    return lessons


def _holds(lesson: Lesson, needle: str) -> bool:
    texts = (lesson.what, lesson.tried, lesson.learned, lesson.signature, lesson.method, lesson.place)
    return needle in "\n".join([*texts, lesson.usage, lesson.instead, lesson.needs, *lesson.tags]).casefold()


def _forget(writer: Writer, repository: str, lesson: Lesson) -> None:
    _erase(writer, lesson)
    writer.mark(mark_of("forgotten", fingerprint(lesson)))
    for session, signature, _ in _errors(writer, repository):
        if signature and signature == lesson.signature:
            _forget_error(writer, session, signature)


def _errors(writer: Writer, repository: str) -> list[tuple[str, str, str]]:
    """List the session, signature and line of each error on record."""
    query = """SELECT session, signature, line FROM failures WHERE repository = :repository
        UNION SELECT session, signature, '' FROM trials WHERE repository = :repository"""
    return writer.database.execute(query, {"repository": repository}).fetchall()


def _forget_error(writer: Writer, session: str, signature: str) -> None:
    """Erase an error and mark it, because the turn that it came from may be read again."""
    writer.mark(forgotten_error(session, signature))
    for table in ("failures", "trials"):
        query = f"DELETE FROM {table} WHERE session = ? AND signature = ?"
        writer.database.execute(query, (session, signature))


def purge(repository: str) -> None:
    """Erase a repository's lessons, and its record of failures."""
    if LESSONS.exists():
        with evaluating() as writer:
            for lesson in list(select(writer.database, repository, "AND repository = ?", repository)):
                _erase(writer, lesson)
            for table in ("failures", "trials"):
                writer.database.execute(f"DELETE FROM {table} WHERE repository = ?", (repository,))
            writer.merge_index()
    LESSONS.scrub()


def _erase(writer: Writer, lesson: Lesson) -> None:
    writer.remove(lesson)
    if records.forget(writer.database, lesson.id):
        notify(f"{lesson.id} is still published. See `ix-hooks lessons unpublish --help`")


def repositories() -> list[str]:
    query = "SELECT repository FROM lessons UNION SELECT repository FROM failures"
    return [repository for (repository,) in LESSONS.rows(query)]


def move(old: str, new: str) -> int:
    if not LESSONS.exists():
        return 0
    with evaluating() as writer:
        lessons = list(select(writer.database, old, "AND repository = ?", old))
        for lesson in lessons:
            lesson.repository = new
            writer.save(lesson)
        for table in ("failures", "trials"):
            writer.database.execute(f"UPDATE {table} SET repository = ? WHERE repository = ?", (new, old))
    return len(lessons)
