"""What the lessons have done: `status`, `diagnose` and the weekly digest."""

import os
import sqlite3
import statistics
import time
from contextlib import suppress
from math import sqrt
from typing import Any

from ix_hooks.core import settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.privacy.switches import is_paused
from ix_hooks.core.text import count, printable, shorten
from ix_hooks.lessons import state
from ix_hooks.lessons.errors import Failure
from ix_hooks.lessons.lesson import select
from ix_hooks.lessons.outcomes import evaluating
from ix_hooks.lessons.relay import records
from ix_hooks.lessons.schema import LESSONS

# The recoveries that each arm needs before the two are compared.
ENOUGH = 10
LOOP = 3
SHOWN = 20
Report = dict[str, Any]


def _snapshot(repository: str, since: float = 0) -> tuple[list[Any], list[Any], list[Any]]:
    """Read the lessons, the trials with how their failure went, and the failures."""
    if not LESSONS.exists():
        return [], [], []
    if os.path.exists(state.trial_notes()):
        with suppress(IxError, OSError), evaluating():  # where nothing can be written, the notes wait
            pass
    with LESSONS.reading() as database:
        lessons = list(select(database, repository))
        database.row_factory = sqlite3.Row
        query = """SELECT trials.*, attempts, steps FROM trials LEFT JOIN failures USING (session, signature)
            WHERE trials.repository = ? AND trials.time > ?"""
        trials = database.execute(query, (repository, since)).fetchall()
        query = "SELECT * FROM failures WHERE repository = ? AND time > ? ORDER BY time"
        return lessons, trials, database.execute(query, (repository, since)).fetchall()


def status(repository: str) -> Report:
    lessons, trials, _ = _snapshot(repository)
    given = [trial for trial in trials if trial["given"]]
    withheld = [trial for trial in trials if not trial["given"]]
    (given_arm, given_steps), (withheld_arm, withheld_steps) = _arm(given), _arm(withheld)
    return {
        "state": _state(),
        "mode": settings.LESSONS_MODE.value(),
        "autoPublish": settings.LESSONS_MODE.value() == "network" and settings.AUTO_PUBLISH.is_on(),
        **records.counts(),
        "lessons": sum(not lesson.retired for lesson in lessons),
        "retired": sum(bool(lesson.retired) for lesson in lessons),
        "foreign": sum(bool(lesson.operator) for lesson in lessons),
        "injections": len(given),
        "injectedTokens": sum(trial["characters"] for trial in given) // 4,
        "withheld": len(withheld),
        "weaning": settings.WEANING.number(),
        "arms": {"given": given_arm, "withheld": withheld_arm},
        "verdict": _verdict(given_steps, withheld_steps),
    }


def _state() -> str:
    if not settings.LESSONS.is_on():
        return "off"
    return "paused" if is_paused() else "active"


def _arm(trials: list[Any]) -> tuple[Report, list[int]]:
    followed = {(t["session"], t["signature"]): t["steps"] for t in trials if t["attempts"]}
    steps = [number for number in followed.values() if number is not None]
    mean = median = None
    if steps:
        mean, median = round(statistics.fmean(steps), 1), statistics.median(steps)
    return {"failures": len(followed), "cleared": len(steps), "medianSteps": median, "meanSteps": mean}, steps


def _verdict(given: list[int], withheld: list[int]) -> str:
    if min(len(given), len(withheld)) < ENOUGH:
        return f"too few to tell (each arm needs {ENOUGH} recoveries)"
    saved = statistics.fmean(withheld) - statistics.fmean(given)
    # Two standard errors: about a 95% interval.
    margin = 2 * sqrt(sum(statistics.variance(arm) / len(arm) for arm in (given, withheld)))
    if abs(saved) <= margin:
        return f"no clear difference ({saved:+.1f} ± {margin:.1f} steps saved)"
    effect = "saves" if saved > 0 else "costs"
    return f"a lesson {effect} {abs(saved):.1f} ± {margin:.1f} steps"


