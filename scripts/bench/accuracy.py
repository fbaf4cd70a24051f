"""Edges against what compilers resolve, and against what really ran.

`score_calls.py`, in the `tools` folder beside DATA, does the scoring. Each export is left in WORK/exports,
for that script's `--list`.

A compiler's set lists the calls in a library's own source, as that compiler resolves them. A call is answered
if `export` has a certain edge with its file, line and name. Precision is right over answered, and recall is
right over the calls whose target is in the library. The compilers were pyright 1.1.414, TypeScript 5.6.3,
go/types 1.26, javac 17, rust-analyzer 1.85, libclang 18, Roslyn and Kotlin 2.3.

A run-time set lists what each site really called. Recall is by site, and a site is right if one of its edges
leads to something that ran, or to a method which that overrides. So precision says nothing of a site's
further likely edges: in Ruby about one in six never ran, mostly among the candidates of a `send`.

Whoosh and Mako are not in DATA. Their sets come from running their tests on Python 3.13 under
`trace_calls.py`, which is beside `score_calls.py`. Give such a set with `--set FILE FOLDER`.

The sources that come from Debian must be unpacked by hand, and the bench says where. The manual's figures are
for these releases, each with the number of calls in its set:

    Flask 3.1.0       1,075    jsoup 1.15.3         6,039    LevelDB 1.23 (C++)        2,886
    Rich 13.9.4       3,676    regex-syntax 0.6.27  2,235    Json.NET 6.0.8            6,878
    Click 8.1.8       1,555    Lua 5.3.6 (C)        2,956    kotlinx.coroutines 1.0.1  1,413
    RxJS 7.8.1        1,602    goldmark 1.5.4       2,477

The run-time sets are of Django REST framework 3.15.2, Whoosh 2.7.4, Mako 1.3.8, kramdown 2.4.0 and PHP-Parser
4.15.4. The seven further C and C++ libraries are libpng, libuv, lz4, pugixml, libebml, muparser and fmt.
"""

import gzip
import json
import subprocess
import sys
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import NamedTuple


class Target(NamedTuple):
    precision: float | None
    recall: float | None  # by site, in a run-time set


# The sets that `sets.json` does not list: each one's folder under SOURCES, and figures that it must keep.
SETS = {
    "flask": ("flask-3.1.0", Target(100, 98.1)),
    "rich": ("rich-13.9.4", Target(100, 99.9)),
    "click": ("click-8.1.8", Target(100, 100)),
    "rxjs": ("rxjs", Target(100, 100)),
    "goldmark": ("goldmark", Target(99.8, 100)),
    "jsoup": ("jsoup", Target(100, 100)),
}
FROM_DEBIAN = {
    "goldmark": "the library source of Debian 12's golang-github-yuin-goldmark-dev 1.5.4",
    "jsoup": "src/main/java of Debian 12's jsoup 1.15.3",
}
# These must keep the figures that `sets.json` records, with certain edges alone.
KEPT = ("Rust", "PHP")
# Any other set of a compiler's, and by their ending the run-time sets, for certain and likely edges together.
COMPILER = Target(99.5, 96)
RUN_TIME = {".py": Target(98, 92), ".rb": Target(98, 85)}
CERTAIN_ALONE, LIKELY_ALONE = 99.5, 95


class CallSet(NamedTuple):
    name: str
    answers: Path
    root: Path
    kept: Target | None = None


def run(bench):
    if bench.data is None:
        print("  skipped: give the data folder as an argument")
        return
    scorer = bench.data.resolve().parent / "tools" / "score_calls.py"
    if not scorer.exists():
        sys.exit(f"{scorer} is missing")
    for calls in chain(_public_sets(bench), _own_sets(bench)):
        _measure(bench, scorer, calls)


def _own_sets(bench):
    for number, (answers, source) in enumerate(bench.own_sets):
        name = answers.name.removesuffix(".gz").removesuffix(".jsonl")
        yield CallSet(name, answers, bench.repo(f"own-{number}", source=source))


