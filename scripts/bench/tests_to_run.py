"""Whether one of the first five tests that `ix-hooks tests` names really runs a function, on Flask.

Per-test coverage says which tests run each function.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from bench import CHECKOUT

FLASK = "flask-3.1.0"
# What Flask's tests needed when it was released.
NEEDS = "pytest==8.3.3 pytest-cov coverage asgiref python-dotenv greenlet click==8.1.8 werkzeug==3.1.3"
FIRST = 5
# Prints, for each function whose body a test ran, its file, the line of its name, and those tests.
COVERED = """
import ast, json, os, pathlib, coverage
data = coverage.CoverageData()
data.read()
for path in sorted(data.measured_files()):
    contexts = data.contexts_by_lineno(path)
    for node in ast.walk(ast.parse(pathlib.Path(path).read_text())):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            lines = range(max(node.body[0].lineno, node.lineno + 1), node.end_lineno + 1)
            tests = {c.rpartition("|")[0].partition("[")[0] for n in lines for c in contexts.get(n, ()) if c}
            if tests:
                print(json.dumps([os.path.relpath(path), node.lineno, [*tests]]))
"""


def per_test_coverage(bench, root):
    uv, python = CHECKOUT / ".venv/bin/uv", bench.work / "flask-env/bin/python"
    subprocess.run(
        [uv, "venv", "--quiet", "--clear", "--python", sys.executable, python.parents[1]], check=True
    )
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--python", python, "-e", root, *NEEDS.split()], check=True
    )
    bench.run([python, "-m", "pytest", "-q", "--cov=src/flask", "--cov-context=test", "--cov-report="], root)
    return [json.loads(line) for line in bench.run([python, "-c", COVERED], root)[1].splitlines()]


def run(bench):
    root = bench.repo(FLASK)
    covered = [row for row in per_test_coverage(bench, root) if row[0].startswith("src/")]
    symbols = [
        r
        for r in map(json.loads, bench.run(["ix-hooks", "export"], root)[1].splitlines())
        if r["type"] == "symbol"
    ]

    def named(path, line):
        symbol = next(s for s in symbols if (s["file"], s["line"]) == (path, line))
        alike = [
            s
            for s in symbols
            if s["file"] == path and f".{s['qualified']}".endswith(f".{symbol['qualified']}")
        ]
        locate = ["ix-hooks", "locate", symbol["qualified"], "--path", path, "--format", "json", "--pick"]
        for pick in map(str, range(1, len(alike) + 1)):
            target = (
                alike[1:] and json.loads(bench.run([*locate, pick], root, check=False)[1])["resolvedTarget"]
            )
            if not alike[1:] or (target and target["line"] == line):
                command = ["ix-hooks", "tests", *locate[2:], pick, "--limit", str(FIRST)]
                answer = json.loads(bench.run(command, root, check=False)[1]).get("results", [])
                return [f"{test['path']}::{test['name'].replace('.', '::')}" for test in answer]
        return []

    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda row: named(*row[:2]), covered))
    for what, first, least in (("one of the first five runs it", FIRST, 80), ("the first runs it", 1, None)):
        hits = sum(
            not set(answer[:first]).isdisjoint(row[2]) for answer, row in zip(answers, covered, strict=True)
        )
        bench.report(
            f"{what}, percent", 100 * hits / len(covered), least=least, note=f"{len(covered)} functions"
        )
