"""Templates, components and routes as starting files."""

import pytest

from ix_hooks.core.project import Project
from ix_hooks.graph import open_graph
from ix_hooks.graph.ranking.commit_style import without_conventions
from ix_hooks.graph.ranking.rank import Ranking

FILES = {
    "desk/app.py": """from flask import Flask, render_template
app = Flask(__name__)

@app.post("/loans/<int:number>/renew")
def prolong(number):
    return render_template("receipt.html")

@app.get("/<owner>/<shelf>/issues/<int:number>")
def magazine(owner, shelf, number): ...
""",
    "desk/templates/receipt.html": "<h1>Kept for longer</h1>\n",
    "desk/templates/hours.html": "<p>The reading room opens at nine on weekdays</p>\n",
    "views/fines.twig": "<p>Overdue penalties are payable at the counter</p>\n",
    "web/Card.vue": "<template><b>{{ $t('card.lostNotice') }}</b></template>\n",
    "web/locales/en.json": '{\n  "card": {\n    "lostNotice": "Report missing"\n  }\n}\n',
    "web/theme.scss": ".spine-sticker { border-radius: 2px; }\n",
}
STARTS = {
    "POST /loans/3/renew answers 500": "desk/app.py",
    "Nothing loads at http://localhost:5000/loans/3/renew?x=1.": "desk/app.py",
    "The reading room now opens at ten on weekdays": "desk/templates/hours.html",
    "Overdue penalties should be payable online too": "views/fines.twig",
    "There is a typo in fines.twig": "views/fines.twig",
    'Put "Kept for longer" in bold': "desk/templates/receipt.html",
    'Nothing happens on "Report missing"': "web/Card.vue",
    "The spine sticker needs a larger border radius": "web/theme.scss",
}


@pytest.fixture
def graph(box, monkeypatch):
    repo = box.repo(FILES)
    repo.cli("map")
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    return open_graph(Project(str(repo.path)))


def starts(graph, text):
    return [file.path for file in Ranking(graph, text).starts]


def test_what_a_user_sees_leads_to_its_file(graph):
    assert {text: starts(graph, text)[:1] for text in STARTS} == {t: [path] for t, path in STARTS.items()}


def test_a_url_names_its_handler_and_brings_its_template(graph):
    handler, template = Ranking(graph, "POST /loans/3/renew answers 500").files(2)
    assert (handler.reason, handler.symbols(graph)[0].name) == ("route in issue", "prolong")
    assert template.path == "desk/templates/receipt.html"
    for text in ("DELETE /loans/3/renew", "As in https://example.com/some/thing/issues/4", "/loans/x/renew"):
        assert not any(file.is_named for file in Ranking(graph, text).files(5))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("fix(api)!: refuse long names (#12)", "api: refuse long names"),
        (
            "feat: sort shelves\n\nBy height.\nFixes #3\nSigned-off-by: A <a@example.com>",
            "sort shelves\n\nBy height.",
        ),
        ("Crash: no shelf\nSee the log", "Crash: no shelf\nSee the log"),
    ],
)
def test_conventions_are_dropped(text, kept):
    assert without_conventions(text) == kept
