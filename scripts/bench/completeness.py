"""The share of uniquely named functions whose answers are complete, on six libraries.

It counts functions and methods outside tests, for which both `callers` and `impact` must be complete. Flask
scores lowest, since many of its functions are in fact called by Click or Werkzeug.
"""

import json
import sys
from collections import Counter

LIBRARIES = ("flask-3.1.0", "rich-13.9.4", "click-8.1.8", "rxjs", "goldmark", "jsoup")
LEAST = 80


def run(bench):
    complete = total = 0
    for name in LIBRARIES:
        if name in ("goldmark", "jsoup") and not (bench.sources / name).exists():
            print(f"  {name} skipped: see the part `accuracy`")
            continue
        _, output = bench.run(["python", __file__], bench.repo(name))
        own_complete, own_total = json.loads(output)
        bench.report(f"{name}, complete answers", 100 * own_complete / own_total, note=f"of {own_total}")
        complete, total = complete + own_complete, total + own_total
    bench.report("all, complete answers", 100 * complete / total, least=LEAST, note=f"of {total}")


def count_complete():
    """Ask `callers` and `impact` about each function outside tests. It runs in the installed environment."""
    from ix_hooks.api.queries import impact, index, listings
    from ix_hooks.api.workspace import Workspace

    workspace = Workspace(".")
    records = list(index.export(workspace))
    tests = {record["file"] for record in records if record["type"] == "file" and record["test"]}
    symbols = [record for record in records if record["type"] == "symbol" and record["kind"] != "field"]
    names = Counter(symbol["name"] for symbol in symbols)
    targets = [
        f"{symbol['file']}:{symbol['name']}"
        for symbol in symbols
        if symbol["kind"] in ("function", "method") and names[symbol["name"]] == 1
        if symbol["file"] not in tests and "." in symbol["file"].rpartition("/")[2]
    ]
    questions = (listings.callers, impact.impact)
    complete = [all(ask(workspace, target)["complete"] for ask in questions) for target in targets]
    return sum(complete), len(complete)


if __name__ == "__main__":
    json.dump(count_complete(), sys.stdout)
