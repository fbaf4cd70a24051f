"""What the model receives in the real hosts. `scripts/test --hosts` installs them and runs this."""

import pytest

from tests.support.hosts import RUNNABLE
from tests.support.real_host import Step

BUILD = '#!/bin/sh\n[ -n "$SHOP_REGION" ] || { echo "error: SHOP_REGION is not set" >&2; exit 1; }\n'
LESSON = "`SHOP_REGION=eu ./build` worked where `./build` failed."


@pytest.mark.parametrize("name", RUNNABLE)
def test_the_model_receives_a_memory_a_hint_a_broken_caller_and_a_lesson(real, shop, name):
    shop.write({"build": BUILD})
    (shop.path / "build").chmod(0o755)
    shop.commit()
    shop.cli("remember", "Staging is deployed with make ship-staging, never by hand.")
    host = real(name)
    steps = [
        host.shell("grep -rn add_item ."),
        host.shell("./build"),
        host.shell("SHOP_REGION=eu ./build"),
        host.edit(shop.path / "shop/cart.py", "def cart_total(items):", "def cart_total(items, tax):"),
    ]
    first = host.session(shop, "How is staging deployed?", steps, env={"IX_GREP_INTERCEPT": "on"}).received()
    for news in ("has a code graph", "make ship-staging", "Basket.add_item: method at", "report_0.py:5"):
        assert first.count(news) == 1, news
    assert LESSON not in first
    assert host.session(shop, "Go.", [host.shell("./build")]).received().count(LESSON) == 1


def test_what_was_said_in_one_host_is_recalled_in_the_next(real, shop):
    topics = ["walrus ledger", "penguin invoices", "otter receipts", "heron refunds"]
    question, answer = "Go.", ""
    for number, name in enumerate([*RUNNABLE, RUNNABLE[0]]):
        host = real(name)
        if answer:
            assert answer in host.session(shop, question).received(), name
        if number < len(RUNNABLE):
            question = f"Which bucket do the {topics[number]} get archived in?"
            answer = f"We archive the {topics[number]} in the bucket cold-{name}."
            host.session(shop, f"Decide where to archive the {topics[number]}.", [Step(text=answer)])