def _public_sets(bench):
    folder = bench.data / "calls"
    for name, (source, kept) in SETS.items():
        if name not in FROM_DEBIAN or _is_unpacked(bench, name, FROM_DEBIAN[name]):
            yield CallSet(name, folder / f"{name}.jsonl", bench.repo(source), kept)
    for listed in json.loads((folder / "sets.json").read_text())["sets"]:
        name, kept = listed["name"], None
        if listed["language"] in KEPT:
            kept = Target(listed["precision"], listed["figures"].get("recall_by_site", listed["recall"]))
        if source := _source_of(bench, name, listed["source"]):
            yield CallSet(name, folder / f"{name}.jsonl.gz", bench.repo(name, source=source), kept)


def _source_of(bench, name, origin):
    """Find the folder to map. SOURCES/NAME may be that folder itself, or the whole of what was unpacked."""
    unpacked, inside = bench.sources / name, origin.get("inside", ".")
    if "pypi" in origin and not unpacked.exists():
        return bench.source(origin["pypi"].replace("==", "-"))
    package = origin.get("debian") or origin.get("debian_source")
    if not _is_unpacked(bench, name, f"{origin.get('archive', 'the files')} of Debian's {package}"):
        return None
    if (unpacked / inside).is_dir():
        return unpacked / inside
    return unpacked


def _is_unpacked(bench, name, what):
    if (bench.sources / name).exists():
        return True
    print(f"  {name} skipped: unpack {what} as {bench.sources / name}")
    return False


def _measure(bench, scorer, calls):
    bench.run(["ix-hooks", "map", "--silent"], calls.root)
    export = bench.work / "exports" / f"{calls.root.name}.jsonl"
    export.parent.mkdir(exist_ok=True)
    export.write_text(bench.run(["ix-hooks", "export"], calls.root)[1], encoding="utf-8")
    rows = _read(calls.answers)
    certain = _score(scorer, calls.answers, export)
    if "recall_by_site" not in certain:
        _report(bench, calls.name, certain, calls.kept or COMPILER)
        return
    if calls.kept:
        _report(bench, f"{calls.name}, certain", certain, calls.kept)
    else:
        ending = Counter(Path(row["file"]).suffix for row in rows).most_common(1)[0][0]
        both = _score(scorer, calls.answers, export, "--likely")
        _report(bench, f"{calls.name}, certain and likely", both, RUN_TIME.get(ending, Target(None, None)))
        _report(bench, f"{calls.name}, certain", certain, Target(CERTAIN_ALONE, None))
    _report_likely(bench, scorer, calls, export, rows)


def _report(bench, title, figures, target):
    # A graph with no edge at any of the sites has no precision, and must not pass for that.
    precision = figures["precision"] or 0
    bench.report(f"{title}, precision", precision, least=target.precision, note=f"{figures['rows']} rows")
    if "recall_by_site" in figures:
        bench.report(f"{title}, recall by site", figures["recall_by_site"] or 0, least=target.recall)
    else:
        bench.report(f"{title}, recall", figures["recall"] or 0, least=target.recall)


def _report_likely(bench, scorer, calls, export, rows):
    """Score an export that has lost its other edges, but for those by which the scorer knows the bases."""
    records = [record for record in _read(export) if _is_likely(record) or not _is_use(record)]
    alone = export.with_suffix(".likely.jsonl")
    alone.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
    sites = set(map(_site, rows)) & {_site(record) for record in records if _is_likely(record)}
    precision = _score(scorer, calls.answers, alone, "--likely")["precision"]
    if not sites or precision is None:
        print(f"  {calls.name}: no likely edge is at a site that ran")
        return
    bench.report(
        f"{calls.name}, likely, precision", precision, least=LIKELY_ALONE, note=f"{len(sites)} sites"
    )


def _is_likely(record):
    return record.get("confidence") == "likely"


def _is_use(record):
    return record["type"] == "edge" and record["relation"] != "inherits"


def _site(record):
    return record["file"], record["line"], record["name"]


def _score(scorer, answers, export, *flags):
    argv = [sys.executable, scorer, answers, export, "--json", *flags]
    return json.loads(subprocess.run(argv, check=True, stdout=subprocess.PIPE).stdout)["headline"]


def _read(path):
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]
