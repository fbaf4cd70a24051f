"""Whether `explore` shows source of the file that a real fix changed, beside a peer's; and its speed."""

import json
import re
import shutil
import statistics

import index
import starting_files
from bench import DJANGO

ROOM = 4 * 2000
LEAST_LINES = 5
# A numbered line, as either tool prints it.
_NUMBERED = re.compile(r"^>?\s*(\d+)[ \t](.*\S)", re.MULTILINE)
_DEFINITION = re.compile(r"(?:async def|def|class) ")


def shows_source(answer, root, path):
    """Tell whether an answer's first 2,000 tokens have five lines of a file, or a whole shorter definition.

    One rule serves both tools. A line counts if the file has that text at that number, below a heading that
    names the file. Blank lines do not count.
    """
    written = (root / path).read_text(errors="replace").split("\n")
    source = [line.strip() for line in written]
    indents = [len(line) - len(line.lstrip()) for line in written]
    shown = set()
    for section in re.split(r"(?m)^(?=#{2,4} |\*\*)", answer[:ROOM]):
        if path in section.partition("\n")[0]:
            lines = ((int(number) - 1, text.strip()) for number, text in _NUMBERED.findall(section))
            shown |= {number for number, text in lines if source[number : number + 1] == [text]}
    if len(shown) >= LEAST_LINES:
        return True
    for start in (number for number in shown if _DEFINITION.match(source[number])):
        below = [number for number in range(start + 1, len(source)) if source[number]]
        end = next((number for number in below if indents[number] <= indents[start]), len(source))
        if shown.issuperset(number for number in below if number < end):
            return True
    return False


def run(bench):
    if bench.data is None:
        print("  skipped: give the data folder as an argument")
        return
    issues = _issues(bench)
    roots = {spec: starting_files.release(bench, spec) for spec in sorted({each["sdist"] for each in issues})}
    for root in roots.values():
        bench.run(["ix-hooks", "map", root, "--silent"], root)
    command = ["ix-hooks", "explore", "-"]
    answers = [bench.run(command, roots[issue["sdist"]], issue["text"].encode())[1] for issue in issues]
    share = _share(issues, roots, answers)
    bench.report("source of the right file in 2,000 tokens, %", share, least=80, note=f"{len(issues)} issues")
    bench.report("tokens, median", statistics.median(map(len, answers)) / 4)
    bench.report("tokens, most", max(map(len, answers)) / 4, most=ROOM // 4)
    if not (peer := index.install_peer(bench)):
        return
    answers = [_peer_answer(bench, *peer, roots[issue["sdist"]], issue["text"]) for issue in issues]
    theirs = _share(issues, roots, answers)
    failures = f"{answers.count('')} calls failed"
    bench.report("codegraph, cut to 2,000 tokens, %", theirs, note=failures)
    bench.report("codegraph's tokens before the cut, median", statistics.median(map(len, answers)) / 4)
    bench.report("ahead of codegraph, points", share - theirs, least=0.1)


def _issues(bench):
    lines = (bench.data / "issues/swe-bench-lite.jsonl").read_text().split("\n")
    return [json.loads(line) for line in lines if line]


def _share(issues, roots, answers):
    hits = [
        any(shows_source(answer, roots[issue["sdist"]], path) for path in issue["files"])
        for issue, answer in zip(issues, answers, strict=True)
    ]
    return 100 * sum(hits) / len(hits)


def _peer_answer(bench, program, env, release, text):
    """The peer keeps its index in the tree, so it gets a copy, which later runs use again.

    Its answer begins by repeating the query. That is taken out, or a long issue would use up its room.
    """
    tree = bench.work / "peer/trees" / release.name
    if not (tree / ".codegraph").exists():
        shutil.copytree(release, tree, symlinks=True, dirs_exist_ok=True)
        bench.run([program, "init"], tree, env=env)
    answer = bench.run([program, "explore", "--", text], tree, env=env, check=False)[1]
    return without_query(answer)


def without_query(answer):
    summary = re.search(r"(?m)^Found \d+ symbol", answer)
    return answer[summary.start() :] if summary else answer


def speed(bench):
    root = bench.repo(DJANGO)
    bench.run(["ix-hooks", "map"], root)
    queries = {
        "one name": ["parse_etags"],
        "a long class": ["QuerySet"],
        "a call path": ["Model.save SQLInsertCompiler.execute_sql"],
        "a question": ["how is the session cookie's expiry decided"],
    }
    if bench.data:
        queries["an issue"] = [each["text"] for each in _issues(bench) if each["sdist"].startswith("django")]
    for label, texts in queries.items():

        def measure(number, texts=texts):
            return bench.run(["ix-hooks", "explore", "-"], root, texts[number % len(texts)].encode())[0]

        bench.report_ratio(f"explore, {label}", measure, 25)
