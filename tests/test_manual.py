"""The manual's links lead somewhere, its tables are current, and the README's demo runs."""

import re

from tests.support.host import CHECKOUT
from tests.support.shop import FILES

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_page_and_heading():
    broken = []
    for page in PAGES:
        for path, anchor in links(page):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert {CHECKOUT / path for path, _ in links(PAGES[0])} >= set(PAGES[1:])


def test_the_demo_shows_what_the_agent_receives(box):
    done = box.run("python", CHECKOUT / "scripts/demo.py", box.repo(FILES).path)
    assert done.returncode == 0, done.stderr
    shown = " ".join(done.stdout.split())
    assert "This project has a code graph" in shown
    assert "This turn's edits broke" in shown


def test_the_tables_of_commands_and_settings_are_current(box):
    done = box.run("python", CHECKOUT / "scripts/reference.py", "--check")
    assert (done.returncode, done.stderr) == (0, "")
