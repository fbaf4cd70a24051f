"""`verify` on seeded edits and on real releases, and what `ix-verify` costs.

A seeded break is *caught* if a call that the compiler tied to the edited definition is reported. A *false
alarm* is any report after a harmless edit or between two releases; or, after a break, a report about
another definition, or at a call that the compiler tied to another.

Overloaded definitions are not edited, and only unique names are renamed or removed.
"""

import json
import random
import re
import shutil
import subprocess
import tarfile
import tempfile
import uuid
import zipfile
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import seeds
from accuracy import SETS
from bench import CHECKOUT, DJANGO
from hooks import call

EDITS_PER_SET = 50
FILLER_FILES = 31_000
RELEASES = {
    "pypi:flask": "1.1.4 2.0.3 2.1.3 2.2.5 2.3.3 3.0.3 3.1.0",
    "pypi:click": "7.1.2 8.0.4 8.1.8 8.2.1",
    "pypi:rich": "10.16.2 11.2.0 12.6.0 13.9.4",
    "pypi:httpx": "0.23.3 0.24.1 0.25.2 0.27.2 0.28.1",
    "pypi:pytest": "6.2.5 7.0.1 7.4.4 8.3.3",
    "pypi:django": "4.1.13 4.2.16 5.0.9 5.1.4",
    "npm:rxjs": "6.6.7 7.0.0 7.4.0 7.8.1",
    "npm:immer": "8.0.4 9.0.21 10.1.1",
    "npm:mobx": "6.0.5 6.6.2 6.13.5",
    "npm:@tanstack/query-core": "4.0.10 4.36.1 5.0.0 5.59.0",
}
# Read in the source (model-labelled): a method that nothing calls uses an attribute that 4.2 removed.
REAL = {("pypi:django", "4.2.16", "django/db/backends/postgresql/schema.py", 261)}


def verify(bench, root):
    return json.loads(bench.run(["ix-hooks", "verify", "--format", "json"], root, check=False)[1])["results"]


def seeded(bench, seed=0):
    if bench.data is None:
        print("  seeded edits skipped: give the data folder as an argument")
        return
    total = Counter()
    for name, (folder, _) in SETS.items():
        if name in ("goldmark", "jsoup") and not (bench.sources / folder).exists():
            print(f"  {name} skipped: see the accuracy part")
            continue
        rows = [
            json.loads(line) for line in (bench.data / "calls" / f"{name}.jsonl").read_text().splitlines()
        ]
        tally = _seed_one(bench, bench.repo(folder), rows, random.Random(f"{name} {seed}"))
        bench.report(
            f"{name}, breaks caught",
            100 * tally["caught"] / tally["breaking"],
            note=f"of {tally['breaking']}",
        )
        total += tally
    note = f"{total['caught']} of {total['breaking']}"
    bench.report("seeded breaks caught, %", 100 * total["caught"] / total["breaking"], least=90, note=note)
    bench.report("their calls listed, %", 100 * total["listed"] / total["calls"], note=f"of {total['calls']}")
    bench.report("false alarms after breaking edits", total["wrong"], most=0)
    bench.report(
        "false alarms after harmless edits", total["false"], most=0, note=f"{total['harmless']} edits"
    )


