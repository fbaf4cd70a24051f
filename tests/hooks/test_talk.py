"""Prompts about the conversation get no starting files, and leave the session's try to its first task."""

import pytest

from ix_hooks.features.talk.reading import is_talk


@pytest.mark.parametrize(
    "prompt",
    [
        "what did you just change in cart_total, and where?",
        "Did the basket's tests pass when you ran them?",
        "List the functions you added to the basket module",
        "summarise what we decided about the checkout",
        "continue where we left off with the basket's totals",
        "Thanks, the checkout works well with an empty basket now",
        "Please push the checkout branch to origin",
        "Write a commit message for the basket's new totals",
        "Which model are you, and can you read shop/cart.py?",
        "The tests are failing. What did you change in the basket?",
        "Remind me why the checkout does not round its totals",
        "What did you change, so that the checkout no longer crashes?",
        "Warum hast du cart_total so geändert?",
        "你刚才在 cart_total 里改了什么？",  # noqa: RUF001
    ],
)
def test_talk(prompt):
    assert is_talk(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "can you fix the total of an empty basket?",
        "where do we validate the coupon's code?",
        "If you opened the basket twice, its total doubles",
        "Thanks! Now make the checkout refuse an empty basket",
        "Thanks, that works, but the total is still wrong",
        "Add the coupon field that we discussed to the checkout",
        "Push notifications for an order are sent twice",
        "Continue reading the price list after a bad row",
        'The dialog "Are you sure?" appears twice at the checkout',
        "The checkout crashes on an empty basket. Remind me why we divide there?",
        "A coupon in capitals is ignored at the checkout, remind me why we compare it so",
        "Did you see this? " + "The total of a basket with a coupon is too low. " * 4,
    ],
)
def test_tasks(prompt):
    assert not is_talk(prompt)


def test_only_a_task_uses_up_the_try(shop):
    def brief(prompt):
        return shop.context("ix-briefing", shop.payload("UserPromptSubmit", prompt=prompt))

    assert not brief("why did you pick that approach for cart_total?")
    assert not brief("Compose a short poem about autumn leaves on a river")
    assert "shop/cart.py" in brief("cart_total is wrong when the basket is empty")
    assert not brief("cart_total is also wrong when the basket is full")
