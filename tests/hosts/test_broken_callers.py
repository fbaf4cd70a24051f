"""`ix-verify` in the real Claude Code."""

from tests.support.host import use
from tests.support.shop import FILES


def test_a_break_reaches_the_model_once_and_the_users_own_does_not(host, shop):
    shop.write({"shop/cart.py": FILES["shop/cart.py"].replace("add_item", "add")})
    steps = [
        use("Bash", command="sed -i 's/cart_total(items)/cart_total(items, tax)/' shop/cart.py && false"),
        use("Bash", command="touch notes.txt"),
    ]
    session = host.session(shop, steps, prompt="Add a tax parameter.")
    last = str(session.requests[None][-1])
    assert last.count("edits broke 6 sites") == 1
    assert "shop/checkout.py:6 `return cart_total(basket.items)`: cart_total() now requires tax" in last
    assert "add_item is no longer" not in last
    assert len(session.requests[None]) == len(steps) + 1
    assert not session.failed_hooks()
