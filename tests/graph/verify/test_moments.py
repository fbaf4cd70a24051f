"""A break is found whatever the graph saw on the way to it, and however the files are saved."""

import pytest

from ix_hooks.core.project import Project
from ix_hooks.graph.index.update import update
from tests.graph.verify.test_breaks import verified

DEFINITIONS = {
    "tax.py": "# é\ndef rate(a{}): ...\n",
    "tax.ts": "// é\nexport function rate(a: number{}) {{}}\n",
    "tax.go": "package m // é\nfunc rate(a{} int) {{}}\n",
    "Tax.java": "// é\nclass Tax {{ static void rate(int a{}) {{}} }}\n",
    "tax.c": "// é\nint rate(int a{}) {{ return a; }}\n",
}
ADDED = {"tax.py": ", b", "tax.ts": ", b: number", "tax.go": ", b", "Tax.java": ", int b", "tax.c": ", int b"}
USERS = {
    "use.py": "from tax import rate\nrate(1)\n",
    "use.ts": 'import { rate } from "./tax";\nrate(1);\n',
    "use.go": "package m\nfunc use() { rate(1) }\n",
    "Use.java": "class Use {\nvoid use() { Tax.rate(1); } }\n",
    "use.c": "int rate();\nint use(void) { return rate(1); }\n",
}
BEFORE = {path: text.format("") for path, text in DEFINITIONS.items()}
AFTER = {path: text.format(ADDED[path]) for path, text in DEFINITIONS.items()}


def broken(repo):
    return {(row["path"], row["line"]) for row in verified(repo)["results"]}


@pytest.mark.parametrize(
    "between",
    [{path: text.replace("rate", "levy") for path, text in BEFORE.items()}, dict.fromkeys(BEFORE)],
    ids=["renamed", "deleted"],
)
def test_a_graph_from_between_two_edits(box, between):
    repo = box.repo(BEFORE | USERS)
    repo.write(between)
    update(Project(str(repo.path)))
    repo.write(AFTER)
    assert broken(repo) == {(path, 2) for path in USERS}


def test_a_graph_that_still_holds_a_definition_that_was_taken_back(box):
    repo = box.repo(BEFORE | USERS)
    repo.write({"tax.py": BEFORE["tax.py"] + "def levy(): ...\n"})
    repo.write({"tax.go": BEFORE["tax.go"] + "func levy() {}\n"})
    update(Project(str(repo.path)))
    repo.write(BEFORE)
    repo.write({"use.py": USERS["use.py"] + "from tax import levy\n"})
    repo.write({"use.go": USERS["use.go"].replace("rate(1)", "levy()")})
    assert broken(repo) == {("use.py", 3), ("use.go", 2)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_files_that_are_saved_in_another_form(box, encoding):
    def save(files):
        repo.write({path: text.replace("\n", "\r\n").encode(encoding) for path, text in files.items()})

    repo = box.repo(BEFORE | USERS)
    save(BEFORE | USERS)
    assert verified(repo) == {"base": "HEAD", "results": [], "warnings": [], "unchecked": []}
    save(AFTER)
    assert broken(repo) == {(path, 2) for path in USERS}
