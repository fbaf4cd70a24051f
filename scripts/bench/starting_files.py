"""Starting files against the files that real fixes changed, and the hook's silence and speed.

Each issue is asked on a release near its commit. Cross-validation fits the weights without the project that
is scored, but the signals were chosen among some 150 variants on these same issues.
"""

import json
import subprocess
import tarfile
import tempfile
import uuid
from pathlib import Path

from bench import CHECKOUT, DJANGO

# Prompts that are not about a project's code, written by a model. The hook should answer none of them.
CHAT = Path(__file__).with_name("chat_prompts.txt")
CONVERSATION = CHAT.with_name("conversation_prompts.txt")
# Tasks and questions about code that resemble those, also written by a model.
TASKS = CHAT.with_name("task_prompts.txt")


def run(bench):
    if bench.data is None:
        print("  skipped: give the data folder as an argument")
        return
    issues = [json.loads(line) for line in (bench.data / "issues/swe-bench-lite.jsonl").open()]
    roots = {spec: release(bench, spec) for spec in sorted({issue["sdist"] for issue in issues})}
    for root in roots.values():
        bench.run(["ix-hooks", "map", root, "--silent"], root)
    ranks, hints = [], []
    for issue in issues:
        root = roots[issue["sdist"]]
        best = ranked(bench, root, issue["text"])
        ranks.append(next((n for n, path in enumerate(best, 1) if path in issue["files"]), 99))
        if hint := hook(bench, root, issue["text"])[1]:
            named = files_in(hint)
            hints.append((not named.isdisjoint(issue["files"]), len(named), len(hint)))
    _report_ranks(bench, "shipped weights", ranks)
    fitted = _fit(bench, issues, roots)
    _report_ranks(bench, "cross-validated", fitted["ranks"])
    print(f"    weights that fit all the issues: {fitted['weights']}")
    right, files, characters = zip(*hints, strict=True)
    bench.report("the hook speaks, %", 100 * len(hints) / len(issues), least=50)
    note = f"{sum(files) / len(files):.1f} files on average, {max(characters)} characters at most"
    bench.report("it then names the right file, %", 100 * sum(right) / len(right), least=85, note=note)
    newest = {spec.partition("==")[0]: root for spec, root in roots.items()}
    chat = [hook(bench, root, text)[1] for root in newest.values() for text in CHAT.read_text().splitlines()]
    bench.report("it speaks on chat, %", 100 * sum(map(bool, chat)) / len(chat), note=f"{len(chat)} prompts")
    _talk(bench, newest["django"])
    speed(bench, [issue["text"] for issue in issues if issue["sdist"].startswith("django")])


def _talk(bench, root):
    """Questions about the conversation hold a project's words, and tasks say "you" and "we" too."""
    hints = [hook(bench, root, text)[1] for text in CONVERSATION.read_text().splitlines()]
    bench.report("it speaks on the conversation", sum(map(bool, hints)), most=0, note=f"of {len(hints)}")
    count = "import sys, ix_hooks.features.talk.reading as talk; print(sum(map(talk.is_talk, sys.argv[1:])))"
    tasks = TASKS.read_text().splitlines()
    mistaken = int(bench.run(["python", "-c", count, *tasks], root)[1])
    bench.report("tasks that are taken for talk", mistaken, note=f"of {len(tasks)}")


def _report_ranks(bench, how, ranks):
    for top, least in ((1, 70), (3, None), (5, 92)):
        share = 100 * sum(rank <= top for rank in ranks) / len(ranks)
        bench.report(f"{how}: right file in the top {top}, %", share, least=least, note=f"of {len(ranks)}")


def _fit(bench, issues, roots):
    """Run in the checkout's own environment, which has NumPy."""
    cases = [
        issue | {"root": str(roots[issue["sdist"]]), "project": issue["sdist"].partition("==")[0]}
        for issue in issues
    ]
    command = [CHECKOUT / ".venv/bin/python", Path(__file__).with_name("fit_weights.py")]
    return json.loads(bench.run(command, bench.work, "\n".join(map(json.dumps, cases)).encode())[1])


def speed(bench, texts):
    root = bench.repo(DJANGO)
    bench.run(["ix-hooks", "map"], root)
    bench.report_ratio("an issue", lambda n: hook(bench, root, texts[n % len(texts)])[0], 6)
    long = "\n".join(texts)
    bench.report_ratio(f"a prompt of {len(long) // 1000} kB", lambda _: hook(bench, root, long)[0], 10)


def files_in(hint):
    return {row.strip().partition(":")[0] for row in hint.split("\n")[1:]}


def ranked(bench, root, text):
    command = ["ix-hooks", "context", "--from-issue", "-", "--limit", "5", "--format", "json"]
    answer = json.loads(bench.run(command, root, text.encode())[1])
    return [file["path"] for file in answer["startingPoints"] + answer["alsoRanked"]]


def hook(bench, root, prompt):
    """The seconds and the hint for the first prompt of a new session."""
    payload = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "cwd": str(root)}
    payload["session_id"] = uuid.uuid4().hex
    seconds, output = bench.run(["ix-briefing"], root, json.dumps(payload).encode())
    return seconds, output and json.loads(output)["hookSpecificOutput"]["additionalContext"]


def release(bench, spec):
    """pip would run an old release's setup.py to learn its name. unearth only downloads it."""
    target = bench.sources / spec.replace("==", "-")
    if not target.exists():
        with tempfile.TemporaryDirectory(dir=bench.sources) as scratch:
            unearth = [CHECKOUT / ".venv/bin/uv", "tool", "run", "--quiet", "unearth>=0.17,<1"]
            fetch = [*unearth, "--no-binary", "--download", scratch, spec]
            subprocess.run(fetch, check=True, stdout=subprocess.DEVNULL)
            with tarfile.open(next(Path(scratch).iterdir())) as archive:
                files = [member for member in archive if member.isfile()]
                archive.extractall(Path(scratch, "unpacked"), files, filter="data")
            next(Path(scratch, "unpacked").iterdir()).rename(target)
    return target
