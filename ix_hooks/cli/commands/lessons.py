"""`ix-hooks lessons`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ix_hooks.api import lessons
from ix_hooks.api.answers import PAGE, Answer, Row
from ix_hooks.api.forgetting import forget_lessons
from ix_hooks.api.records import lessons as views
from ix_hooks.api.records import record
from ix_hooks.cli.inputs import choice, given_text, here, integer, json_only_option, output_option, read_input
from ix_hooks.cli.render import print_table, rendered, say, say_lines, summarised, write_export
from ix_hooks.cli.render.scopes import print_scopes, scope_records
from ix_hooks.core.privacy import switches
from ix_hooks.core.text import count, shorten
from ix_hooks.lessons import keeping, reports
from ix_hooks.lessons.lesson import MAX_FIELD, OUTCOMES, Lesson

_WHY_LEFT_OUT = {
    "foreign": "that others wrote: `ix-hooks lessons pull` fetches those for review",
    "empty": "with no lesson of yours, such as bare headings, placeholders and stock advice",
}


class _Lessons(click.Group):
    """It loads the relay's commands, and with them the network code, only when they are asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from ix_hooks.cli.commands.lessons_relay import publish, pull, review, trust, unpublish

        for command in (publish, unpublish, pull, review, trust):
            self.add_command(command)
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands or cmd_name in self.list_commands(ctx):
            return self.commands[cmd_name]
        return None


@click.group("lessons", cls=_Lessons)
def lessons_command() -> None:
    """See and share what fixed errors in this repository.

    In JSON, a lesson has id, what, tried, outcome, learned, tags, source, signature, place, method, seen,
    helped, failed, retired, operator, created and updated.
    """


@lessons_command.command("status")
@rendered(text=lambda report: say_lines(reports.status_lines(report)), llm=views.status_records)
def status() -> Row:
    """Count lessons and injections, and say whether they help.

    A share of sessions (IX_LESSONS_WEANING) gets no lessons. This compares the steps from failure to recovery
    in the two groups. It says "too few to tell" until each has ten recoveries, and then gives the difference
    of the means with two standard errors.

    JSON keys: state, mode, lessons, retired, foreign, injections, injectedTokens, withheld, weaning, arms,
    verdict. The arms, given and withheld, each have failures, cleared, medianSteps and meanSteps. For the
    relay there are autoPublish, and published, outbox and held, which count all projects.
    """
    return reports.status(here().access().repository)


def _track_record(lesson: Lesson, sharing: dict[str, str]) -> str:
    marks = [f"seen {lesson.seen}"]
    if lesson.operator:
        marks.append("foreign")
    if lesson.retired:
        marks.append("retired")
    if lesson.id in sharing:
        marks.append(sharing[lesson.id])
    if lesson.helped or lesson.failed:
        marks.append(f"helped {lesson.helped}/{lesson.helped + lesson.failed}")
    return ", ".join(marks)


def _print_lessons(found: Answer) -> None:
    shown, sharing = found.aside["lessons"], found.aside["sharing"]
    rows = [(one.id, _track_record(one, sharing), one.what, one.learned) for one in shown]
    print_table(("Id", "Record", "Problem", "Fix"), rows)
    if found["truncated"]:
        say("There are more; raise --limit.")
    if found.get("elsewhere"):
        print_scopes(found["elsewhere"], "No lessons here. Other repositories have some:")
    elif not rows and "total" in found.aside:
        say(f"No match among {count(found.aside['total'], 'lesson')} here.")
    elif not rows:
        say("No lessons.")


def _lesson_records(found: Answer) -> Iterator[str]:
    yield record("lessons", shown=len(found["results"]), truncated=found["truncated"] or None)
    for lesson in found.aside["lessons"]:
        yield record(
            "lesson",
            id=lesson.id,
            what=shorten(lesson.what, 300),
            learned=shorten(lesson.learned, 500),
            foreign=bool(lesson.operator) or None,
            retired=bool(lesson.retired) or None,
            sharing=found.aside["sharing"].get(lesson.id),
        )
    yield from scope_records(found.get("elsewhere", []))


