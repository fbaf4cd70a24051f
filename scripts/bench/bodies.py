"""Search hints on real agent runs: does a search for a definition get the body that the agent read next?

Each run is replayed in one session, on a release near its commit. The rules use `ast`, and none of ours.

A *search* is a command without a here-document that greps for a quoted `def NAME` or `class NAME`.
Its *read* is the very next command, if that prints a Python file (`cat`, `nl`, `sed -n`, `head`, `awk`, or
`grep -A`) which the search named or listed, and in which the search or the read met the definition.
The *definition read* is the one of that name and file whose lines the read's output has most of.

A hint *holds* it if it names its file, and gives with their right numbers:
  whole       every line from `def` or `class` to the end
  outline     every member with its line, for a class that is too long (over 400 tokens)
  beginning   the first 15 lines of code outside the docstring, for any that is too long
"With the search" adds the lines that the search prints on the release; "alone" adds only the matching line.
No hint is a miss, even if an earlier one had the body. So is a read of another part of the file, and a
definition that the release lacks. A token is four characters.

Two thirds of the runs were tuned on.
"""

import ast
import gzip
import json
import re
import shlex
import statistics
import subprocess
import uuid
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from starting_files import release

# Each project's releases, after the first instance number that each stands for.
RELEASES = {
    "astropy": {0: "5.1"},
    "django": {0: "2.2", 11280: "3.0", 12400: "3.1", 13600: "3.2", 14800: "4.0", 15450: "4.1", 16250: "4.2"},
    "matplotlib": {0: "3.5.1"},
    "pylint": {0: "2.12.2"},
    "pytest": {0: "4.4.0", 7000: "5.4.1"},
    "requests": {0: "2.2.1"},
    "scikit-learn": {0: "0.20.0"},
    "sphinx": {0: "3.0.3"},
    "sympy": {0: "1.1.1", 14600: "1.4", 19000: "1.6", 20500: "1.8"},
    "xarray": {0: "0.16.2"},
}
SEARCHES = re.compile(r"""\b(?:e?grep|rg)\b[^'"\n]*(['"])(.+?)\1""")
DEFINITION = re.compile(r"\b(?:def|class)(?: |\.\*|\\s[+*])+(\w+)")
READS = re.compile(r"(?:^|&& |; |\n)(?:(?:cat|nl|sed -n|head|awk) [^<>]*$|grep (?:-\w+ )*-\w*[AC])")
# A recorded search is run again only if these are all of its programs.
READERS = {"cd", "grep", "egrep", "nl", "cat", "head", "tail", "find", "xargs", "ls", "sort", "wc"}
TOO_LONG, BEGINNING = 1600, 15
HELD = ("whole", "outline", "beginning")


@dataclass
class Case:
    """A search for a definition, its hint, and what became of it."""

    run: str
    command: str
    hint: str
    read: str = ""
    with_search: str = ""
    alone: str = ""
    lines_read: set = field(default_factory=set)
    lines_held: set = field(default_factory=set)
    read_tokens: float = 0


def run(bench):
    if bench.data is None:
        print("  skipped: give the data folder as an argument")
        return
    with gzip.open(bench.data / "runs/mini-swe-agent.jsonl.gz") as file:
        runs = [json.loads(line) for line in file]
    roots = {spec: release(bench, spec) for spec in sorted(set(map(spec_of, runs)))}
    for root in roots.values():
        bench.run(["ix-hooks", "map", root, "--silent"], root)

    def hook(payload):
        stdin = json.dumps(payload).encode()
        output = bench.run(["ix-bash"], payload["cwd"], stdin, {"IX_GREP_INTERCEPT": "on"})[1]
        return output and json.loads(output)["hookSpecificOutput"]["additionalContext"]

    transcript = bench.work / "transcript.jsonl"
    report(bench, [replay(each, roots[spec_of(each)], hook, transcript) for each in runs])


def spec_of(recorded):
    project, _, number = recorded["instance_id"].partition("__")[2].rpartition("-")
    versions = [version for first, version in RELEASES[project].items() if first <= int(number)]
    return f"{project}=={versions[-1]}"


