"""The costs of `index`, `peer` and `verify-speed` on further projects: Home Assistant, and each `--app`.

One in TypeScript is umami-software/umami. The function that is edited and asked about is the first by
path that has five to ten callers, in Python or TypeScript. The budgets are set for Django, so only that of
`ix-verify`, which holds at any size, is checked here. No code of a project is run.
"""

import json
import re
import shutil
import sys
import uuid

import index
from bench import megabytes_in

HOME_ASSISTANT = "homeassistant-2026.12.4"
ROUNDS = 7
# A function to append to a file, by the file's ending.
ADDED = {
    ".py": "\n\ndef added_{}(value):\n    return value\n",
    ".ts": "\nexport function added{}(value: string) {{\n  return value;\n}}\n",
}


def run(bench):
    peer = index.install_peer(bench)
    measure(bench, HOME_ASSISTANT, bench.repo(HOME_ASSISTANT), peer)
    for folder, *_ in bench.apps:
        measure(bench, folder.name, bench.repo(folder.name, source=folder), peer)


def measure(bench, name, root, peer):
    print(f"  {name}", flush=True)
    cold, disk = index.cold(bench, root)
    _report_cold(bench, "cold index", cold, disk)
    _second_work_tree(bench, root, cold)
    if not (chosen := _ordinary_function(bench, root)):
        print("  the rest is skipped: no function in Python or TypeScript has five to ten callers")
        return
    function, path = chosen
    print(f"  editing {function} in {path.relative_to(root)}", flush=True)
    _verify(bench, root, function, path)
    _update_and_query(bench, "ix-hooks", root, path, ["ix-hooks", "map"], ["ix-hooks", "callers", function])
    if peer:
        program, env = peer
        cost = bench.cost([program, "init"], root, env)
        _report_cold(bench, "codegraph cold index", cost, megabytes_in(root / ".codegraph"))
        _update_and_query(
            bench, "codegraph", root, path, [program, "sync"], [program, "callers", function], env
        )
        bench.git(root, "clean", "-fdxq")


def _report_cold(bench, what, cost, disk):
    bench.report(f"{what}, seconds of CPU", cost.cpu, note=f"{cost.seconds:.1f} s of wall time")
    bench.report(f"{what}, MB of memory", cost.megabytes)
    bench.report(f"{what}, MB on disk", disk)


def _second_work_tree(bench, root, cold):
    tree = root.with_name(f"{root.name}-second")
    bench.git(root, "worktree", "add", "-q", "--detach", tree)
    cost = bench.cost([bench.bin / "ix-hooks", "map"], tree)
    share = 100 * cost.cpu / cold.cpu
    bench.report("a second work tree, percent of the cold CPU", share, note=f"{cost.cpu:.1f} s")
    shutil.rmtree(tree)
    bench.git(root, "worktree", "prune")


def _ordinary_function(bench, root):
    """Choose a function and its file. Its name is the only one of its kind, so `callers` needs no path."""

    def rows(*arguments):
        return json.loads(bench.run(["ix-hooks", *arguments, "--format", "json"], root)[1])["results"]

    ranked = rows("rank", "--by", "callers", "--kind", "function", "--no-tests", "--top", "5000")
    for row in sorted(ranked, key=lambda row: (row["path"], row["line"])):
        path, name = root / row["path"], row["name"]
        if 5 <= row["score"] <= 10 and path.suffix in ADDED and not name.startswith("_"):
            is_imported = len(bench.git(root, "grep", "-lwF", name).splitlines()) > 1
            if is_imported and [each["name"] for each in rows("search", name)].count(name) == 1:
                return name, path
    return None


def _verify(bench, root, function, path):
    original = path.read_text()

    def after(old, new, breaks):
        def measure(number):
            replacement = {"file_path": str(path), "old_string": old, "new_string": new(number)}
            edit = {"tool_name": "Edit", "tool_input": replacement}
            session = {"session_id": uuid.uuid4().hex, "cwd": str(root)}

            def send(event, **fields):
                payload = json.dumps({"hook_event_name": event, **session, **fields})
                return bench.run(["ix-verify"], root, payload.encode())

            send("UserPromptSubmit", prompt="Go on.")
            path.write_text(original.replace(old, new(number)))
            seconds, said = send("PostToolBatch", tool_calls=[edit])
            path.write_text(original)
            if ("edits broke" in said) != breaks:
                sys.exit(f"ix-verify printed {said!r} after an edit to {path}")
            return seconds

        return measure

    ending = original[-500:]
    adding = after(ending, lambda number: ending + ADDED[path.suffix].format(number), breaks=False)
    bench.report_ratio("ix-verify after an edit", adding, 10, ROUNDS)
    header = re.search(rf"\b(?:def|function|const) {function}\b", original)[0]
    renaming = after(header, lambda number: f"{header}{number}", breaks=True)
    bench.report_ratio("ix-verify after a rename", renaming, 10, ROUNDS)


def _update_and_query(bench, tool, root, path, update, query, env=None):
    def after_an_edit(number):
        path.write_text(path.read_text() + ADDED[path.suffix].format(number))
        return bench.run(update, root, env=env)[0]

    bench.report_ratio(f"{tool} re-index after a one-file edit", after_an_edit, None, ROUNDS)
    bench.report_ratio(f"{tool} callers", lambda _: bench.run(query, root, env=env)[0], None, ROUNDS)
    bench.git(root, "checkout", "--", ".")
