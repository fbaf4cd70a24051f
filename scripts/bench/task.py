"""A long scripted task on Django in the real Claude Code, by default and with every hook on, against none.

It has searches, edits by tool and by `sed`, a rename, failing tests, a subagent, a compaction and a switch of
branches. A token is four characters.

The scripted model thinks for a second before each step, and the clock runs only while it does not. Each such
wait is the median of three runs, and what it exceeds the same wait without ix-hooks by is the hooks' cost. So
hooks that run side by side count once, the launcher counts, and background work counts where it gets in the
way. The waits at a session's start, prompt and end are shared out among the tool calls, and also given apart.
No memory is stored. With one, `ix-rules` would start Python before each call.
"""

import re
import shutil
import statistics
import sys
import time
from functools import partial
from typing import NamedTuple

from bench import CHECKOUT, DJANGO

ON = dict.fromkeys(("IX_GREP_INTERCEPT", "IX_PRE_EDIT_GATE", "IX_EDIT_DEPENDENTS", "IX_AUTO_CAPTURE"), "on")
# The switches, and the most Python starts for each tool call and tokens in all.
INSTALLS = {"default install": ({}, 6, 1500), "every hook on": (ON, 10, None)}
ROUNDS = 3
THINKING_SECONDS = 1
PROMPT = (
    "parse_etags accepts a header with an unclosed quote. Fix that, and rename quote_etag to quoted_etag."
)
SUBTASK = "Find the users of get_conditional_response."
HTTP = "django/utils/http.py"
TESTS = "python3 tests/runtests.py utils_tests.test_http"


class Play(NamedTuple):
    waits: list  # seconds before each step, and after the last
    edges: list  # the places among those of the waits at a session's start or end
    bare: list  # seconds of a Python start, at each step
    calls: int
    injected: list


class Clock:
    """Times the host from each answer of the model to its next request."""

    def __init__(self, bench):
        self._bench, self._since = bench, time.perf_counter()
        self.waits, self.edges, self.bare = [], [], []

    def stop(self, is_edge):
        if is_edge:
            self.edges.append(len(self.waits))
        self.waits.append(time.perf_counter() - self._since)

    def timed(self, steps, is_session=True):
        first, *rest = [*steps, {"type": "text", "text": "Done."}]
        return [
            partial(self._think, first, is_session),
            *(partial(self._think, step, False) for step in rest),
        ]

    def _think(self, step, is_edge):
        self.stop(is_edge)
        time.sleep(THINKING_SECONDS)
        self.bare.append(self._bench.run(["python", "-c", "pass"], self._bench.work)[0])
        self._since = time.perf_counter()
        return step


def scripts(use, root):
    def bash(command):
        return use("Bash", command=command)

    def edit(path, old, new):
        return use("Edit", file_path=str(root / path), old_string=old, new_string=new)

    before = [
        bash("grep -rn parse_etags --include=*.py ."),
        use("Read", file_path=str(root / HTTP), offset=190, limit=40),
        edit(HTTP, 'if etag_str.strip() == "*":', 'if etag_str.strip() in ("*",):'),
        bash("grep -rn 'def quote_etag' django"),
        bash(f"sed -i 's/def quote_etag/def quoted_etag/' {HTTP}"),
        bash("pytest tests/utils_tests/test_http.py"),
        bash(f"{TESTS} 2>&1 | tail -5"),
        bash("git status --short"),
        bash("grep -rlw quote_etag django | xargs sed -i 's/\\bquote_etag/quoted_etag/'"),
        use(
            "Agent",
            subagent_type="general-purpose",
            description="Users",
            prompt=SUBTASK,
            run_in_background=False,
        ),
        bash("sed -i 's/\\bquote_etag/quoted_etag/' tests/utils_tests/test_http.py"),
        bash("grep -rn parse_etags django"),
        bash("git diff --stat"),
    ]
    after = [
        bash("grep -rn parse_etags django"),
        bash(
            "git checkout -q -b renamed && git -c user.name=a -c user.email=a@example.com commit -qam rename"
        ),
        bash("git checkout -q -"),
        bash("grep -rn quote_etag django"),
        bash("git checkout -q renamed"),
        bash("grep -rn quoted_etag django"),
        bash("ls django/utils | head -3"),
    ]
    return before, {SUBTASK: [bash("grep -rn get_conditional_response django")]}, after