def replay(recorded, root, hook, transcript):
    """Return a run's searches for a definition, and the characters of the hints for its other searches."""
    cases, others, steps = [], 0, recorded["steps"]
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "session_id": uuid.uuid4().hex}
    payload |= {"cwd": str(root), "transcript_path": str(transcript)}
    transcript.write_text("")
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if re.search(r"\b(e?grep|rg) ", step["command"]):
            command = step["command"].replace("/testbed", str(root))
            hint = hook(payload | {"tool_input": {"command": command}})
            if names := names_searched(step["command"]):
                cases.append(Case(recorded["instance_id"], command, hint))
                if following:
                    judge(cases[-1], names, step, following, root, "".join(each.hint for each in cases[:-1]))
            else:
                others += len(hint)
        result = {"type": "tool_result", "content": step["output"]}
        with transcript.open("a") as file:
            file.write(json.dumps({"type": "user", "message": {"content": [result]}}) + "\n")
    return cases, others


def names_searched(command):
    if "<<" in command:
        return []
    return [name for _, pattern in SEARCHES.findall(command) for name in DEFINITION.findall(pattern)]


def judge(case, names, search, read, root, earlier_hints):
    """Fill in what the next step read, if it is a read of the definition's file, and what the hint held."""
    met = f"{search['output']}\n{read['output']}"
    is_met = any(re.search(rf"\b(def|class) \w*{name}", met, re.IGNORECASE) for name in names)
    paths = [re.sub(r"^(/testbed|\.)/", "", path) for path in re.findall(r"[\w./-]+\.py\b", read["command"])]
    paths = [path for path in paths if path in search["command"] + search["output"]]
    if not paths or not is_met or "<<" in read["command"] or not READS.search(read["command"]):
        return
    case.read = read["command"]
    lines, nodes = parsed(root / paths[0])
    nodes = [node for node in nodes if any(name.lower() in node.name.lower() for name in names)]
    node = definition_read(lines, nodes, names, search, read)
    if isinstance(node, str):
        case.with_search = case.alone = node
        return
    given, outlined = given_by(case.hint, paths[0], lines)
    earlier, outlined_earlier = given_by(earlier_hints, paths[0], lines)
    printed = printed_from(node, lines, output_of(case.command, root) or search["output"])
    case.with_search = case.alone = "no body"
    if given & set(span(node)):
        case.with_search = verdict(node, lines, given | printed, outlined)
        case.alone = verdict(node, lines, given | {node.lineno}, outlined)
    elif verdict(node, lines, printed, set()) == "whole":
        case.with_search = case.alone = "the search printed it all"
    elif verdict(node, lines, earlier | printed | {node.lineno}, outlined_earlier) in HELD and earlier:
        case.with_search = case.alone = "an earlier hint held it"
    elif given:
        case.with_search = case.alone = "another definition"
    shown = set(texts_in(read["output"]))
    case.lines_read = {text for line in lines if len(text := line.strip()) > 3 and text in shown}
    case.lines_held = case.lines_read & {lines[number - 1].strip() for number in given | printed}
    case.read_tokens = len(read["command"] + read["output"]) / 4


@cache
def parsed(path):
    try:
        text = path.read_text()
        kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
        nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, kinds)]
    except (OSError, SyntaxError):
        return [], []
    return text.split("\n"), sorted(nodes, key=lambda node: node.lineno)


def span(node):
    return range(node.lineno, node.end_lineno + 1)


def texts_in(output):
    return [re.sub(r"^(\s*\d+[:\t-])*", "", row).strip() for row in output.split("\n")]


def definition_read(lines, nodes, names, search, read):
    """Return the node of the definition that was read, or else why there is none."""
    if not nodes:
        return "not in the release"
    shown = {text for text in texts_in(read["output"]) if len(text) > 11 or text.startswith("def ")}
    bounds = re.search(r"(\d+), ?(\d+)p", read["command"])
    first, last = map(int, bounds.groups()) if bounds else (0, 0)

    def overlap(node):
        return len(shown & {lines[number - 1].strip() for number in span(node)})

    if not bounds and "grep" not in read["command"]:  # the whole file, of which the record keeps little
        return max(nodes, key=lambda node: (node.name in names, overlap(node)))
    if met := [node for node in nodes if overlap(node)]:
        return max(met, key=lambda node: (node.name in names, overlap(node), -abs(node.lineno - first)))
    numbers = re.findall(r"(?m)(?:^|\.py:)\s*(\d+)[:\t]", search["output"])
    if any(first <= int(number) <= last for number in numbers):
        return "not in the release"
    return "another part was read"


