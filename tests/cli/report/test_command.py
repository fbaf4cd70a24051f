"""Where `ix-hooks report` writes, and what its file holds."""

import stat
from pathlib import Path

from ix_hooks.api.report import contents
from ix_hooks.api.workspace import Workspace


def test_a_second_process_changes_nothing(shop, monkeypatch):
    def gathered():
        return contents.contents(Workspace(str(shop.path)), None, with_activity=False) | {"written": ""}

    alone = gathered()
    monkeypatch.setattr(contents, "_WORTH_A_PROCESS", 0)
    assert gathered() == alone
    assert "def cart_total(items):" in str(alone["details"])


def test_without_activity_the_file_can_be_shared_and_is_outside_the_project(project, report):
    before = project.git("status", "--porcelain", "--ignored")
    answer = project.json("report", "--base")
    page = Path(answer["path"]).read_text()
    assert project.git("status", "--porcelain", "--ignored") == before
    assert "cart_total" in page
    for private in ("Deploy staging", "SHOP_REGION", str(project.box.root)):
        assert private in report.read_text()
        assert private not in page


def test_with_activity_only_its_owner_can_read_it_and_it_is_opened(project):
    file, opened = project.box.root / "was shared.html", project.box.root / "opened"
    file.write_text("")
    file.chmod(0o644)
    browser = project.box.root / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    done = project.cli("report", "--activity", "--open", "--output", file, env={"BROWSER": str(browser)})
    assert "It is private" in done.stdout
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert opened.read_text() == f"{file.as_uri()}\n"


def test_an_unknown_base_writes_nothing(project):
    file = project.box.root / "none.html"
    assert project.json("report", "--base", "nowhere", "--output", file, status=1)["error"] == "unknown_base"
    assert not file.exists()


def test_a_credential_in_source_or_configuration_stays_out(box):
    token = "ghp_" + "a1B2c3D4e5" * 4
    files = {"a.py": f'def open_vault(token="{token}"): ...\n', "app.yml": "run: [a.open_vault, hunter2]\n"}
    page = Path(box.repo(files).json("report")["path"]).read_text()
    assert "def open_vault(token=" in page
    assert '["app.yml",1,' in page
    assert token[:20] not in page
    assert "hunter2" not in page


def test_a_credential_stays_out_of_routes_test_names_and_the_branch(box):
    token = "ghp_" + "a1B2c3D4e5" * 4
    web = f'from flask import Flask\napp = Flask(__name__)\n@app.route("/hook/{token}")\ndef receive(): ...\n'
    test = f"import {{ pay }} from './pay.js';\ntest('takes {token}', () => {{ pay(); }});\n"
    files = {"web.py": web, "pay.js": "export function pay() {}\n", "pay.test.js": test}
    repo = box.repo(files | {"app.yml": "run: [web.receive, hunter2]\n"})
    repo.write({"web.py": web.replace("()", "(a=1)"), "pay.js": "export function pay(a) {}\n"})
    page = Path(repo.json("report", "--base", "HEAD")["path"]).read_text()
    assert "/hook/[redacted]" in page
    assert "takes [redacted]" in page
    assert token[:20] not in page
    assert "hunter2" not in page
