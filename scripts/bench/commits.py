"""`verify` on real commits: whole, and with one file left out.

Give each repository with `--repo OWNER/NAME GIT_DIR`. `replay_commits.py`, in the `tools` folder beside DATA,
replays the commits that `commits.json` lists for it, and chooses those that are only tried whole.

A left-out file is *caught* if `verify` reports any break, or a warning in it that the whole commit did not
draw. Many a left-out file breaks nothing. Each repository gives 25 commits for that, and 50 whole ones.

The manual's figures leave files out in miniflux/v2, sissbruecker/linkding and Athou/commafeed. Whole commits
also come from TwiN/gatus, shlinkio/shlink-web-client and bookwyrm-social/bookwyrm, which were not tuned on,
and from jhy/jsoup, on which only breaks were.
"""

import json
import subprocess
import sys
from collections import Counter

WHOLE = 50
# Commits whose breaks were read in the source, and are real (model-labelled).
BROKEN = {
    "4ce8151a8f": "miniflux uses `strings` without importing it",
    "a55eb7da40": "gatus binds `serverUrl` in a template, and its script no longer has it",
    "a63c214d8d": "a test of shlink-web-client passes a prop that was renamed",
    "4057c22764": "bookwyrm imports a mixin from the module that it has left",
    "8fe488bac3": "a test of bookwyrm updates a field that was renamed",
    "bc7d761f1a": "a test of bookwyrm uses a view that was removed",
}


def run(bench):
    if not bench.data or not bench.repositories:
        print("  commits skipped: give the data folder, and repositories with --repo")
        return
    listed = {each["repo"] for each in json.loads((bench.data / "commits.json").read_text())["repositories"]}
    total = Counter()
    for name, git_dir in bench.repositories:
        tally = _whole(bench, name, git_dir)
        if name in listed:
            figures = json.loads(
                replay(bench, git_dir, bench.data / "commits.json", "--repo", name, "--json")
            )
            tally["caught"], tally["left out"] = figures["forgotten: caught"]
            bench.report(f"{name}, left-out files caught", tally["caught"], note=f"of {tally['left out']}")
        bench.report(
            f"{name}, whole commits that draw a warning", tally["warned"], note=f"of {tally['commits']}"
        )
        total += tally
    if total["left out"]:
        share = 100 * total["caught"] / total["left out"]
        bench.report("left-out files caught, %", share, least=30, note=f"of {total['left out']}")
    note = f"of {total['commits']} in {len(bench.repositories)} repositories"
    bench.report("whole commits with a break not known to be real", total["broken"], most=0, note=note)
    bench.report("whole commits that draw a warning, %", 100 * total["warned"] / total["commits"], most=10)


def replay(bench, git_dir, *arguments):
    tool = bench.data.resolve().parent / "tools" / "replay_commits.py"
    argv = [sys.executable, tool, bench.bin, git_dir, *arguments]
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, text=True).stdout


def _whole(bench, name, git_dir):
    """Compare each commit with its parent. A break is printed, since the commit may really be broken."""
    root = bench.work / "repos" / name.replace("/", "-")
    bench.git(bench.work, "clone", "-q", "--shared", "--no-checkout", git_dir, root)
    tally = Counter()
    for commit in replay(bench, git_dir, "--sample", str(WHOLE)).split():
        try:
            bench.git(root, "checkout", "-qf", "--detach", commit)
        except subprocess.CalledProcessError:
            print(f"    {name} {commit[:10]} is left out: the repository lacks some of its files")
            continue
        argv = ["ix-hooks", "verify", "--base", "HEAD^", "--format", "json"]
        answer = json.loads(bench.run(argv, root, check=False)[1])
        is_false = bool(answer["results"]) and commit[:10] not in BROKEN
        tally.update(commits=1, broken=is_false, warned=bool(answer["warnings"]))
        for row in answer["results"][:3]:
            print(f"    {name} {commit[:10]} {row['path']}:{row['line']} {row['problem']}", flush=True)
    return tally
