"""Which step is credited with a fix, and when none is."""

import pytest

from ix_hooks.events.event import EDIT
from ix_hooks.events.transcript import SAID, STARTED, USER_RAN, Step
from tests.lessons.test_ecosystems import learnt
from tests.lessons.test_extract import BAD_KEY, NO_PYTEST, NO_YAML, TRACEBACK, fail, ok
from tests.support.transcripts import Transcript

NO_FILE = f"{TRACEBACK}FileNotFoundError: [Errno 2] No such file or directory: 'data/rates.json'"
REFUSED = f"{TRACEBACK}ConnectionRefusedError: [Errno 111] Connection refused"
NO_KEY = f"{TRACEBACK}KeyError: 'SHOP_API_KEY'"
STALE = "error: the schema is older than the models"
APP = "python app.py"


def change(path, old="x = 1", new="x = 2"):
    return Step(EDIT, path=f"/p/{path}", replacement=(old, new))


def said(text):
    return Step(SAID, output=text)


COSMETIC = [
    (APP, "python app.py --verbose"),
    (APP, "python -u app.py --log-level debug"),
    (APP, "timeout 60 python 'app.py' 2>&1 | tail -20"),
    (APP, "env NO_COLOR=1 PYTHONUNBUFFERED=1 python app.py > out.log"),
    (APP, "stdbuf -oL python app.py --format json"),
    (APP, "export FORCE_COLOR=0 && python app.py"),
    ("pytest t.py", "pytest -xvs --tb short -rA --timeout=60 --disable-warnings t.py"),
    ("npm test", "npm run test --silent -- --reporter dot --no-colors"),
    ("npx jest --ci -i", "npx jest -i --ci --testTimeout 9000"),
    ("go test ./...", "go test -v -json -timeout 5m ./..."),
    ("cargo test", "RUST_BACKTRACE=1 cargo test --color never -- --nocapture"),
    ("mvn verify", "mvn -e -B -ntp verify"),
    ("./gradlew build", "./gradlew build --stacktrace --info --console=plain"),
    ("dotnet build", "dotnet build -v minimal"),
    ("bundle exec rspec", "bundle exec rspec --format documentation -b"),
    ("make site", "make site V=1"),
    ("bash run.sh", "bash -x run.sh"),
    ("./tool -a -b --mode=fast", "./tool --mode fast -ba -o json"),
]


@pytest.mark.parametrize(("command", "again"), COSMETIC)
def test_a_cosmetic_change_is_no_fix(command, again):
    assert learnt(command, STALE, again) == []
    assert learnt(command, STALE, "./scripts/refresh.sh", again) == ["./scripts/refresh.sh"]
    assert learnt(command, STALE, change("a.py"), again) == ["edited a.py"]


@pytest.mark.parametrize(
    ("error", "between", "fix"),
    [
        (NO_FILE, ["python scripts/rates.py"], "python scripts/rates.py"),
        (NO_FILE, ["make data", change("a.py")], "make data"),
        (NO_FILE, ["./other", ok("./fetch", "wrote data/rates.json"), "./more", "./last"], "./fetch"),
        (NO_FILE, ["python dump.py > data/rates.json"], "python dump.py > data/rates.json"),
        (NO_FILE, ["cp data/rates.example data/rates.json"], "cp data/rates.example data/rates.json"),
        (NO_FILE, ["cat > gen.py <<E\nopen('data/rates.json', 'w')\nE", "python gen.py"], "python gen.py"),
        (NO_FILE, [change("a.py", "'data/rates.json'", "'rates.json'")], "edited a.py"),
        (NO_FILE, ["make test-data"], None),
        (REFUSED, ["ruff check server.py", "./scripts/db.sh"], "./scripts/db.sh"),
        (NO_KEY, ["export SHOP_API_KEY=x", change("a.py")], None),
        ("NameError: name 'RateLimiter' is not defined", [change("a.py")], "edited a.py"),
        (NO_YAML, ["pip install pyyaml", change("a.py")], "pip install pyyaml"),
        (NO_KEY, ["printenv", "export SHOP_API_KEY=x"], "export SHOP_API_KEY=x"),
        (
            REFUSED,
            ["pip install redis", "docker compose up -d db", change("a.py")],
            "docker compose up -d db",
        ),
        (REFUSED, [Step(STARTED, "python api.py")], "(python api.py &)"),
        (REFUSED, ["redis-server --daemonize yes"], "redis-server --daemonize yes"),
        (REFUSED, [change("a.py"), change("db.py", "PORT = 5432", "PORT = 5433")], "edited db.py"),
        (REFUSED, ["sed -i 's/db.local:80/db.local:81/' db.py"], "edited db.py"),
        ("Error: connect ECONNREFUSED 127.0.0.1:5432", [change("db.js", "5432", "5433")], "edited db.js"),
        ("OSError: [Errno 28] No space left on device", ["docker system prune"], "docker system prune"),
        ("fatal: Unable to create '.git/index.lock': File exists.", ["rm .git/index.lock"], None),
        ("Error: the SSO token has expired", ["aws sso login"], "aws sso login"),
        ("HTTPError: 500 Server Error for url: http://localhost/a", [change("a.py")], "edited a.py"),
    ],
)
@pytest.mark.parametrize("again", [APP, f"{APP} --verbose"])
def test_the_step_that_changed_something(error, between, fix, again):
    assert learnt(APP, error, *between, again) == [fix or between[0]]


