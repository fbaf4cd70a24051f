"""What the model receives in each host, from its captures as they pass through what `setup` registered."""

import pytest

from tests.support.hosts import MODULES, NAMES

pytestmark = pytest.mark.parametrize("name", NAMES)
ERROR = "error: SHOP_REGION is not set\n"
OPENING = "This project has a code graph"


@pytest.fixture
def new_session(shop, name):
    assert shop.cli("setup", name).returncode == 0
    return lambda **env: MODULES[name].Replay(shop, env)


def test_a_session_gets_the_opening_line_a_memory_a_hint_and_a_broken_caller_once_each(shop, new_session):
    shop.cli("remember", "Staging is deployed with make ship-staging, never by hand.")
    session = new_session(IX_GREP_INTERCEPT="on")
    told = session.begin("How is staging deployed?")
    assert (told.count(OPENING), told.count("make ship-staging")) == (1, 1)
    assert session.shell("ls", "shop\n") == ""
    assert session.shell("grep -rn add_item .", "shop/cart.py:9:").count("Basket.add_item: method at") == 1
    assert session.shell("grep -rn add_item .", "shop/cart.py:9:") == ""
    told = session.edit(
        "shop/cart.py", "    def add_item(self, item):", "    def add_item(self, item, count):"
    )
    assert told.count("shop/checkout.py:5") == 1
    assert session.shell("ls", "shop\n") == ""
    assert session.stop("It is deployed with make.") == ""
    assert OPENING not in session.prompt("Thanks, now tidy the report files.")


def test_the_next_session_gets_the_lesson_the_exchange_and_the_hand_off(shop, new_session):
    first = new_session()
    first.begin("Get the nightly invoice export to build for the Lisbon warehouse.")
    assert first.shell("./build", ERROR, status=1) == ""
    first.shell("SHOP_REGION=eu ./build", "built\n")
    first.edit("shop/cart.py", "    return 1", "    return 2")
    first.stop("The nightly invoice export builds now. The Lisbon warehouse needs the eu region.")
    shop.box.wait_for_maps()

    second = new_session()
    assert "needs the eu region" in second.begin("Which region does the Lisbon invoice export need?")
    assert second.shell("cat notes.txt", ERROR) == ""
    assert "`SHOP_REGION=eu ./build` worked where `./build` failed" in second.shell(
        "./build", ERROR, status=1
    )

    told = new_session().begin("Continue where we left off.")
    assert "nightly invoice export" in told
    assert "shop/cart.py" in told


def test_private_text_and_what_the_hooks_said_are_not_learnt(shop, new_session):
    session = new_session()
    assert OPENING in session.begin(
        "Rotate the billing queue's login, which is <private>tango-lima</private>."
    )
    session.stop("I rotated the billing queue's login, so tango-lima no longer works.")
    shop.box.wait_for_maps()
    stored = shop.cli("memory", "recall", "billing queue login", "--format", "json").stdout
    assert "Rotate the billing queue" in stored
    assert "tango-lima" not in stored
    assert OPENING not in stored


def test_a_turn_that_was_taken_with_learning_off_is_never_learnt(shop, new_session):
    session = new_session(IX_KEEP_EXCHANGES="off")
    session.begin("Rename the quarterly walrus ledger in the billing notes.")
    session.stop("The quarterly walrus ledger is renamed in the billing notes.")
    del session.env["IX_KEEP_EXCHANGES"]
    session.prompt("Now explain why the penguin invoices are rounded down.")
    session.stop("The penguin invoices are rounded down because the bank wants whole cents.")
    shop.box.wait_for_maps()
    assert shop.cli("learn").returncode == 0
    stored = shop.cli("memory", "recall", "walrus ledger penguin invoices", "--format", "json").stdout
    assert "whole cents" in stored
    assert "renamed" not in stored
