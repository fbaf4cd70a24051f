"""The tests to run, in the real Claude Code."""

from tests.support.host import use


def test_the_command_reaches_the_model_once(host, shop):
    cart = str(shop.path / "shop/cart.py")
    steps = [
        use("Read", file_path=cart),
        use("Edit", file_path=cart, old_string="in items)", new_string="in items if item)"),
        use("Bash", command="sed -i 's/if item)/if item) + 0/' shop/cart.py"),
    ]
    session = host.session(shop, steps)
    said = [
        str(request).count("pytest tests/test_cart.py::test_empty`") for request in session.requests[None]
    ]
    assert said == [0, 0, 1, 1]
    assert not session.failed_hooks()