def given_by(hint, path, lines):
    """Return the numbers of a file's lines that a hint gives rightly, and the members that it outlines."""
    given, outlined = set(), set()
    for block in hint.split("[ix] "):
        if f" at {path}:" not in block.partition("\n")[0]:
            continue
        for number, text in re.findall(r"(?m)^(\d+)(?:\t(.*))?$", block):
            source = "".join(lines[int(number) - 1 : int(number)]).rstrip()
            if source.replace("</", "< /").startswith(re.split(r"\[redacted\]|…$", text)[0]):
                given.add(int(number))
        for listed in re.findall(r"(?m)^… .*, with (.*)", block):
            outlined |= {(name, int(number)) for name, number in re.findall(r"(\w+) (\d+)", listed)}
    return given, outlined


@cache
def output_of(command, root):
    """Run a recorded search on the release, if it does nothing but read. Otherwise the record serves."""
    line = command.replace("2>/dev/null", "")
    words = shlex.shlex(line, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    try:
        words = ["|", *words]
    except ValueError:
        return ""
    programs = {word for before, word in pairwise(words) if before == "xargs" or set(before) <= set("|&;()")}
    if not programs <= READERS or re.search(r"[`<>\n]|\$\(| & |-exec|-ok|-delete|-f[pl]|sort -", line):
        return ""
    options = {"capture_output": True, "text": True, "errors": "replace", "stdin": subprocess.DEVNULL}
    return subprocess.run(["bash", "-c", line], cwd=root, **options).stdout


def printed_from(node, lines, output):
    """Return the lines that an output shows in an unbroken run from a definition's first."""
    rows, longest = [row.rstrip() for row in output.split("\n")], 0
    for start in range(len(rows)):
        pairs = zip(rows[start:], lines[node.lineno - 1 : node.end_lineno], strict=False)
        agree = [row.endswith(line.rstrip()) for row, line in pairs]
        longest = max(longest, [*agree, False].index(False))
    return set(span(node)[:longest])


def verdict(node, lines, held, outlined):
    code = [number for number in span(node) if lines[number - 1].strip()]
    if held >= set(code):
        return "whole"
    if sum(len(lines[number - 1]) + 1 for number in span(node)) <= TOO_LONG:
        return "a part"
    members = [each for each in node.body if hasattr(each, "name") and isinstance(node, ast.ClassDef)]
    if members and all(each.lineno in held or (each.name, each.lineno) in outlined for each in members):
        return "outline"
    docstring = span(node.body[0]) if ast.get_docstring(node) else ()
    if held >= set([number for number in code if number not in docstring][:BEGINNING]):
        return "beginning"
    return "a part"


def report(bench, replayed):
    cases = [case for found, _ in replayed for case in found]
    read = [case for case in cases if case.read]
    note = f"of {len(cases)} searches for a definition, in {len(replayed)} runs"
    bench.report("searches that a read of the file followed", len(read), note=note)
    for way, least in (("with_search", 70), ("alone", None)):
        verdicts = Counter(getattr(case, way) for case in read)
        share = 100 * sum(verdicts[kind] for kind in HELD) / len(read)
        note = ", ".join(f"{kind} {100 * verdicts[kind] / len(read):.1f}" for kind in HELD)
        bench.report(f"the hint holds it, {way.replace('_', ' the ')}, %", share, least=least, note=note)
    for reason, number in Counter(case.with_search for case in read).most_common():
        if reason not in HELD:
            bench.report(f"  missed: {reason}, %", 100 * number / len(read))
    present = [case for case in read if case.with_search != "not in the release"]
    share = 100 * sum(case.with_search in HELD for case in present) / len(present)
    bench.report("it holds it where the release has it, %", share, note=f"of {len(present)}")
    tokens = sorted(len(case.hint) / 4 for case in read if case.hint)
    note = f"nine in ten within {tokens[len(tokens) * 9 // 10]:.0f}, at most {tokens[-1]:.0f}"
    bench.report("median tokens of such a hint", statistics.median(tokens), most=400, note=note)
    held, lines = (sum(len(getattr(case, name)) for case in read) for name in ("lines_held", "lines_read"))
    bench.report(
        "lines then read that hint and search held, %", 100 * held / lines, note="as far as recorded"
    )
    spared = [case for case in read if case.with_search == "whole"]
    note = f"of {sum(case.read_tokens for case in spared) / len(replayed):.0f} tokens or more"
    bench.report("a run: reads of a body that was given whole", len(spared) / len(replayed), note=note)
    for what, characters in (
        ("hints that a read followed", sum(len(case.hint) for case in read)),
        ("hints that no read followed", sum(len(case.hint) for case in cases if not case.read)),
        ("hints for other searches", sum(others for _, others in replayed)),
    ):
        bench.report(f"a run: tokens of {what}", characters / 4 / len(replayed))
