"""A second work tree, a change of branch, and work trees that are gone: on Django.

The branch edits the first 200 files of `django/contrib`. Going there extracts them, and coming back does not.
"""

import shutil

from bench import DJANGO
from index import cold

GONE = 20


def run(bench):
    root = bench.repo(DJANGO)
    first, _ = cold(bench, root)

    def share(folder):
        return 100 * bench.cost([bench.bin / "ix-hooks", "map"], folder).cpu / first.cpu

    def new_tree(name):
        tree = bench.work / "repos" / "trees" / name
        bench.git(root, "worktree", "add", "-q", "--detach", tree)
        return tree

    tree = new_tree("second")
    bench.report("a second work tree, percent of a cold map's CPU", share(tree), most=10)
    bench.git(tree, "switch", "-qc", "edited")
    for path in sorted(tree.glob("django/contrib/**/*.py"))[:200]:
        path.write_bytes(path.read_bytes() + b"\nEDITED = True\n")
    bench.git(tree, "commit", "-qam", "edit")
    bench.report("a branch that is new, percent of a cold map's CPU", share(tree))
    bench.git(tree, "switch", "-q", "--detach", "HEAD~")
    bench.report("the switch back, percent of a cold map's CPU", share(tree))

    for number in range(1, GONE):
        bench.run(["ix-hooks", "map"], new_tree(f"tree{number}"))
    shutil.rmtree(tree.parent)
    bench.run(["ix-hooks", "map"], root)
    left = len(list(bench.work.glob("home/cache/graphs/*"))) - 1
    bench.report(f"graphs left by {GONE} work trees that are gone", left, most=0)
    bench.git(root, "worktree", "prune")
    bench.git(root, "branch", "-qD", "edited")
    bench.report_ratio("a map that finds no change", lambda _: bench.run(["ix-hooks", "map"], root)[0], None)