def play(bench, support, switches):
    """Play the task once. `switches` of None is no ix-hooks at all."""
    host_module, sandbox = support
    shutil.rmtree(place := bench.work / "task", ignore_errors=True)
    place.mkdir()
    box = sandbox.Sandbox(place)
    del box.env["IX_MAP_DEBOUNCE_SECONDS"]
    host = host_module.Host(host_module.find_claude(), box, [bench.bin])
    repo = sandbox.Repo(box, place / "django")
    bench.git(place, "clone", "-q", bench.repo(DJANGO), repo.path)
    if switches is not None:
        host.command(bench.bin / "ix-hooks", "setup", "claude-code")
        bench.run(["ix-hooks", "map"], repo.path, env=box.env)
    before, subagents, after = scripts(host_module.use, repo.path)
    options = {"plugin": None, "env": switches, "allowed": ("Bash", "Read", "Edit", "Agent")}
    clock = Clock(bench)
    subagents = {prompt: clock.timed(steps, is_session=False) for prompt, steps in subagents.items()}
    first = host.session(repo, clock.timed(before), prompt=PROMPT, subagents=subagents, **options)
    resume = {"args": ("--resume", first.id), **options}
    host.session(repo, clock.timed([]), prompt="/compact", **resume)
    last = host.session(repo, clock.timed(after), prompt="Commit it on a branch, and compare.", **resume)
    clock.stop(is_edge=True)
    box.wait_for_maps()
    assert not first.failed_hooks() + last.failed_hooks()
    requests = (first.requests[None][-1], first.requests[SUBTASK][-1], last.requests[None][-1])
    texts = [text for request in requests for text in host_module.strings(request["messages"])]
    # The host puts its own notes into the same messages, after an empty line.
    ours = [found for text in texts for found in re.findall(r"hook additional context: ((?:.+\n?)+)", text)]
    return Play(clock.waits, clock.edges, clock.bare, len(before) + len(after) + 1, ours)


def _waits(plays):
    return map(statistics.median, zip(*(each.waits for each in plays), strict=True))


def run(bench):
    sys.path.insert(0, str(CHECKOUT))
    from tests.support import host, sandbox

    if not host.find_claude():
        sys.exit("this part needs the pinned Claude Code, which .ci/run installs")
    without, plays = [], {name: [] for name in INSTALLS}
    for _ in range(ROUNDS):
        without.append(play(bench, (host, sandbox), None))
        for name, (switches, _, _) in INSTALLS.items():
            plays[name].append(play(bench, (host, sandbox), switches))
    bare = statistics.median(seconds for each in without for seconds in each.bare)
    for name, (_, most_starts, most_tokens) in INSTALLS.items():
        last = plays[name][-1]
        extra = [wait - plain for wait, plain in zip(_waits(plays[name]), _waits(without), strict=True)]
        added = sum(extra) / last.calls
        note = f"{added * 1000:.0f} ms for each of {last.calls} calls"
        bench.report(f"{name}: blocking hooks, each tool call", added / bare, most=most_starts, note=note)
        at_edges = sum(extra[place] for place in last.edges) / last.calls
        bench.report("  of which at the starts and ends of sessions", at_edges / bare)
        at_calls = [wait for place, wait in enumerate(extra) if place not in last.edges]
        bench.report("  the median call", statistics.median(at_calls) / bare)
        file = bench.work / f"task, {name}.txt"
        file.write_text("\n\n".join(last.injected))
        tokens = sum(map(len, last.injected)) / 4
        bench.report(f"{name}: tokens injected", tokens, most=most_tokens, note=f"read {file}")