def status_lines(report: Report) -> list[str]:
    lines = [
        f"Lessons are {report['state']}, in {report['mode']} mode.",
        f"{count(report['lessons'], 'lesson')} ({report['foreign']} foreign), {report['retired']} retired.",
        f"Injected {count(report['injections'], 'time')}, about {report['injectedTokens']} tokens in all; "
        f"withheld {count(report['withheld'], 'time')}, in {report['weaning']:.0%} of sessions.",
    ]
    for name, arm in report["arms"].items():
        lines.append(f"  {name}: {arm['cleared']} of {count(arm['failures'], 'failure')} cleared")
        if arm["cleared"]:
            lines[-1] += f", in a median of {arm['medianSteps']:g} steps"
    lines.append(f"Verdict: {report['verdict']}.")
    if report["mode"] == "network" or report["published"] or report["outbox"] or report["held"]:
        automatic = "on" if report["autoPublish"] else "off"
        lines.append(
            f"Relay: {report['published']} published, {report['outbox']} in the outbox, "
            f"{report['held']} held for review. Auto-publish is {automatic}."
        )
    return lines


def diagnose(repository: str, since: float = 0) -> Report:
    lessons, _, failures = _snapshot(repository, since)
    taught = {lesson.signature for lesson in lessons if not lesson.retired}
    by_error: dict[str, list[Any]] = {}
    for failure in failures:
        by_error.setdefault(failure["signature"], []).append(failure)
    recurring: list[Report] = []
    for signature, rows in by_error.items():
        line = rows[-1]["line"]
        if len(rows) > 1 and signature not in taught and Failure(line).is_specific():
            cleared = sum(row["steps"] is not None for row in rows)
            recurring.append({"error": line, "sessions": len(rows), "cleared": cleared})
    loops = []
    for row in failures:
        if row["attempts"] >= LOOP:
            loop = {"error": row["line"], "attempts": row["attempts"], "cleared": row["steps"] is not None}
            loops.append(loop | {"session": row["session"]})
    unhelpful: list[Report] = []
    for lesson in lessons:
        if lesson.retired or lesson.failed > max(1, lesson.helped):
            record = {"helped": lesson.helped, "failed": lesson.failed, "retired": bool(lesson.retired)}
            unhelpful.append({"id": lesson.id, "what": lesson.what, **record})
    return {
        "recurring": sorted(recurring, key=lambda row: -row["sessions"])[:SHOWN],
        "retryLoops": sorted(loops, key=lambda row: -row["attempts"])[:SHOWN],
        "unhelpful": sorted(unhelpful, key=lambda row: -row["failed"])[:SHOWN],
    }


def digest(repository: str) -> Report:
    since = time.time() - 7 * 86400
    lessons, trials, failures = _snapshot(repository, since)
    new = [lesson for lesson in lessons if lesson.created > since]
    given = [trial for trial in trials if trial["given"]]
    return {
        "newLessons": len(new),
        "injections": len(given),
        "beforehand": sum(not trial["signature"] for trial in given),
        "cleared": sum(trial["steps"] is not None for trial in given),
        "failures": len(failures),
        "latest": [lesson.what for lesson in sorted(new, key=lambda lesson: -lesson.created)[:3]],
        "unsolved": [row["error"] for row in diagnose(repository, since)["recurring"][:3]],
    }


def digest_lines(report: Report) -> list[str]:
    """Word the digest. It is empty if nothing was learnt or given."""
    if not report["newLessons"] and not report["injections"]:
        return []
    # A lesson that came before any error has none to clear.
    for_errors = report["injections"] - report["beforehand"]
    parts = [f"{report['newLessons']} new"]
    if report["beforehand"]:
        parts.append(f"given {count(report['beforehand'], 'time')} before any error")
    if for_errors:
        cleared = count(report["cleared"], "time")
        parts.append(f"given {count(for_errors, 'time')}, after which the error cleared {cleared}")
    lines = [f"Lessons this week: {'; '.join(parts)}."]
    lines += [f"  New: {printable(shorten(what, 100))}" for what in report["latest"]]
    lines += [f"  Recurs without a lesson: {printable(shorten(error, 100))}" for error in report["unsolved"]]
    return lines
