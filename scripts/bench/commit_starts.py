"""Starting files on real commits: the message is the prompt, on the tree of the commit's parent.

Give each repository with `--repo OWNER/NAME GIT_DIR`. Its commits are those that `commits.json` lists, or
else the sample of `replay_commits.py`. A hint is right if it names a modified file that is no test.
"""

import json
import re
import subprocess
from collections import Counter

from commits import replay
from starting_files import files_in, hook, ranked

SAMPLE = 25
TEST = re.compile(
    r"(^|/)(tests?|tests_e2e|e2e|__tests__|testdata|cypress|spec)/|_test\.go$|\.(test|spec)\.|(^|/)(test_|conftest)"
)


def run(bench):
    if not bench.data or not bench.repositories:
        print("  skipped: give the data folder, and repositories with --repo")
        return
    repositories = json.loads((bench.data / "commits.json").read_text())["repositories"]
    listed = {each["repo"]: each["commits"] for each in repositories}
    totals = {"listed": Counter(), "other": Counter()}
    for name, git_dir in bench.repositories:
        commits = listed.get(name) or replay(bench, git_dir, "--sample", str(SAMPLE)).split()
        tally = _tally(bench, name, git_dir, commits)
        note = f"of {tally['commits']}; right for {tally['right']}"
        bench.report(f"{name}, the hook speaks", tally["spoke"], note=note)
        totals["listed" if name in listed else "other"] += tally
    for group, total in totals.items():
        if total:
            _report(bench, f"{group} commits", total)


def _report(bench, what, total):
    commits, hints = total["commits"], total["spoke"] or 1
    bench.report(f"{what}: a right file first, %", 100 * total["first"] / commits, note=f"of {commits}")
    bench.report(f"{what}: in the first five, %", 100 * total["five"] / commits)
    bench.report(f"{what}: the hook speaks, %", 100 * total["spoke"] / commits, least=55)
    note = f"{total['files'] / hints:.1f} files on average"
    bench.report(f"{what}: it is then right, %", 100 * total["right"] / hints, least=90, note=note)


def _tally(bench, name, git_dir, commits):
    """Go through the commits oldest first, so that each map is a small update."""
    root = bench.work / "repos" / f"{name.replace('/', '-')}-starts"
    bench.git(bench.work, "clone", "-q", "--shared", "--no-checkout", git_dir, root)
    tally = Counter()
    for commit in commits:
        try:
            bench.git(root, "checkout", "-qf", "--detach", f"{commit}^")
        except subprocess.CalledProcessError:
            print(f"    {name} {commit[:10]} is left out: the repository lacks some of its files")
            continue
        bench.run(["ix-hooks", "map", "--silent"], root)
        message = bench.git(root, "log", "-1", "--format=%B", commit).decode(errors="replace")
        right = _modified(bench, root, commit)
        best, named = ranked(bench, root, message), files_in(hook(bench, root, message)[1])
        tally.update(commits=1, first=not right.isdisjoint(best[:1]), five=not right.isdisjoint(best))
        tally.update(spoke=bool(named), right=not right.isdisjoint(named), files=len(named))
    return tally


def _modified(bench, root, commit):
    names = bench.git(root, "diff", "--name-only", "--no-renames", "--diff-filter=M", "-z", "HEAD", commit)
    return {path for path in names.decode(errors="replace").split("\0") if path and not TEST.search(path)}
