"""One project with a history, a branch and a session, and its private page."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, find_chromium
from tests.support.sandbox import Sandbox
from tests.support.shop import FILES

expect.set_options(timeout=30_000)
MARKUP = "</script><img src=x onerror=alert(1)><b>%{x}&amp;"
PROJECT = FILES | {
    "shop/web.py": """
        from flask import Flask

        from shop.checkout import checkout

        app = Flask(__name__)


        @app.route("/baskets/<int:number>")
        def show_basket(number):
            return checkout(number)


        def refill(anything):
            return anything.add_item(1), getattr(anything, "unused_helper")  # </script><!--
        """,
    "billing/tax.py": "from billing.invoice import total\n\n\ndef rate():\n    return total\n",
    "billing/invoice.py": "from billing import tax\n\n\ndef total():\n    return tax.rate()\n",
    "billing/<b>%{x}&amp;.py": "from billing.tax import rate\n\n\ndef odd():\n    return rate()\n",
}


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, which a later module's tests must not meet."""
    program = find_chromium() or pytest.skip("Chromium is not on PATH; .ci/run installs it")
    with chromium(program) as launched:
        yield launched


@pytest.fixture(scope="package")
def project(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("report").resolve())
    repo = box.repo(PROJECT)
    for number in range(3):
        repo.write({"billing/tax.py": f"{PROJECT['billing/tax.py']}# {number}\n"})
        repo.commit()
    repo.git("switch", "-q", "-c", "feature")
    repo.cli("map")
    repo.cli("remember", f"Deploy staging with {MARKUP}")
    repo.cli("lessons", "add", "SHOP_REGION is not set", "Export it first")
    prompt = repo.payload("UserPromptSubmit", prompt="How do we deploy staging?")
    repo.hook("ix-recall", prompt)
    repo.hook("ix-verify", prompt)
    cart = (
        (repo.path / "shop/cart.py")
        .read_text()
        .replace("def cart_total(items)", "def cart_total(items, tax)")
    )
    repo.write({"shop/cart.py": f"{cart}\n\ndef refund(amount):\n    return -amount\n"})
    edit = repo.payload("PostToolUse.Edit", {"file_path": str(repo.path / "shop/cart.py")})
    edit["tool_input"] |= {"old_string": "cart_total(items)", "new_string": "cart_total(items, tax)"}
    assert "broke 6 sites" in repo.context("ix-verify", edit)
    repo.write({"reports/report_0.py": FILES["reports/report_0.py"].replace("[]", "[], 0")})
    yield repo
    box.wait_for_maps()


@pytest.fixture(scope="package")
def report(project):
    file = project.box.root / "report.html"
    project.json("report", "--base", "main", "--activity", "--output", file)
    return file
