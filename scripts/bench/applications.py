"""Real applications: their routes, the uses of their models' methods, and a sample of edges to label.

Give each with `--app FOLDER [ROUTES]`. ROUTES has a line `METHOD /path` for each true route, as
`true_routes.py` prints them. The samples are written to WORK/samples.

A route is its method and its path. Django's resolver does not know which methods a view's decorators allow,
so there any method counts as right. A sample of 50 edges cannot show a fault in one edge of fifty, and says
nothing of the edges that are missing.

The manual's figures are for these commits, each with the source of its true routes:

    sissbruecker/linkding                65813a7    Django's resolver
    wger-project/wger                    aaba201    Django's resolver
    fastapi/full-stack-fastapi-template  68adb40d   FastAPI's table
    lobsters/lobsters                    57268d76   Action Pack 6.1's router
    BookStackApp/BookStack               6f1c54d01  Laravel 8.83's router
    miniflux/v2                          106cdd09   The source, model-labelled
    Athou/commafeed                      689c20d3   The source, model-labelled
    usememos/memos                       76a762924  The source, model-labelled
    louislam/uptime-kuma                 6398a9581  The source, model-labelled
    johanohly/AirTrail                   52cdffb    Its files, model-labelled
"""

import ast
import json
import random
import re
import statistics
from collections import Counter

SAMPLE = 50
PLAIN = ("rich-13.9.4", "rxjs", "goldmark", "jsoup")
_MAP = "from ix_hooks.graph import frameworks; {}from ix_hooks.cli.main import main; main()"
_PARAMETER = re.compile(r"\(\?P<\w+>(?:[^()]|\([^()]*\))*\)|<[^<>]*>|\{[^{}]*\}|[:*]\w+|\[[^\]]*\]")
_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)


def run(bench):
    if not bench.apps:
        print("  applications skipped: give some with --app")
    for folder, *truth in bench.apps:
        root = bench.repo(folder.name, source=folder)
        records = [json.loads(line) for line in bench.run(["ix-hooks", "export"], root)[1].splitlines()]
        edges = [each for each in records if each["type"] == "edge" and each["confidence"] != "guess"]
        for file in truth:
            _routes(bench, root, folder.name, file)
        _model_methods(bench, root, folder.name, records, edges)
        _write_sample(bench, root, folder.name, edges)


def _routes(bench, root, name, file):
    rows = json.loads(bench.run(["ix-hooks", "routes", "--all", "--format", "json"], root)[1])["results"]
    listed = {_plain(row["method"], row["route"]) for row in rows}
    true = {_plain(*line.split(" ", 1)) for line in file.read_text().splitlines()}
    # Django's resolver does not know which methods a view's decorators allow.
    narrowed = {(method, route) for method, route in listed - true if ("ANY", route) in true}
    listed = (listed - narrowed) | {("ANY", route) for _, route in narrowed}
    bench.report(
        f"{name}, routes found", 100 * len(true & listed) / len(true), least=95, note=f"of {len(true)}"
    )
    real = 100 * len(true & listed) / max(len(listed), 1)
    bench.report(f"{name}, listed routes that are real", real, least=98, note=f"of {len(listed)}")
    for sign, routes in (("missing", true - listed), ("false", listed - true)):
        for method, route in sorted(routes)[:5]:
            print(f"    {sign}: {method} {route}")


def _plain(method, route):
    """Spell a route so that the ways of writing parameters, and a slash at the end, make no difference."""
    return method, _PARAMETER.sub("{}", route).replace("\\", "").removesuffix("?").rstrip("/")


def _model_methods(bench, root, name, records, edges):
    """Count by Python's own parser, and by a pattern in templates, so that the graph does not mark itself."""
    trees = {}
    for file in (each["file"] for each in records if each["type"] == "file" and each["file"].endswith(".py")):
        try:
            trees[file] = ast.parse((root / file).read_bytes())
        except SyntaxError:
            print(f"    {file} is not counted: this Python cannot parse it")
    methods = _unique_model_methods(trees)
    calls = {  # to read a property is to call it
        (file, node.end_lineno, node.attr)
        for file, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr in methods
    }
    uses = {site for file in root.glob("**/templates/**/*.html") for site in _members(root, file, methods)}
    known = {(edge["file"], edge["line"], edge["name"], edge["target_file"]) for edge in edges}
    for what, sites, least in (("calls", calls, 95), ("uses in templates", uses, 90)):
        if sites:
            share = 100 * sum((*site, methods[site[2]]) in known for site in sites) / len(sites)
            bench.report(f"{name}, model methods' {what}", share, least=least, note=f"of {len(sites)}")


def _unique_model_methods(trees):
    """Give the file of each method in a `models` module whose name nothing else has, not even `str`."""
    defined, methods = Counter([*dir(str), *dir(list), *dir(dict)]), {}
    for file, tree in trees.items():
        defined.update(file.removesuffix(".py").split("/"))
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                defined[node.name] += 1
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                defined[node.attr] += 1
            elif isinstance(node, ast.ClassDef) and re.search(r"(?:^|/)models(?:/|\.py)", file):
                fields = [each.targets[0] for each in node.body if isinstance(each, ast.Assign)]
                defined.update(map(ast.unparse, fields))
                methods |= {each.name: file for each in node.body if isinstance(each, ast.FunctionDef)}
    inherited = ("__", "save", "delete", "clean", "refresh_from_db")  # which forms and querysets have too
    return {
        name: file for name, file in methods.items() if defined[name] == 1 and not name.startswith(inherited)
    }


def _members(root, file, names):
    text = file.read_text(errors="replace")
    for tag in _TAG.finditer(text):
        for member in re.finditer(r"(?<=\w)\.(\w+)", tag[0]):
            if member[1] in names:
                line = text.count("\n", 0, tag.start() + member.start()) + 1
                yield str(file.relative_to(root)), line, member[1]


def _write_sample(bench, root, name, edges):
    """Draw from the edges that a framework gave, and those of components and templates."""
    endings = (".vue", ".svelte", ".astro", ".erb", ".ipynb")
    new = [e for e in edges if e.get("via", "inference") != "inference" or e["file"].endswith(endings)]
    lines = []
    for edge in random.Random(name).sample(new, min(SAMPLE, len(new))):
        lines.append(f"{edge['name']} ({edge['relation']}, {edge['confidence']}, {edge.get('via', '')})")
        for path, line in ((edge["file"], edge["line"]), (edge["target_file"], edge["target_line"])):
            source = (root / path).read_text(errors="replace").split("\n")[line - 1]
            lines.append(f"  {path}:{line} {source.strip()[:140]}")
    (bench.work / "samples").mkdir(exist_ok=True)
    (bench.work / "samples" / f"{name}.txt").write_text("\n".join(lines))
    print(f"  {name}: {min(SAMPLE, len(new))} of {len(new)} edges written to samples/{name}.txt")


def without_frameworks(bench):
    """What the table of frameworks costs a project that uses none: CPU with it, over CPU with it empty."""
    for name in PLAIN:
        if name in ("goldmark", "jsoup") and not (bench.sources / name).exists():
            print(f"  {name} skipped: see the part `accuracy`")
            continue

        def cpu(setup, name=name):
            argv = [bench.bin / "python", "-c", _MAP.format(setup), "map", "--full", "--silent"]
            return bench.cost(argv, bench.repo(name)).cpu

        ratio = statistics.median(cpu("") / cpu("frameworks.FRAMEWORKS = (); ") for _ in range(7))
        bench.report(f"{name}, a map with frameworks over one without", ratio, most=1.05)