@lessons_command.command("list")
@integer("--limit", 1, 10**9, default=PAGE)
@rendered(text=_print_lessons, llm=_lesson_records)
def list_(limit: int) -> Answer:
    """List the lessons, newest first.

    JSON keys: results, truncated. A lesson that you have shared has `sharing`, which is published or queued.
    An empty list names the repositories that have lessons in `elsewhere`. `ix-hooks lessons --help` lists a
    lesson's keys.
    """
    return lessons.listed(here().access().repository, limit)


@lessons_command.command("search")
@click.argument("query", nargs=-1, required=True)
@integer("--limit", 1, 100, default=5)
@rendered(text=_print_lessons, llm=_lesson_records)
def search(query: tuple[str, ...], limit: int) -> Answer:
    """Search by words, or by an error's output.

    QUERY may be `-` for stdin.

    JSON keys: results, best first, and truncated, as for `list`.
    """
    return lessons.search(here().access().repository, given_text(query), limit)


def _print_diagnosis(report: Row) -> None:
    for heading, rows in views.diagnosis_tables(report):
        say(heading)
        print_table(("", ""), rows)


@lessons_command.command("diagnose")
@rendered(text=_print_diagnosis, llm=views.diagnosis_records)
def diagnose() -> Row:
    """Show unsolved failures, retry loops and unhelpful lessons.

    A retry loop is three or more attempts at one error.

    JSON keys: recurring, retryLoops, unhelpful.
    """
    return reports.diagnose(here().access().repository)


def _digest_lines(report: Row) -> list[str]:
    quiet = f"Nothing was learnt or given this week, in {count(report['failures'], 'failure')}."
    return reports.digest_lines(report) or [quiet]


@lessons_command.command("digest")
@rendered(text=lambda report: say_lines(_digest_lines(report)), llm=_digest_lines)
def digest() -> Row:
    """Summarise the last seven days.

    JSON keys: newLessons, injections, beforehand (the injections before any error), cleared, failures,
    latest, unsolved.
    """
    return reports.digest(here().access().repository)


@lessons_command.command("add")
@click.argument("words", metavar="[PROBLEM FIX]", nargs=-1)
@click.option(
    "--what", "--error", "what", default="", help="The problem. Give an error's line as it is printed."
)
@click.option("--learned", "--fix", "learned", default="", help="What to do about it.")
@click.option("--tried", default="", help="What was done.")
@choice("--outcome", of=OUTCOMES, default="succeeded")
@click.option("--tag", "--tags", "tags", multiple=True)
@summarised("added")
def add(words: tuple[str, ...], what: str, learned: str, tags: tuple[str, ...], **fields: Any) -> Answer:
    """Write a lesson yourself.

    A lesson without an error's line matches an error if it has every word of the message.

    JSON key: id.
    """
    if words:
        if len(words) != 2 or what or learned:
            raise click.UsageError("Give PROBLEM and FIX, each in quotes, or --what and --learned")
        what, learned = words
    if max(map(len, (what, learned, fields["tried"]))) > MAX_FIELD:
        raise click.UsageError(f"Keep each text to {MAX_FIELD:,} characters")
    tags = tuple(tag for given in tags for tag in given.split(",") if tag.strip())
    repository = here().access().repository
    lesson = keeping.add(Lesson(repository=repository, what=what, learned=learned, tags=tags, **fields))
    return Answer({"id": lesson.id}, sentence=f"Added {lesson.id}")


@lessons_command.command("forget")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@summarised("forget")
def forget(ids: tuple[str, ...]) -> Answer:
    """Erase lessons, so that they are not learnt again.

    This does not unpublish them.

    JSON key: forgotten.
    """
    erased = [lesson.id for lesson in forget_lessons(here().access(), list(ids))]
    return Answer({"forgotten": erased}, sentence=f"Erased {count(len(erased), 'lesson')}.")


@lessons_command.command("pause")
@summarised("lessons")
def pause() -> Answer:
    """Stop learning and injecting lessons, in every project.

    JSON key: state.
    """
    switches.pause_lessons()
    return Answer({"state": "paused"}, sentence=views.PAUSED)


