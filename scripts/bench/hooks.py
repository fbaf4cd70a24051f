"""Each hook as a whole process, on Django, as a multiple of a bare Python start."""

import json
import sys
import uuid
from functools import partial

from bench import CHECKOUT, DJANGO

ON = {"IX_GREP_INTERCEPT": "on", "IX_PRE_EDIT_GATE": "on", "IX_EDIT_DEPENDENTS": "on"}
TASK = "parse_etags in django/utils/http.py accepts a malformed header. " * 40


def tool(event, name, **given):
    return {"hook_event_name": event, "tool_name": name, "tool_input": given}


def grep(pattern):
    return tool("PreToolUse", "Grep", pattern=pattern)


def shell(command, event="PreToolUse"):
    return tool(event, "Bash", command=command)


def edit(path, event="PreToolUse"):
    return tool(event, "Edit", file_path=path)


MINIFIED = "django/contrib/admin/static/admin/js/vendor/jquery/jquery.min.js"
# The row, its budget, the hook, its payload, and what it must print: nothing, or something with this in it.
ROWS = [
    ("silent: Grep for a phrase", 2.5, "ix-intercept", grep("weak etag"), ""),
    ("silent: Grep for an unknown name", 2.5, "ix-intercept", grep("no_such_name"), ""),
    ("silent: shell grep for an ambiguous name", 2.5, "ix-bash", shell("grep -rn 'def save' ."), ""),
    ("silent: edit of a low-risk file", 2.5, "ix-pre-edit", edit("django/utils/lorem_ipsum.py"), ""),
    ("silent: after a reading command", 2.5, "ix-dependents", shell("cat setup.cfg", "PostToolUse"), ""),
    ("silent: ix-rules, an edit", 2.5, "ix-rules", edit("django/db/models/base.py"), ""),
    ("silent: ix-generated, an edit", 2.5, "ix-generated", edit("django/db/models/base.py"), ""),
    ("silent: ix-generated, a command", 2.5, "ix-generated", shell("pytest -q tests", "PostToolUse"), ""),
    ("silent: ix-annotate", 2.5, "ix-annotate", {"hook_event_name": "Stop"}, ""),
    ("hint: Grep", 3.5, "ix-intercept", grep("parse_etags"), "django/utils/http.py:197"),
    ("hint: shell grep", 3.5, "ix-bash", shell("cd django && grep -rn parse_etags . | head"), "5 call sites"),
    ("hint: a body", 3.5, "ix-bash", shell("grep -rn 'def parse_etags' . | head"), "etag_matches"),
    (
        "hint: an outline",
        3.5,
        "ix-bash",
        shell("grep -n 'class QuerySet' django/db/models/query.py"),
        "shown",
    ),
    ("hint: a name with over 1,000 uses", 3.5, "ix-intercept", grep("override_settings"), "call sites"),
    (
        "hint: Glob",
        3.5,
        "ix-intercept",
        tool("PreToolUse", "Glob", pattern="**/*.py", path="django/db"),
        "files",
    ),
    ("hint: pre-edit warning", 3.5, "ix-pre-edit", edit("django/db/models/base.py"), "dependent files"),
    ("hint: a generated file", 3.5, "ix-generated", edit(MINIFIED), "is generated"),
    ("starting files", 6, "ix-briefing", {"hook_event_name": "UserPromptSubmit", "prompt": TASK}, "http.py"),
]


def call(bench, cwd, hook, payload, expected, env=ON):
    """One run in a new session. A hook that says the wrong thing, however fast, stops the benchmark."""
    payload = {"session_id": uuid.uuid4().hex, "cwd": str(cwd), **payload}
    seconds, output = bench.run([hook], cwd, json.dumps(payload).encode(), env)
    if expected not in output or bool(output) != bool(expected):
        sys.exit(f"{hook} printed {output!r}; expected {expected!r}")
    return seconds


def measure(bench, cwd, rows):
    for what, budget, hook, payload, expected in rows:
        bench.report_ratio(what, lambda _, row=(hook, payload, expected): call(bench, cwd, *row), budget)


def switched_off(bench, root):
    """As the host runs it: a shell reads the entry of hooks.json, which starts the launcher."""
    config = bench.work / "home/config/config.toml"
    config.parent.mkdir(parents=True, exist_ok=True)
    payload = json.dumps(edit("setup.py", "PostToolUse")).encode()
    for how, hook, env, text in (
        ("by default", "ix-dependents", {}, ""),
        ("by the environment", "ix-verify", {"IX_VERIFY": "off"}, ""),
        ("by config.toml", "ix-verify", {}, "grep_intercept = true\nverify = false\n"),
    ):
        config.write_text(text)
        argv = ["/bin/sh", "-c", f'sh "{CHECKOUT}/scripts/launch" {hook} || true']
        run = partial(bench.run, argv, root, payload, env | {"PATH": f"{bench.bin}:/usr/bin:/bin"})
        bench.report_ratio(f"off, {how}", lambda _, run=run: run()[0], 0.4)
    config.unlink()


def run(bench):
    root = bench.repo(DJANGO)
    bench.run(["ix-hooks", "map"], root)
    switched_off(bench, root)
    measure(bench, root, ROWS)
