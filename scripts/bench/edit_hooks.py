"""What `ix-dependents` and `ix-pre-edit` add to `ix-verify`, and at what price.

Give each repository with `--repo OWNER/NAME GIT_DIR`. Each commit that `commits.json` lists for it is made
as an agent would, with one edit for each file, but for one source file. A hook helps if it names that file,
and `ix-verify` does not, even when the tests are run. `setup --recommended` goes by these figures.
"""

import hashlib
import json
import re
import statistics
import uuid
from collections import Counter, defaultdict

HOOKS = ("ix-pre-edit", "ix-dependents")
LEFT_OUT = 2  # files of each commit, one at a time
_ON = {"IX_PRE_EDIT_GATE": "on", "IX_EDIT_DEPENDENTS": "on"}
_SOURCE = re.compile(r"\.(py|tsx?|jsx?|mjs|go|java|html)$")
_TEST = re.compile(r"(^|/)(tests?|tests_e2e|e2e|__tests__|docs?)/|_test\.go$|\.(test|spec)\.")


def run(bench, commits_each=None):
    if not bench.data or not bench.repositories:
        print("  edit-hooks skipped: give the data folder, and repositories with --repo")
        return
    listed = json.loads((bench.data / "commits.json").read_text())["repositories"]
    commits = {each["repo"]: each["commits"][::-1][:commits_each] for each in listed}
    tally, starts = Counter(), defaultdict(list)
    for name, git_dir in bench.repositories:
        root = bench.work / "repos" / f"{name.replace('/', '-')}-edits"
        bench.git(bench.work, "clone", "-q", "--shared", "--no-checkout", git_dir, root)
        for commit in commits.get(name, ()):
            for left_out in _modified(bench, root, commit)[:LEFT_OUT]:
                _replay(bench, root, commit, left_out, tally, starts)
    if not tally["cases"]:
        print("  edit-hooks skipped: commits.json lists none of these repositories")
        return
    bench.report("left-out files that ix-verify names", tally["ix-verify"], note=f"of {tally['cases']}")
    for hook in HOOKS:
        missed = f"of {tally['cases'] - tally['ix-verify']}"
        edits = f"of {tally['edits']} edits"
        bench.report(f"{hook}, the others that it names", tally[hook, "helps"], note=missed)
        bench.report(f"{hook}, edits at which it speaks", tally[hook, "speaks"], note=edits)
        bench.report(f"{hook}, tokens for each edit", tally[hook, "characters"] / 4 / tally["edits"])
        bench.report(f"{hook}, Python starts for each edit", statistics.median(starts[hook]))


def _files(bench, root, commit, statuses):
    options = ("--name-only", "-z", "--no-renames", f"--diff-filter={statuses}")
    return bench.git(root, "diff", *options, f"{commit}^", commit).decode().split("\0")[:-1]


def _modified(bench, root, commit):
    """List the source files outside the tests that a commit modified, in an order that favours none."""
    paths = [path for path in _files(bench, root, commit, "M") if _SOURCE.search(path)]
    paths = [path for path in paths if not _TEST.search(path)]
    return sorted(paths, key=lambda path: hashlib.sha1(f"{commit}{path}".encode()).digest())


def _replay(bench, root, commit, left_out, tally, starts):
    bench.git(root, "checkout", "-qf", "--detach", f"{commit}^")
    bench.git(root, "clean", "-qfd")
    bench.run(["ix-hooks", "map"], root)
    session, said = {"session_id": uuid.uuid4().hex, "cwd": str(root)}, defaultdict(str)

    def send(hook, event, **fields):
        payload = json.dumps({"hook_event_name": event, **session, **fields}).encode()
        seconds, reply = bench.run([hook], root, payload, _ON)
        text = json.loads(reply or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")
        said[hook] += f"{text}\n"
        return seconds, text

    def measure(hook, event, call):
        bare = bench.run(["python", "-c", "pass"], root)[0]
        seconds, text = send(hook, event, **call)
        starts[hook].append(seconds / bare)
        tally.update({(hook, "speaks"): bool(text), (hook, "characters"): len(text)})

    send("ix-verify", "UserPromptSubmit", prompt="Go on.")
    calls = []
    for path in _files(bench, root, commit, "AMD"):
        if path == left_out:
            continue
        call = {"tool_name": "Edit", "tool_input": {"file_path": str(root / path)}}
        calls.append(call)
        is_measured = bool(_SOURCE.search(path))
        if is_measured:
            measure("ix-pre-edit", "PreToolUse", call)
        bench.git(root, "restore", f"--source={commit}", "--", f":(literal){path}")
        if is_measured:
            measure("ix-dependents", "PostToolUse", call)
            tally["edits"] += 1
    calls.append({"tool_name": "Bash", "tool_input": {"command": "make test"}})
    send("ix-verify", "PostToolBatch", tool_calls=calls)
    naming = {hook for hook, text in said.items() if re.search(rf"(?<![\w/]){re.escape(left_out)}\b", text)}
    tally.update({"cases": 1, "ix-verify": "ix-verify" in naming})
    if "ix-verify" not in naming:
        tally.update((hook, "helps") for hook in naming)