def _seed_one(bench, root, rows, chance):
    bench.run(["ix-hooks", "map"], root)
    language = rows[0]["file"].rpartition(".")[2]
    texts = {str(path.relative_to(root)): path.read_text() for path in root.rglob(f"*.{language}")}
    callers, targets_at = defaultdict(set), defaultdict(set)
    for row in rows:
        target = (row["target_file"], row["target_line"], row["name"])
        targets_at[row["file"], row["line"], row["name"]].add(target)
        if (
            row["target_file"]
            and row["name"] in texts[row["target_file"]].split("\n")[row["target_line"] - 1]
        ):
            callers[target].add((row["file"], row["line"]))
    tally = Counter()
    for kind, edits in (("breaking", seeds.BREAKING), ("harmless", seeds.HARMLESS)):
        for target, edit, text in _edits(language, texts, callers, edits, chance):
            path, line, name = target
            shift = text.count("\n") - texts[path].count("\n")
            (root / path).write_text(text)
            found = verify(bench, root)
            if kind == "breaking":  # which may well leave a body without its parameter, or an interface unmet
                found = [row for row in found if row["kind"] in ("removed", "signature")]
            (root / path).write_text(texts[path])
            # Lines are compared as they were before the edit.
            sites = {
                (r["path"], r["line"] - shift * (r["path"] == path and r["line"] > line)): r for r in found
            }
            listed = callers[target] & sites.keys()
            wrong = [
                row
                for site, row in sites.items()
                if kind == "harmless"
                or target not in targets_at.get((*site, name), [target])
                or not (name in row["problem"] or edit not in (seeds.rename, seeds.remove))
            ]
            tally.update({kind: 1, "false" if kind == "harmless" else "wrong": len(wrong)})
            if kind == "breaking":
                tally["caught"] += bool(listed)
            if kind == "breaking" and edit not in _PARTIAL:
                tally.update(listed=len(listed), calls=len(callers[target]))
            if wrong or (kind == "breaking" and not listed):
                fault = wrong[:2] or f"missed {min(callers[target])}"
                print(f"    {edit.__name__} {path}:{line} {name}: {fault}")
    return tally


# These break only the calls that pass an argument in one way.
_PARTIAL = (seeds.rename_parameter, seeds.make_keyword_only)


def _edits(language, texts, callers, edits, chance):
    everything = "\n".join(texts.values())
    keywords = set(re.findall(r"(\w+)=", everything))
    made = Counter()
    for target in chance.sample(sorted(callers), len(callers)):
        path, line, name = target
        if seeds.definitions(name, language, texts[path]) > 1:
            continue  # with overloads, a change to one need not break a call
        calls = [_arguments(texts[file], at, name) for file, at in sorted(callers[target])]
        is_unique = seeds.definitions(name, language, everything) == 1
        definition = seeds.Definition(language, texts[path], line, name, calls, is_unique, keywords)
        # The kind of edit that has been made least often, of those that apply.
        for edit in sorted(edits, key=made.__getitem__):
            if text := edit(definition):
                made[edit] += 1
                yield target, edit, text
                break
        if made.total() == EDITS_PER_SET:
            return


def _arguments(text, line, name):
    start = text.find(f"{name}(", sum(len(row) + 1 for row in text.split("\n")[: line - 1]))
    return seeds.bracketed(text, start + len(name), False)[0] if start >= 0 else []


def replay(bench, releases=RELEASES):
    steps = alarms = changed = 0
    for package, versions in releases.items():
        root = bench.work / "repos" / re.sub(r"\W+", "-", package)
        root.mkdir(parents=True)
        bench.git(root, "init", "-q")
        _lay(root, _release(bench, package, versions.split()[0]))
        for old, new in pairwise(versions.split()):
            bench.git(root, "add", "-A")
            bench.git(root, "commit", "-qm", old)
            _lay(root, _release(bench, package, new))
            changed += bench.git(root, "status", "--porcelain", "--", "*.py", "*.ts", "*.js").count(b"\n")
            for row in verify(bench, root):
                alarms += (package, new, row["path"], row["line"]) not in REAL
                print(f"    {package} {old} to {new}: {row}")
            steps += 1
    bench.report(
        "reports between releases, not known to be real",
        alarms,
        most=0,
        note=f"{steps} steps, {changed} changed files",
    )


def _lay(root, release):
    for entry in root.iterdir():
        if entry.name != ".git":
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    shutil.copytree(release, root, dirs_exist_ok=True)


