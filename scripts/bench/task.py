"""A long scripted task on Django in the real Claude Code, by default and with every hook on, against none.

It has searches, edits by tool and by `sed`, a rename, failing tests, a subagent, a compaction and a switch of
branches. Each figure is the median of five runs. The scripted model answers at once, so the time includes
background maps that would otherwise run while a model thinks. A token is four characters.
"""

import re
import shutil
import statistics
import sys
import time

from bench import CHECKOUT, DJANGO

ON = dict.fromkeys(("IX_GREP_INTERCEPT", "IX_PRE_EDIT_GATE", "IX_EDIT_DEPENDENTS", "IX_AUTO_CAPTURE"), "on")
INSTALLS = {"default install": {}, "every hook on": ON}
ROUNDS = 5
PROMPT = (
    "parse_etags accepts a header with an unclosed quote. Fix that, and rename quote_etag to quoted_etag."
)
SUBTASK = "Find the users of get_conditional_response."
HTTP = "django/utils/http.py"
TESTS = "python3 tests/runtests.py utils_tests.test_http"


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
        bash("ix-hooks verify || true"),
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
    """Seconds, the number of tool calls, and each text that a hook injected. None is no ix-hooks at all."""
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
    started = time.perf_counter()
    first = host.session(repo, before, prompt=PROMPT, subagents=subagents, **options)
    resume = {"args": ("--resume", first.id), **options}
    host.session(repo, [{"type": "text", "text": "A summary."}], prompt="/compact", **resume)
    last = host.session(repo, after, prompt="Commit it on a branch, and compare.", **resume)
    seconds = time.perf_counter() - started
    box.wait_for_maps()
    assert not first.failed_hooks() + last.failed_hooks()
    requests = (first.requests[None][-1], first.requests[SUBTASK][-1], last.requests[None][-1])
    texts = [text for request in requests for text in host_module.strings(request["messages"])]
    # The host puts its own notes into the same messages, after an empty line.
    ours = [found for text in texts for found in re.findall(r"hook additional context: ((?:.+\n?)+)", text)]
    return seconds, len(before) + len(after) + 1, ours


def run(bench):
    sys.path.insert(0, str(CHECKOUT))
    from tests.support import host, sandbox

    if not host.find_claude():
        sys.exit("this part needs the pinned Claude Code, which .ci/run installs")
    plays = {name: [] for name in (None, *INSTALLS)}
    for _ in range(ROUNDS):
        for name, results in plays.items():
            results.append(play(bench, (host, sandbox), INSTALLS.get(name)))
    seconds = {name: statistics.median(result[0] for result in results) for name, results in plays.items()}
    for name in INSTALLS:
        _, calls, injected = plays[name][-1]
        note = f"{seconds[name]:.1f} s against {seconds[None]:.1f} s, for {calls} calls"
        added = (seconds[name] - seconds[None]) * 1000 / calls
        bench.report(f"{name}: ms added for each tool call", added, note=note)
        file = bench.work / f"task, {name}.txt"
        file.write_text("\n\n".join(injected))
        bench.report(f"{name}: tokens injected", sum(map(len, injected)) / 4, note=f"read {file}")
