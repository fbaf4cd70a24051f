"""Stories: whether memory gives the current fact, keeps a withdrawn one back, and is otherwise silent.

The format is in story_format.py. What fails in the held-out stories is counted and never shown.

A third of each writer's stories was set aside before tuning. A fact counts as given if a phrase of the turn
that states it is injected. The briefing, which every session gets, does not count against an unrelated
prompt. A story's store has about ten exchanges. A larger one asks more of a match, so expect fewer facts
there.
"""

import copy
import json
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from scripted_host import Home, joined
from story_format import CHANGES, read_stories
from transcripts import Transcript

FOLDER = Path(__file__).parent / "stories"
TUNING, HELD_OUT = "tuning", "held-out"
MISSED, WITHDRAWN, NOISE = "current fact missing", "withdrawn without its correction", "not silent"
_BRIEFING = re.compile(r"<project-briefing>.*?</project-briefing>", re.DOTALL)


def build_home(story, home):
    """Play a story in a `Home`, which is made afresh, and return that."""
    home.create()
    now = time.time()
    clock = now - story.sessions[0].age.total_seconds() if story.sessions else now
    if not any(line.keyword == "file" for line in story.setup):
        home.commit()
    _apply(home, story.setup, clock)
    for session in story.sessions:
        home.switch(session.branch)
        start = max(clock, now - session.age.total_seconds())
        transcript = Transcript(home.transcript_path(session.name), home.project, session.branch, start)
        _play(home, session, transcript)
        clock = transcript.time

    lines = [*story.setup, *(line for session in story.sessions for line in session.lines)]
    written = [line.argument for line in lines if line.keyword == "file"]
    if len(set(written)) < len(written) or any(line.keyword == "delete" for line in lines):
        home.run("ix-hooks", "map")
    if any(path.endswith((".md", ".markdown", ".mdx")) for path in written):
        home.run("ix-hooks", "memory", "reindex")
    return home


def _play(home, session, transcript):
    """Files and memories change when their turn is over and learnt, so it is learnt as things then stood."""
    changes = []
    for line in session.lines:
        if line.keyword == "user" and changes:
            _catch_up(home, transcript, changes)
            changes = []
        if line.keyword in CHANGES:
            changes.append(line)
        else:
            _record(transcript, line)
    _catch_up(home, transcript, changes)


def _catch_up(home, transcript, changes):
    if transcript.rows:
        home.learn(transcript)
    _apply(home, changes, transcript.time)
    transcript.time += len(changes)


def _record(transcript, line):
    match line.keyword:
        case "user":
            transcript.user(line.text)
        case "agent":
            transcript.agent(line.text)
        case "read":
            transcript.read(line.text, _content(transcript.project / line.text))
        case "edit":
            transcript.edit(line.text, _content(transcript.project / line.text))
        case "run":
            transcript.run(*line.text.partition("\n")[::2])
        case "fail":
            transcript.fail(*line.text.partition("\n")[::2])
        case "todo":
            transcript.todo(re.findall(r"\[(.)\] (.+)", line.text))
        case "choice":
            question, _, answer = line.text.partition("=>")
            transcript.choice(question.strip(), answer.strip())
        case "compact":
            transcript.compact()


def _content(file):
    return file.read_text() if file.is_file() else ""


def _apply(home, changes, moment):
    """Each change is dated a second after the last, so that one of two memories is the newer."""
    for is_store, run in groupby(enumerate(changes), lambda change: change[1].keyword == "store"):
        if is_store:
            rows = [_memory_row(line, moment + place) for place, line in run]
            home.run("ix-hooks", "memory", "import", "-", stdin="\n".join(map(json.dumps, rows)))
            continue
        for _, line in run:
            if line.keyword == "delete":
                (home.project / line.text).unlink()
            else:
                file = home.project / line.argument
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(f"{line.text}\n")
        home.commit()


def _memory_row(line, moment):
    category, *paths = line.argument.split()
    row = {"text": line.text, "category": category, "time": datetime.fromtimestamp(moment, UTC).isoformat()}
    return row | {"paths": paths} if paths else row


