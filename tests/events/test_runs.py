"""Which tests a shell line runs."""

import pytest

from ix_hooks.events.shell.runs import INCLUDED, NAMED, runs_in

TESTS = {
    "python": ("tests/unit/test_tide.py", "TideTest.test_ebb"),
    "go": ("internal/tide/tide_test.go", "TestEbb"),
    "typescript": ("web/src/tide.test.ts", ""),
    "java": ("server/src/test/java/sea/TideTest.java", "TideTest.ebbs"),
    "rust": ("src/tide.rs", "tests::ebbs"),
    "ruby": ("spec/tide_spec.rb", "ebbs"),
}
CASES = {
    ("python", NAMED): [
        "pytest tests/unit/test_tide.py -x -q 2>&1 | tail -5",
        "uv run pytest --tb short tests/unit/test_tide.py::TideTest",
        "cd tests && python -m pytest unit/test_tide.py::TideTest::test_ebb",
        "pytest -k 'flood or ebb'",
        "python -m unittest tests.unit.test_tide",
        "python3 manage.py test tests.unit.test_tide.TideTest --settings ci",
        "python tests/unit/test_tide.py",
        "bash -c 'pytest tests/unit/test_tide.py'",
    ],
    ("python", INCLUDED): [
        "sed -i s/a/b/ tide.py && pytest",
        "pytest tests -n 4 -p no:cacheprovider",
        "pytest -k 'not slow'",
        "python tests/runtests.py unit",
        "python -m unittest discover -s tests",
        "make test",
        "python -m django test --settings=ci",
        "tox -e py311",
        "./bin/test",
        "docker compose run --rm web pytest",
    ],
    ("python", 0): [
        "pytest tests/unit/test_moon.py",
        "pytest tests/unit/test_tide.py::TideTest::test_flood",
        "pytest -k flood",
        "pytest --collect-only",
        "python -m unittest tests.unit.test_tides",
        "python test_scratch.py",
        "cd web && make test",
        "mypy tests",
        "npm test",
        "echo pytest",
        "git commit -m 'pytest'",
    ],
    ("go", NAMED): ["go test ./internal/tide", "go test ./... -run '^(TestEbb|TestFlood)$'"],
    ("go", INCLUDED): ["go test -count=1 ./...", "go test ./internal/..."],
    ("go", 0): ["go test", "go test ./internal", "go test ./... -run TestFlood", "go vet ./..."],
    ("typescript", NAMED): ["npx vitest run tide", "cd web && npm test -- src/tide.test.ts"],
    ("typescript", INCLUDED): ["npm run test:unit", "npm --prefix web test"],
    ("typescript", 0): ["npx jest moon", "npm run build", "pytest"],
    ("java", NAMED): ["./mvnw test '-Dtest=sea.TideTest#ebbs+floods'", "gradle test --tests '*TideTest'"],
    ("java", INCLUDED): ["mvn -q clean verify", "./gradlew :server:test"],
    ("java", 0): ["mvn test -Dtest=MoonTest", "mvn test -pl web", "mvn verify -DskipTests"],
    ("rust", NAMED): ["cargo test ebbs", "cargo test tide::tests"],
    ("rust", INCLUDED): ["cargo test --package sea"],
    ("ruby", NAMED): ["bundle exec rspec spec/tide_spec.rb:4"],
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("sea")
    for path in (*(path for path, _ in TESTS.values()), "tests/unit/test_moon.py", "test_scratch.py"):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()
    return root


@pytest.mark.parametrize(
    ("language", "expected", "line"), [(*case, line) for case, lines in CASES.items() for line in lines]
)
def test_how_a_line_reaches_a_test(root, language, expected, line):
    path, name = TESTS[language]
    reaches = [run.reach(str(root), path, name, language) for run in runs_in(line, str(root))]
    assert max(reaches, default=0) == expected