def test_an_option_is_credited_only_if_nothing_else_explains_it():
    assert learnt(APP, NO_FILE, "make data", f"{APP} --chatty") == ["make data"]
    assert learnt(APP, REFUSED, f"{APP} --chatty") == []
    assert learnt(f"{APP} --port 80", REFUSED, f"{APP} --port 8080") == [f"{APP} --port 8080"]
    assert learnt("pytest", NO_PYTEST, "./doctor", "uv run pytest") == ["uv run pytest"]
    assert learnt("pytest --timeout=9", "error: unrecognized arguments: --timeout=9", "pytest") == ["pytest"]


def test_an_edit_and_the_generator_that_follows_it():
    fix = learnt("go build", "./a.go:3:2: undefined: pb.Order", change("a.proto"), "make proto", "go build")
    assert fix == ["edited a.proto; ran `make proto`"]


@pytest.mark.parametrize(
    ("command", "again"),
    [
        ("pytest", "python -m pytest tests/test_a.py"),
        ("pytest tests/unit tests/api", "python -m pytest tests/unit"),
        ("pytest", "pytest -m 'not slow'"),
        ("pytest", "pytest --lf"),
        ("npm test", "npm run test:unit"),
        ("cargo test", "cargo test --lib"),
        ("mvn test", "mvn test -pl core"),
        ("dotnet test", "dotnet test --filter Fast"),
        ("go test ./...", "go test ./tax/..."),
        ("pytest", ok("python -m unittest", "Ran 0 tests in 0.0s\n\nOK")),
    ],
)
def test_running_less_is_no_fix(command, again):
    error = f"ERROR collecting tests/api/test_b.py\n{NO_YAML}"
    assert learnt(command, error, again) == learnt(command, error, "pip install x", again) == []


def test_running_only_what_failed_is_a_success():
    error = f"ERROR collecting tests/test_b.py\n{NO_YAML}"
    assert learnt("pytest", error, "pip install pyyaml", "pytest tests/test_b.py") == ["pip install pyyaml"]


@pytest.mark.parametrize(
    "error",
    [
        REFUSED,
        "curl: (6) Could not resolve host: api.shop.test",
        "Error: getaddrinfo ENOTFOUND api.shop.test",
        "error: dial tcp 10.0.0.1:443: i/o timeout",
        "HTTPError: 503 Server Error: Service Unavailable",
        "Error: Request failed with status code 500",
        "shop.RateLimitError: slow down",
        "OperationalError: database is locked",
        "E: Could not get lock /var/lib/dpkg/lock-frontend",
        "error: Your session has expired. Please log in again",
        "OSError: [Errno 28] No space left on device",
        "Error: listen EADDRINUSE: address already in use :::3000",
    ],
)
def test_an_error_from_outside_is_not_cured_by_what_merely_came_after(error):
    docstring = change("a.py", "def f():", 'def f():\n    """Calls http://localhost:80."""')
    for step in (change("a.py", "import os", "import os, sys"), docstring, "pip install x", "./tidy.sh"):
        assert learnt(APP, error, step, APP) == []