def _release(bench, package, version):
    """A wheel's modules and metadata, or the `src` folder of an npm package. None of its code is run."""
    registry, _, name = package.partition(":")
    target = bench.sources / "releases" / f"{name.rpartition('/')[2]}-{version}"
    if not target.exists():
        target.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            pip = [
                CHECKOUT / ".venv/bin/python",
                "-m",
                "pip",
                "download",
                "-q",
                "--no-deps",
                "--only-binary=:all:",
            ]
            fetch = (
                [*pip, f"{name}=={version}"]
                if registry == "pypi"
                else ["npm", "pack", "--silent", f"{name}@{version}"]
            )
            subprocess.run(fetch, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            archive, unpacked = next(Path(scratch).iterdir()), Path(scratch, "unpacked")
            if registry == "pypi":
                with zipfile.ZipFile(archive) as wheel:
                    wheel.extractall(
                        unpacked, [name for name in wheel.namelist() if name.endswith((".py", "/METADATA"))]
                    )
            else:
                with tarfile.open(archive) as tar:
                    tar.extractall(unpacked, filter="data")
            (unpacked if registry == "pypi" else unpacked / "package/src").rename(target)
    return target


def cost(bench):
    _costs(bench, bench.repo(DJANGO), "", 8, 13)
    _costs(bench, _with_filler(bench), ", ten times the files", 10, None)


def _with_filler(bench):
    """Django among small modules. Copies of it would define every name ten times."""
    root = bench.repo(f"{DJANGO}-filled", source=bench.source(DJANGO))
    if not (root / "filler").exists():
        for number in range(FILLER_FILES):
            path = root / f"filler/part_{number // 50}/module_{number}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"def echo_{number}(word):\n    return word\n")
        bench.git(root, "add", "-A")
        bench.git(root, "commit", "-qm", "fill")
    return root


def _costs(bench, root, size, by_tool, by_shell):
    bench.run(["ix-hooks", "map"], root)
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": "Go on."}

    def batch(call):
        return {"hook_event_name": "PostToolBatch", "tool_calls": [call]}

    def command(line):
        return {"tool_name": "Bash", "tool_input": {"command": line}}

    def report(what, measure, most, rounds=15):
        bench.report_ratio(what + size, measure, most, rounds)

    def after(old, new, expected, hook="ix-verify", is_by_shell=False, file="django/utils/http.py"):
        path = root / file
        original = path.read_text()
        edit = {
            "tool_name": "Edit",
            "tool_input": {"file_path": str(path), "old_string": old, "new_string": new},
        }
        made = command(f"sed -i 's/{old}/{new}/' {file}") if is_by_shell else edit
        payload = batch(made) if hook == "ix-verify" else {"hook_event_name": "PostToolUse", **made}

        def measure(_):
            session = {"session_id": uuid.uuid4().hex}
            call(bench, root, "ix-verify", prompt | session, "")
            path.write_text(original.replace(old, new))
            seconds = call(bench, root, hook, payload | session, expected)
            path.write_text(original)
            return seconds

        return measure

    reading = batch(command("grep -rn parse_etags . | head"))
    report(
        "ix-verify after a batch that read", lambda _: call(bench, root, "ix-verify", reading, ""), 2.5, None
    )
    report(
        "ix-verify pinning the base", lambda _: call(bench, root, "ix-verify", prompt, ""), by_shell and 15
    )
    body = ("etag_str.strip()", "etag_str.strip(None)")
    report("ix-verify after an edit to a body", after(*body, "Nearest tests"), by_tool)
    breaking = after("def parse_etags(etag_str", "def parse_etags(etag_str, new", "now requires")
    report("ix-verify after an edit that breaks callers", breaking, by_tool)
    report("ix-verify after a rename", after("def parse_etags(", "def read_etags(", "no longer in"), by_tool)
    wanting = after("etag_str.strip()", "trimmed(etag_str)", "Still to do")
    report("ix-verify after an edit that uses an undefined name", wanting, by_tool)
    popular = after("class TestCase(", "class DatabaseCase(", "at least", file="django/test/testcases.py")
    report("ix-verify after renaming what all tests import", popular, None, 3)
    report("ix-verify after a shell edit", after(*body, "Nearest tests", is_by_shell=True), by_shell)
    report("ix-dependents after a shell edit", after(*body, "callers", "ix-dependents", True), by_shell)