@lessons_command.command("resume")
@summarised("lessons")
def resume() -> Answer:
    """Undo `pause`.

    JSON key: state.
    """
    switches.resume_lessons()
    return Answer({"state": "active"}, sentence=views.RESUMED)


@lessons_command.command("distill")
@click.option("--dry-run", is_flag=True, help="Only list them.")
@rendered(text=lambda merges: say_lines(views.merge_lines(merges)), llm=views.merge_lines)
def distill(dry_run: bool) -> Answer:
    """Merge lessons that say the same into one with a count.

    Only those that differ in nothing but filler words are merged.

    JSON keys: merged, dryRun, results (id, into).
    """
    return lessons.merge(here().access().repository, dry_run)


def _print_imported(done: Answer) -> None:
    if done.aside["is_search"]:
        _say_what_was_read(done["files"])
    for reason, number in done["leftOut"].items():
        if number:
            say(f"Left out {number} {_WHY_LEFT_OUT[reason]}.")
    say(f"Imported {count(done['imported'], 'lesson')}; {done.aside['known']} were known.")
    print_scopes(done["scopes"])


def _imported_records(done: Answer) -> Iterator[str]:
    yield record("import", imported=done["imported"], skipped=done["skipped"], **done["leftOut"])
    yield from (record("file", path=path) for path in done["files"])
    yield from scope_records(done["scopes"])


def _say_what_was_read(paths: list[str]) -> None:
    """Name each file. Drafts are a file each, and may be hundreds, so they are counted by folder."""
    drafts = Counter(Path(path).parent for path in paths if path.endswith(".json"))
    for path in paths:
        if not path.endswith(".json"):
            say(f"Read {path}")
    for folder, number in drafts.items():
        say(f"Read {count(number, 'file')} in {folder}")


@lessons_command.command("import")
@click.argument("file", required=False)
@choice(
    "--from",
    "origin",
    of=["agentxp"],
    help="Its database, notes, export or workspace. Without FILE: all in its default places.",
)
@rendered(text=_print_imported, llm=_imported_records)
def import_(file: str | None, origin: str | None) -> Answer:
    """Import lessons into this repository, all or nothing.

    FILE is our own export, and may be `-` for stdin. A lesson with the same problem, attempt and fix comes
    once, and one that you have forgotten does not come back. Nothing is sent, then or by auto-publish.

    With --from agentxp, FILE is a database, an export, a note or a folder. A database is known by its tables,
    so give a `stagingDbPath` of your own as FILE. No file is changed, and AgentXP may be running. Without
    FILE it reads all of these:

    \b
      In $OPENCLAW_STATE_DIR or ~/.openclaw:
        agentxp.db, agentxp-v3.db
      In ~/.agentxp:
        openclaw-plugin/staging.db, plugin-v3/staging.db
      In a workspace:
        .agentxp/plugin-v3.db, .agentxp/drafts.sqlite
        reflection/{mistakes,lessons,feelings,thoughts}.md
        drafts/ and published/, beside or in reflection/

    A workspace is the current folder, its repository, your home, $OPENCLAW_WORKSPACE, OpenClaw's `workspace`
    or ~/.hermes/memories.

    It leaves out lessons that AgentXP pulled from a relay, since nobody has reviewed them, and entries with
    no lesson of yours. It does not keep traces, nor an entry's expectation, context or account of why it was
    wrong. Some versions of AgentXP delete what they have published, which is then only on the relay. A lesson
    whose outcome is `failed` is recalled for a prompt, but not offered as a fix.

    JSON keys: imported, skipped, leftOut (foreign and empty, both among the skipped), files, scopes (scope,
    count, bySource, inView, commands).
    """
    if not (file or origin):
        raise click.UsageError("Give a FILE, or `-` for stdin")
    return lessons.import_files(here(), file, read_input, of_agentxp=bool(origin))


@lessons_command.command("export")
@output_option
@json_only_option
def export(output: str | None) -> None:
    """Write this repository's lessons as a JSON list."""
    write_export([lessons.export(here().access().repository)], output, here().save)
