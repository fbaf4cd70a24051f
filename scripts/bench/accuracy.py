"""Certain edges against the answers of pyright, TypeScript, go/types and javac."""

import json
import subprocess
import sys
from pathlib import Path

# Each set's file in DATA/calls, its folder under SOURCES, and the recall that it should reach.
SETS = {
    "flask": ("flask-3.1.0", 90),
    "rich": ("rich-13.9.4", 90),
    "click": ("click-8.1.8", 90),
    "rxjs": ("rxjs", 90),
    "goldmark": ("goldmark", 85),
    "jsoup": ("jsoup", 85),
}
PRECISION = 98
FROM_DEBIAN = {
    "goldmark": "the library source of Debian 12's golang-github-yuin-goldmark-dev 1.5.4",
    "jsoup": "src/main/java of Debian 12's jsoup 1.15.3",
}


def run(bench):
    if bench.data is None:
        print("  skipped: give the data folder as an argument")
        return
    for name, (folder, least_recall) in SETS.items():
        if name in FROM_DEBIAN and not (bench.sources / folder).exists():
            print(f"  {name} skipped: unpack {FROM_DEBIAN[name]} as {bench.sources / folder}")
            continue
        answers = bench.data / "calls" / f"{name}.jsonl"
        precision, recall, sites = score(answers, bench.repo(folder), bench.bin / "ix-hooks", bench.env)
        bench.report(f"{name}, precision", precision, least=PRECISION, note=f"{sites} sites")
        bench.report(f"{name}, recall", recall, least=least_recall)


def score(answers, source, command, env=None, show=False):
    """Precision and recall, in percent, and the number of sites."""
    subprocess.run([command, "map", "--silent"], cwd=source, env=env, check=True)
    lines = subprocess.run(
        [command, "export"], cwd=source, env=env, check=True, capture_output=True
    ).stdout.splitlines()
    ours = {}
    for edge in map(json.loads, lines):
        if edge["type"] == "edge" and edge["certain"]:
            site = (edge["file"], edge["line"], edge["name"])
            ours.setdefault(site, set()).add((edge["target_file"], edge["target_line"]))
    keys = ("file", "line", "name", "target_file", "target_line")
    rows = dict.fromkeys(tuple(map(json.loads(line).get, keys)) for line in answers.read_text().splitlines())
    answered = [row for row in rows if row[:3] in ours]
    right = {row for row in answered if row[3:] in ours[row[:3]]}
    for row in rows if show else ():
        if row not in right and (row[3] or row[:3] in ours):
            code = (source / row[0]).read_text().split("\n")[row[1] - 1].strip()[:110]
            print(f"{row[0]}:{row[1]} {row[2]} wants {row[3]}:{row[4]}, got {ours.get(row[:3])} | {code}")
    with_target = sum(1 for row in rows if row[3])
    return 100 * len(right) / max(1, len(answered)), 100 * len(right) / with_target, len(rows)


if __name__ == "__main__":
    # accuracy.py ANSWERS.jsonl SOURCE lists the sites that are wrong or missed.
    figures = score(
        Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.executable).with_name("ix-hooks"), show=True
    )
    print("precision {:.1f}, recall {:.1f}, {} sites".format(*figures))
