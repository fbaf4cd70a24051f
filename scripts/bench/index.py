"""The cold index, an update and a query: on Django, beside a peer, and on ten copies of Django.

A bare parse is the CPU time of only parsing the Python files with tree-sitter. Memory is the peak of the
proportional set sizes of all processes, and grows with the number of cores.

Extraction and inference take most of a cold index's CPU, and in Django every rule of that framework applies.
An everyday edit there relinks one to four files. A new method with a common name, such as `save`, relinks
words in about 120 of the 3,300, because inference may now take a receiver for its class. One too common to
follow, such as `get`, relinks only its own file.
"""

import json
import shutil
import statistics
import subprocess

import hooks
from bench import DJANGO, megabytes_in

BARE_PARSE = """
import pathlib, time, tree_sitter, tree_sitter_python
sources = [path.read_bytes() for path in pathlib.Path().rglob("*.py")]
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
started = time.process_time()
for source in sources:
    parser.parse(source)
print(time.process_time() - started)
"""
# A file that few others depend on.
EDITED = "django/contrib/humanize/templatetags/humanize.py"
PEER = "@colbymchenry/codegraph@1.6.1"


def bare_parse(bench, root):
    return float(bench.run(["python", "-P", "-c", BARE_PARSE], root)[1])


def cold(bench, root):
    """The cost of a first map, and the megabytes that it leaves."""
    shutil.rmtree(bench.work / "home", ignore_errors=True)
    return bench.cost([bench.bin / "ix-hooks", "map"], root), megabytes_in(bench.work / "home")


def after_an_edit(path, command):
    def measure(number):
        path.write_text(f"{path.read_text()}\n\ndef added_{number}(value):\n    return ordinal(value)\n")
        return command()

    return measure


def run(bench):
    root = bench.repo(DJANGO)
    rounds = [(bare_parse(bench, root), *cold(bench, root)) for _ in range(3)]
    parse = statistics.median(seconds for seconds, _, _ in rounds)
    cpu = statistics.median(cost.cpu for _, cost, _ in rounds)
    wall = statistics.median(cost.seconds for _, cost, _ in rounds)
    bench.report(
        "cold index, CPU over a bare parse", cpu / parse, most=6, note=f"{cpu:.1f} s over {parse:.1f} s"
    )
    bench.report("cold index, wall time over a bare parse", wall / parse, note=f"{wall:.1f} s")
    bench.report("cold index, MB of memory", max(cost.megabytes for _, cost, _ in rounds), most=250)
    bench.report("cold index, MB on disk", rounds[-1][2], most=80)
    update = after_an_edit(root / EDITED, lambda: bench.run(["ix-hooks", "map"], root)[0])
    bench.report_ratio("re-index after a one-file edit", update, 20, rounds=15)
    wide_edits(bench, root)
    bench.git(root, "checkout", "--", ".")
    query = ["ix-hooks", "callers", "parse_etags"]
    bench.report_ratio("ix-hooks callers, freshness check included", lambda _: bench.run(query, root)[0], 12)


def wide_edits(bench, root):
    """Edits that reach many files: new methods with common names, and renaming what many files import."""
    edited, translation = root / EDITED, root / "django/utils/translation/__init__.py"

    def remap(what, path, text):
        path.write_text(text)
        cost = bench.cost([bench.bin / "ix-hooks", "map"], root)
        bench.report(f"re-index after {what}, seconds of CPU", cost.cpu)

    for name in ("get", "save"):
        added = f"\n\nclass Added_{name}:\n    def {name}(self, value):\n        return value\n"
        remap(f"a new method `{name}`", edited, edited.read_text() + added)
    renamed = translation.read_text().replace("gettext_lazy =", "gettext_later =")
    remap("renaming `gettext_lazy`", translation, renamed)


def install_peer(bench):
    """The peer's program and its environment, or None without npm."""
    if not shutil.which("npm"):
        print("  skipped: codegraph needs npm")
        return None
    folder = bench.work / "peer"
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, PEER], check=True)
    program = folder / "node_modules/.bin/codegraph"
    env = {
        "CODEGRAPH_TELEMETRY": "0",
        "DO_NOT_TRACK": "1",
        "CODEGRAPH_NO_UPDATE_CHECK": "1",
        "HOME": str(folder),
    }
    return program, env


def peer(bench):
    if not (installed := install_peer(bench)):
        return
    program, env = installed
    root = bench.repo(DJANGO)
    parse, cost = bare_parse(bench, root), bench.cost([program, "init"], root, env)
    bench.report("codegraph cold index, CPU over a bare parse", cost.cpu / parse, note=f"{cost.cpu:.1f} s")
    bench.report(
        "codegraph cold index, wall time over a bare parse",
        cost.seconds / parse,
        note=f"{cost.seconds:.1f} s",
    )
    bench.report("codegraph cold index, MB of memory", cost.megabytes)
    bench.report("codegraph cold index, MB on disk", megabytes_in(root / ".codegraph"))
    update = after_an_edit(root / EDITED, lambda: bench.run([program, "sync"], root, env=env)[0])
    bench.report_ratio("codegraph re-index after a one-file edit", update, None, rounds=5)
    query = [program, "callers", "parse_etags"]
    bench.report_ratio("codegraph callers", lambda _: bench.run(query, root, env=env)[0], None, rounds=9)
    bench.git(root, "checkout", "--", ".")
    bench.git(root, "clean", "-fdxq")


def scale(bench):
    one, one_disk = cold(bench, bench.repo(DJANGO))
    root = bench.repo(DJANGO, copies=10)
    ten, ten_disk = cold(bench, root)
    bench.report(
        "ten copies, CPU over one copy's",
        ten.cpu / one.cpu,
        most=12,
        note=f"{ten.seconds:.0f} s of wall time",
    )
    bench.report("ten copies, disk over one copy's", ten_disk / one_disk, most=12, note=f"{ten_disk:.0f} MB")
    bench.report("ten copies, MB of memory", ten.megabytes, most=1000)
    answer = json.loads(
        bench.run(["ix-hooks", "callers", "parse_etags", "--format", "json"], root / "copy7")[1]
    )
    own = sum(row["path"].startswith("copy7/") for row in answer["results"])
    bench.report(
        "ten copies, callers found in the same copy, percent", 100 * own / len(answer["results"]), least=100
    )
    hooks.measure(bench, root / "copy7", [row for row in hooks.ROWS if row[0] != "starting files"])