def test_a_comment_or_a_page_is_no_fix():
    assert learnt(APP, BAD_KEY, change("cart.py", "x = 1", "# One.\nx = 1"), change("README.md"), APP) == []


@pytest.mark.parametrize(
    "words",
    [
        "I started it, also add a docstring",
        "vpn is up now",
        "try again",
        "added the key",
        "ok just restarted it. Fix the typo too",
        "Should work now, rename that variable while you're there",
        "my bad, forgot to mount the volume. Add a log line",
        "that was on my end; update the header",
        "we\u2019ve rolled back the deploy, so change the title and go on",
        "The key's in place. Make the message shorter",
        "db back up",
        "Sam patched the data. Add logging",
        "done",
        "Give it another go, and add a log line",
        "ya est\u00e1 arreglado",
    ],
)
@pytest.mark.parametrize("error", [NO_KEY, NO_FILE, NO_YAML, STALE])
def test_the_user_fixed_it(words, error):
    assert learnt(APP, error, said(words), change("a.py"), APP) == []
    assert learnt(APP, error, said(words), f"{APP} --chatty") == []


@pytest.mark.parametrize(
    ("error", "words", "step", "fix"),
    [
        (NO_YAML, "Install pyyaml and try again", "pip install pyyaml", None),
        (NO_YAML, "instala pyyaml", "pip install pyyaml", None),
        (NO_YAML, "I think you need to run uv sync", "uv sync", None),
        (STALE, "We use ./refresh for that", "./refresh", None),
        (STALE, "yes, go ahead", "./refresh", None),
        (REFUSED, "The db is not running. Start it", "docker compose up -d", None),
        (BAD_KEY, "I noticed that too, please fix it", change("b.py"), "edited b.py"),
        (BAD_KEY, "why is that?", change("cart.py"), "edited cart.py"),
        (NO_KEY, "Read SHOP_KEY instead", change("a.py", "SHOP_API_KEY", "SHOP_KEY"), "edited a.py"),
        (REFUSED, "I moved it to 5433", change("a.py", "port=5432", "port=5433"), "edited a.py"),
    ],
)
def test_the_user_only_said_what_to_do(error, words, step, fix):
    assert learnt(APP, error, said(words), step, APP) == [fix or step]


def test_what_the_user_did_counts_only_since_the_last_failure():
    for step in (said("I started it"), Step(USER_RAN, "make data")):
        assert learnt(APP, STALE, step, "./refresh", APP) == []
        assert learnt(APP, STALE, step, fail(APP, STALE), "./refresh", APP) == ["./refresh"]
    assert learnt(APP, STALE, Step(USER_RAN, "git status"), "./refresh", APP) == ["./refresh"]


def test_the_transcript_shows_what_the_user_did_and_what_was_left_running(repo):
    def queue(talk, text):
        queued = {"type": "queued_command", "commandMode": "prompt", "prompt": text}
        return talk.prompt("", type="attachment", attachment=queued)

    def failing(name):
        return Transcript(repo, name).prompt("I added a model").bash(APP, f"{STALE} of {name}", 1)

    failing("typed").reply("It fails.").prompt("I rebuilt it").reply("Good.").prompt("Fix").bash("./a").bash(
        APP
    )
    queue(failing("queued"), "added the key").bash("./b").bash(APP)
    failing("own").reply("It fails.").prompt("<bash-input>make schema</bash-input>").bash("./c").bash(APP)
    queue(failing("late").bash("./d").bash(APP), "added the key")
    served = Transcript(repo, "served").prompt("Go").bash(APP, REFUSED, 1)
    served.tool("Bash", {"command": "npm run api", "run_in_background": True}).bash(APP)
    repo.cli("learn")
    assert {row["tried"] for row in repo.json("lessons", "list")["results"]} == {"./d", "(npm run api &)"}
