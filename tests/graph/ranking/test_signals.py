"""What speaks for a file, beyond its words."""

import pytest

from ix_hooks.core.project import Project
from ix_hooks.graph import open_graph
from ix_hooks.graph.ranking.evidence import Evidence
from ix_hooks.graph.ranking.rank import Ranking
from ix_hooks.graph.ranking.task import Task

FILES = {
    "kiln/oven.py": """
        from kiln.burner import ignite
        from kiln.journal import note
        from kiln.vent import release


        class Oven:
            def fire(self):
                note()
                ignite()

            def cool(self):
                release()
        """,
    "kiln/burner.py": "def ignite():\n    raise ValueError('the pilot flame has gone out')\n",
    "kiln/vent.py": "def release(): ...\n",
    "kiln/journal.py": "def note(): ...\n",
    "kiln/wheel.py": "from kiln.journal import note\n\n\ndef spin():\n    note()  # wobbles with porcelain\n",
    "kiln/glazes.py": "NAMES = ['wobbles', 'celadon', 'ash', 'salt']\n",
}


@pytest.fixture
def graph(box):
    repo = box.repo(FILES)
    repo.cli("map")
    return open_graph(Project(str(repo.path)))


def signal(graph, text, name):
    candidates = Evidence(graph, Task(text)).candidates
    return {path: one.signals[name] for path, one in candidates.items() if one.signals.get(name)}


def test_what_a_named_definition_calls_counts_and_a_shared_helper_less(graph):
    callees = signal(graph, "Oven.fire does nothing", "callee")
    assert callees.keys() == {"kiln/burner.py", "kiln/journal.py"}
    assert callees["kiln/burner.py"] > callees["kiln/journal.py"]
    ranked = [file.path for file in Ranking(graph, "Oven.fire does nothing").files(5)]
    assert ranked == ["kiln/oven.py", "kiln/burner.py", "kiln/journal.py"]


def test_a_word_of_the_title_picks_a_method_of_the_named_class(graph):
    assert signal(graph, "The `Oven` does not cool", "callee").keys() == {"kiln/vent.py"}


def test_a_rare_word_counts_in_prose_and_not_in_what_was_pasted(graph):
    rare = signal(graph, "It wobbles with porcelain\n```\nceladon\n```", "rare words")
    assert rare["kiln/wheel.py"] == 1
    assert rare["kiln/glazes.py"] < 0.2


def test_a_file_of_data_has_no_logic(graph):
    assert signal(graph, "It wobbles", "logic").keys() == {"kiln/wheel.py"}


def test_a_message_may_follow_its_code_in_brackets(graph):
    assert signal(graph, "No heat\n(kiln.E014) the pilot flame has gone out", "message") == {
        "kiln/burner.py": 1
    }


def test_a_path_counts_less_for_each_word_that_the_text_lacks(box):
    repo = box.repo(dict.fromkeys(("kiln/shelf.py", "kiln/shelf_legacy.py"), "def stack(): ...\n"))
    repo.cli("map")
    covered = signal(open_graph(Project(str(repo.path))), "Stack the kiln shelf", "path covered")
    assert covered["kiln/shelf.py"] == 1 > covered["kiln/shelf_legacy.py"]


def test_the_definition_that_does_the_work_is_shown_before_a_stub_with_the_same_words(box):
    steps = "".join(f"    batch.{step}(clay)\n" for step in ("weigh", "sieve", "wedge", "rest", "cut") * 3)
    source = (
        f"def ready():\n    return slip.thickens\n\n\ndef mix(batch, clay):\n    slip.thickens()\n{steps}"
    )
    repo = box.repo({"kiln/mixer.py": source})
    repo.cli("map")
    graph = open_graph(Project(str(repo.path)))
    (file,) = Ranking(graph, "The slip thickens").files(1)
    assert file.symbols(graph)[0].name == "mix"