def run_check(home, check):
    """Return what counts of all that the hooks give. They work on a copy of the store, and leave no trace."""
    home.switch(check.branch)
    with tempfile.TemporaryDirectory(dir=home.folder, ignore_cleanup_errors=True) as scratch:
        trial = copy.copy(home)
        trial.store = shutil.copytree(home.store, Path(scratch, "store"))
        return _given(trial, check)


def _given(home, check):
    session = home.transcript_path(check.session)
    at_start = home.event("SessionStart", session, source="compact" if check.session else "startup")
    if check.kind == "open":
        file = home.project / check.text
        call = {"tool_name": "Read", "tool_input": {"file_path": str(file)}, "tool_use_id": "toolu_read"}
        response = {"type": "text", "file": {"filePath": str(file), "content": _content(file)}}
        before = home.event("PreToolUse", session, **call)
        after = home.event("PostToolUse", session, **call, tool_response=response)
        return joined([at_start, before, after])
    at_prompt = home.event("UserPromptSubmit", session, prompt=check.text)
    if check.kind == "unrelated":
        # Every session gets the briefing and what is said at its start, whatever its prompt.
        return _BRIEFING.sub("", at_prompt).strip()
    return joined([at_start, at_prompt])


def faults_of(check, given):
    """Return those of MISSED, WITHDRAWN and NOISE that apply."""
    if check.kind == "unrelated":
        return [NOISE] if given else []
    if all(_has_any(given, phrases) for phrases in check.current):
        return []
    return [MISSED, WITHDRAWN] if _has_any(given, check.withdrawn) else [MISSED]


def _has_any(given, phrases):
    return any(_plain(phrase) in _plain(given) for phrase in phrases)


def _plain(text):
    return " ".join(text.casefold().split())


def describe(story, check, given):
    lines = [f"=== {story.name}: {', '.join(faults_of(check, given))}"]
    place = f"in {check.session}" if check.session else f"on {check.branch}"
    lines.append(f"{check.kind} {place}: {check.text}")
    lines += [f"current: {' | '.join(phrases)}" for phrases in check.current]
    if check.withdrawn:
        lines.append(f"withdrawn: {' | '.join(check.withdrawn)}")
    return "\n".join([*lines, "--- given", given or "(nothing)", "", ""])


def run(bench):
    if bench.stories:
        sets = {"given": bench.stories}
    else:
        sets = {name: sorted((FOLDER / name).glob("*.txt")) for name in (TUNING, HELD_OUT)}
    for name, files in sets.items():
        results, failures = [], []
        for file in files:
            played = [result for story in read_stories(file) for result in _results(bench, story)]
            results += played
            if file.resolve().parent.name != HELD_OUT:
                failures += [describe(*result) for result in played if faults_of(*result[1:])]
        _report(bench, name, [result[1:] for result in results])
        if name != HELD_OUT:
            listing = bench.work / f"stories-{name}-failures.txt"
            listing.write_text("".join(failures))
            print(f"  read {listing}")


def _results(bench, story):
    home = build_home(story, Home(bench.bin, bench.work / "stores/story"))
    results = [(story, check, run_check(home, check)) for check in story.checks]
    shutil.rmtree(home.folder, ignore_errors=True)
    return results


def _report(bench, name, results):
    """Stories that the product was tuned on prove nothing, so they have no targets."""

    def share(what, count, total, **target):
        if total:
            target = {} if name == TUNING else target
            bench.report(f"{name}: {what}, %", 100 * count / total, note=f"{count} of {total}", **target)

    faults = Counter(fault for check, given in results for fault in faults_of(check, given))
    asked = [given for check, given in results if check.kind != "unrelated"]
    with_withdrawn = sum(bool(check.withdrawn) for check, _ in results)
    share("current fact given", len(asked) - faults[MISSED], len(asked), least=85)
    share(WITHDRAWN, faults[WITHDRAWN], with_withdrawn, most=2)
    share("unrelated prompts that draw anything", faults[NOISE], len(results) - len(asked), most=3)
    if tokens := [len(given) / 4 for given in asked if given]:
        note = f"over the {len(tokens)} related checks that drew anything"
        bench.report(f"{name}: median tokens given", statistics.median(tokens), note=note)
