"""`ix-hooks context --from-issue`."""

import json

import pytest

from tests.support.library import FILES, TASK

LOANS, RECORDS, SHELVES = (f"src/lending/{name}.py" for name in ("loans", "records", "shelves"))
BARCODE = "src/main/java/com/example/Barcode.java"
PYTHON_TRACE = """It crashes
Traceback (most recent call last):
  File "C:\\env\\Lib\\site-packages\\lending\\loans.py", line 70, in renew
  File "C:\\env\\Lib\\site-packages\\lending\\shelves.py", line 90, in validate
  File "/usr/lib/python3.11/lending/json/records.py", line 2, in load
"""


@pytest.fixture
def library(box):
    return box.repo(FILES)


def run(repo, text, *options):
    stdin = text if isinstance(text, bytes) else text.encode()
    return repo.box.run("ix-hooks", "context", "--from-issue", "-", *options, cwd=repo.path, stdin=stdin)


def context(repo, text, *options):
    done = run(repo, text, "--format", "json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("path", ["src/ring.c", "Sources/Ring.swift", "core/Ring.scala"])
def test_a_path_is_recognised_whatever_the_length_of_its_ending(library, path):
    library.write({path: "// nothing yet\n"})
    first = context(library, f"There is a crash in {path} when it is full")["startingPoints"][0]
    assert (first["path"], first["via"]) == (path, "path in issue")


def paths(answer):
    return [file["path"] for file in answer["startingPoints"] + answer["alsoRanked"]]


@pytest.mark.parametrize(
    ("text", "path", "name", "via"),
    [
        (TASK, LOANS, "renew", "words"),
        ("Matching words are not highlighted in result titles", "web/search.ts", "markHits", "words"),
        ("The delay between delivery attempts never doubles", "mailer/retry.go", "Backoff", "words"),
        ("Scanned labels get a bad checksum digit", BARCODE, "lastDigit", "words"),
        ("Calling Loan.archive twice loses data", RECORDS, "archive", "identifier"),
        ("Calling lending.shelves.archive twice loses data", SHELVES, "archive", "identifier"),
        ("Crash\nValueError: <Loan 7> cannot be kept without an owner", RECORDS, "validate", "message"),
        ("See https://example.com/o/r/blob/main/src/lending/loans.py#L10", LOANS, "fine", "path"),
        (PYTHON_TRACE, SHELVES, "validate", "stack frame"),
        ("Crash\n\tat com.example.Barcode.print(Barcode.java:40)", BARCODE, "print", "stack frame"),
        ("Crash\n    at clearBox (/srv/web/search.ts:9:3)", "web/search.ts", "clearBox", "stack frame"),
        ("panic\nmailer.Reset()\n\t/go/mailer/retry.go:8 +0x1d", "mailer/retry.go", "Reset", "stack frame"),
    ],
)
def test_each_kind_of_evidence_finds_the_definition(library, text, path, name, via):
    answer = context(library, text)
    assert answer["confidence"] == "high"
    first = answer["startingPoints"][0]
    assert (first["path"], first["name"], first["via"]) == (path, name, f"{via} in issue")


def test_a_message_is_found_in_a_file_of_any_encoding(library):
    library.write({RECORDS: (library.path / RECORDS).read_text().encode("utf-16")})
    first = context(library, "Crash\nValueError: <Loan 7> cannot be kept without an owner")["startingPoints"][
        0
    ]
    assert (first["path"], first["via"]) == (RECORDS, "message in issue")


def test_examples_rank_lower_and_tests_not_at_all(library):
    ranked = paths(context(library, TASK))
    assert ranked.index(LOANS) < ranked.index("examples/renewing.py")
    assert not {"tests/test_loans.py", "vendor/renew.py"} & set(ranked)
    assert "vendor/renew.py" in paths(context(library, "Look at vendor/renew.py"))


def test_a_limit_only_cuts_the_list(box):
    repo = box.repo(
        {f"part_{number}.py": "def grind(): ...\n" + "beans = 1\n" * number for number in range(60)}
    )
    everything = paths(context(repo, "grind the beans", "--limit", "100"))
    assert len(set(everything)) == 60
    for limit in (1, 7, 45):
        assert paths(context(repo, "grind the beans", "--limit", str(limit), "--lean")) == everything[:limit]


def test_a_doubtful_ranking_has_no_starts_and_keeps_its_files(library):
    answer = context(library, "something about a penalty")
    assert (answer["confidence"], answer["startingPoints"], paths(answer)) == ("low", [], [LOANS])
    assert run(library, "something about a penalty").stdout.startswith("No confident starting point: ")


def test_the_formats_and_a_file_in_another_encoding(library):
    issue = library.box.root / "the issue.txt"
    issue.write_bytes(TASK.encode("utf-16"))
    text = library.cli("context", "--from-issue", issue, "--lean", cwd="web").stdout
    assert text.startswith(f"Starting points:\n  {LOANS}:5-7 Loan.renew (method)\n")
    llm = run(library, TASK, "--format", "llm").stdout.split("\n")
    assert llm[:3] == [
        "context confidence=high",
        f'start path={LOANS} via="words in issue"',
        "symbol name=Loan.renew kind=method lines=5-7",
    ]


def test_bad_input_gets_one_line(library):
    assert json.loads(run(library, " \n", "--format", "json").stdout)["error"] == "empty_issue"
    for done in (
        run(library, ""),
        run(library, bytes(500)),
        run(library, TASK, "--limit", "0"),
        library.cli("context", "--from-issue", "missing.txt"),
        library.cli("context", "--from-issue", "web"),
    ):
        assert done.returncode != 0
        assert (done.stdout, done.stderr.count("\n")) == ("", 1)
        assert "unexpected" not in done.stderr


def test_any_text_is_only_text(library):
    for text in (
        "'; DROP TABLE files; -- \" NEAR(* %",
        "a." * 9000,
        "<!-- -->",
        b"caf\xe9 loans.py:" + b"9" * 40,
    ):
        assert context(library, text)["confidence"] in ("high", "low")


def test_a_project_without_source_has_nothing_to_rank(box):
    assert paths(context(box.repo({"notes.md": TASK}), f"{TASK} See Loan.renew")) == []


def test_other_scripts_are_searched(box):
    files = {"a.py": "def f():\n    '计算购物车总价'\n", "b.py": "def g():\n    'Größe prüfen'\n"}
    repo = box.repo(files)
    assert paths(context(repo, "购物车的总价不对")) == ["a.py"]
    assert paths(context(repo, "Die größe stimmt nicht")) == ["b.py"]


def test_updates_rank_as_a_full_build_does(library):
    texts = (TASK, "archive the overdue penalty of a shelf", "delay between labels")
    before = [context(library, text) for text in texts]
    library.write({SHELVES: None, "src/lending/racks.py": FILES[SHELVES], "mailer/retry.go": bytes(900)})
    library.cli("map")
    library.write({LOANS: FILES[LOANS].replace("penalty", "charge"), "src/lending/fees.py": "penalty = 1\n"})
    updated = [context(library, text) for text in texts]
    library.cli("map", "--full")
    assert updated == [context(library, text) for text in texts] != before


def test_colour_codes_and_accents_that_stand_apart_hide_no_name(box):
    repo = box.repo({"sizes.py": "def größe_prüfen(): ...\n", "other.py": "x = 1\n"})
    (start,) = context(repo, "Wrong result from \x1b[31mgro\u0308ße_pru\u0308fen\x1b[0m()")["startingPoints"]
    assert start["name"] == "größe_prüfen"
