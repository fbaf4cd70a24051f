"""The query commands on Django, freshness check included, with its most used definitions as targets."""

from bench import DJANGO

MODEL = ("Model", "--path", "django/db/models/base.py")
TEST_CASE = ("TestCase", "--path", "django/test/testcases.py")
MODELS = "django/db/models/__init__.py"
# The arguments, and the most bare Python starts that they may take.
ROWS = [
    (("callees", *MODEL), 40),
    (("imports", MODELS), 40),
    (("imported-by", MODELS), 40),
    (("depends", *MODEL), 40),
    (("depends", MODELS), 40),
    (("trace", *MODEL), 40),
    (("trace", *TEST_CASE), 40),
    (("trace", "QuerySet.filter"), 40),
    (("trace", "QuerySet.filter", "--to", "Query.build_lookup"), 40),
    # There is no such path, so everything within reach is searched.
    (("trace", "ModelAdmin.changeform_view", "--to", "test_parsing", "--to-pick", "1"), 40),
    (("explain", *MODEL), 40),
    (("explain", *TEST_CASE), 40),
    (("explain", MODELS), 40),
    (("overview", *MODEL), 40),
    (("read", "QuerySet.filter"), 40),
    (("search", "test"), 40),
    (("search", "e"), 40),
    (("search", "QuerySte"), 40),
    (("text", "import"), 40),
    # Nothing matches these, so every file is read.
    (("text", r"\bno_such_\w+"), 40),
    (("text", "-i", "no such thing here"), 40),
    # No plain text to pass over files by, so every line is tried.
    (("text", r"\d{90}[xy]"), 40),
    (("impact", *MODEL, "--format", "mermaid"), 40),
    (("rank", "--by", "dependents", "--kind", "class"), 40),
    (("stats",), 40),
    (("smells",), 150),
    (("subsystems",), 150),
]


def run(bench):
    root = bench.repo(DJANGO)
    bench.run(["ix-hooks", "map"], root)
    for arguments, most in ROWS:
        argv = ["ix-hooks", *arguments]
        name = " ".join(arguments)[:50]
        bench.report_ratio(name, lambda _, argv=argv: bench.run(argv, root)[0], most, rounds=7)
