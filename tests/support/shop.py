"""The small project that most tests run in."""

FILES = {
    "shop/__init__.py": "",
    "shop/cart.py": """
        def cart_total(items):
            return sum(item["price"] for item in items)


        class Basket:
            def __init__(self):
                self.items = []

            def add_item(self, item):
                self.items.append(item)
                return self


        def unused_helper():
            return 1
        """,
    "shop/checkout.py": """
        from shop.cart import Basket, cart_total


        def checkout(basket: Basket):
            basket.add_item({"price": 0})
            return cart_total(basket.items)


        def describe():
            return "checkout"
        """,
    **{
        f"reports/report_{number}.py": """
        from shop import cart


        def describe():
            return cart.cart_total([])
        """
        for number in range(4)
    },
    "tests/test_cart.py": """
        from shop.cart import cart_total


        def test_empty():
            assert cart_total([]) == 0
        """,
    "README.md": "cart_total adds up the prices.\n",
}
ALL_ON = {"IX_GREP_INTERCEPT": "on", "IX_PRE_EDIT_GATE": "on", "IX_EDIT_DEPENDENTS": "on"}
