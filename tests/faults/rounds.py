"""Runs every hook at once, and checks that the agent carries on and the next run recovers."""

import json
import os
import subprocess
from pathlib import Path

from tests.support.hosts import MODULES
from tests.support.memory import FACTS, injected, store
from tests.support.sandbox import BIN
from tests.support.shop import ALL_ON
from tests.support.transcripts import Transcript

ROUND = (
    ("ix-session", "SessionStart.startup"),
    ("ix-briefing", "UserPromptSubmit"),
    ("ix-recall", "UserPromptSubmit"),
    ("ix-verify", "UserPromptSubmit"),
    ("ix-bash", "PreToolUse.Bash.grep"),
    ("ix-intercept", "PreToolUse.Grep"),
    ("ix-pre-edit", "PreToolUse.Edit"),
    ("ix-rules", "PreToolUse.Edit"),
    ("ix-generated", "PreToolUse.Edit"),
    ("ix-generated", "PostToolUse.Bash.sed"),
    ("ix-ingest", "PostToolUse.Bash.sed"),
    ("ix-dependents", "PostToolUse.Edit"),
    ("ix-verify", "PostToolBatch"),
    ("ix-advise", "PostToolUseFailure.Bash"),
    ("ix-learn", "Stop"),
    ("ix-annotate", "Stop"),
    ("ix-map", "Stop"),
)


# Commands that read what the hooks keep.
QUERIES = ("activity", "memory handoff", "explore cart_total", "review", "report --output ../page.html")


def start(repo, hook, payload, env=None, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    program, *flags = hook.split()
    process = subprocess.Popen(
        [BIN / program, *flags], env=repo.box.env | ALL_ON | (env or {}), **pipes, **options
    )
    process.stdin.write(json.dumps(payload).encode())
    process.stdin.close()
    return process


def finish(processes):
    """Each must end well, having printed one object or nothing."""
    for process in processes:
        with process:
            ending = process.wait(60), process.stderr.read()
            assert ending == (0, b""), (process.args, ending)
            assert isinstance(json.loads(process.stdout.read() or "{}"), dict)


def every_hook(repo, times=1, between=lambda: None, **options):
    talk = Transcript(repo).prompt("Why is the zeppelin slow?").reply("It parses twice.")
    payloads = [
        (hook, repo.payload(capture, transcript_path=str(talk.path))) for hook, capture in ROUND * times
    ]
    for name, host in MODULES.items():
        payloads.append((f"ix-event --host {name}", host.Replay(repo).payload(host.Replay.samples["prompt"])))
    processes = [start(repo, hook, payload, cwd=repo.path, **options) for hook, payload in payloads]
    between()
    finish(processes)
    repo.box.wait_for_maps()


def assert_answers(repo, **options):
    """Each query must answer, with no word of an error."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    options = {"cwd": repo.path, "env": repo.box.env, **pipes, **options}
    for process in [subprocess.Popen([BIN / "ix-hooks", *query.split()], **options) for query in QUERIES]:
        out, err = process.communicate()
        assert (process.returncode, err) == (0, ""), (process.args, out)


def assert_recovers(repo):
    assert repo.callers("cart_total")
    store(repo, FACTS[2])
    assert FACTS[2] in injected(repo, "Which port has the billing database?")


def logged_errors(log):
    """Leave out the deadlines that a busy machine makes a crowd of hooks miss."""
    return [
        line for line in log.read_text().splitlines() if "] ERROR" in line and "gave up after" not in line
    ]


def doctor(repo):
    """With no host on PATH."""
    return repo.cli("doctor", env={"PATH": "/usr/bin:/bin"}).stdout


def lessons(repo):
    return sorted(row["what"] for row in json.loads(repo.cli("lessons", "export").stdout))


def our_processes(box):
    """Those with the box's environment, or in its folders: /proc does not show what a fork has set."""
    mark = f"IX_HOOKS_HOME={box.state}\0".encode()
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
        try:
            with open(f"/proc/{pid}/environ", "rb") as file:
                is_ours = mark in file.read() or Path(f"/proc/{pid}/cwd").readlink().is_relative_to(box.root)
        except OSError:
            continue
        if is_ours and int(pid) != os.getpid():
            found.append(pid)
    return found
