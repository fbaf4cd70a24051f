"""`explore`: what each kind of query shows, and that the budget holds."""

import json
import re

import pytest

from ix_hooks.api.queries.explore import explore
from ix_hooks.api.workspace import Workspace
from ix_hooks.core import context

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
KEY = ["-----BEGIN " + "PRIVATE KEY-----", *["MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"] * 3]
STEPS = [f"    step_{number} = ledger + {number}" for number in range(300)]
MEMBERS = "".join(f"    def task_{n}(self):\n" + "        self.count += 1\n" * 12 for n in range(20))
FILES = {
    "shop/tax.py": "def rate():\n    return 2\n",
    "shop/cart.py": """
        from shop.tax import rate


        def total(items):
            net = sum(items)
            return net * rate()
    """,
    "shop/orders.py": "from shop.cart import total\n\n\ndef checkout(items):\n    return total(items)\n",
    "shop/web.py": """
        from fastapi import FastAPI
        from shop.orders import checkout
        app = FastAPI()
        @app.post("/orders/{number}")
        def place_order(number):
            return checkout([number])
    """,
    "shop/books.py": "\n".join(
        [
            "def settle(ledger):",
            *STEPS[:200],
            "    if ledger:",
            "        refund_voucher = 1",
            *STEPS[200:],
            "",
        ]
    ),
    "shop/depot.py": f"class Depot:\n{MEMBERS}    def restock_shelf(self):\n        return 'crates'\n",
    "shop/keys.py": "\n".join(
        [
            "def sign():",
            f"    token = '{TOKEN}'",
            '    pem = """',
            *KEY,
            "-----END PRIVATE KEY-----",
            '"""',
            "    return pem",
            "",
        ]
    ),
    "web/basket.ts": "// Empties it.\nexport function clearBasket() {\n  return []\n}\n",
    "tests/test_orders.py": """
        from shop.orders import checkout
        def total(): ...
        def test_checkout():
            assert checkout([1]) == 2
    """,
    ".gitignore": "local.py\n",
    "local.py": "def hidden_setting(): return 'plum'\n",
    ".env.sh": "load_vault() { echo plum; }\n",
}


@pytest.fixture
def shop(box):
    return box.repo(FILES)


@pytest.fixture
def ask(shop):
    def answer(query, budget=2000):
        with context.Context():
            found = explore(Workspace(str(shop.path)), query, budget)
        found["text"] = "".join(f"{line}\n" for line in found.aside["lines"])
        return found

    return answer


def names(answer):
    return [result["name"] for result in answer["results"]]


def test_one_name_gets_its_source_and_its_neighbours_and_no_more(ask):
    answer = ask("checkout")
    (result,) = answer["results"]
    assert result["content"] == "4\tdef checkout(items):\n5\t    return total(items)"
    related = [[row["name"] for row in result[key]] for key in ("callers", "callees", "tests")]
    assert related == [["place_order"], ["total"], ["test_checkout"]]
    assert "Callers (1, and 1 use in tests): place_order:6 in shop/web.py" in answer["text"]
    assert not answer["truncated"]
    assert ask("clearBasket()")["results"][0]["content"].startswith("1\t// Empties it.\n2\texport")


def test_a_namesake_in_a_test_is_only_named(ask):
    answer = ask("total")
    assert [result["path"] for result in answer["results"]] == ["shop/cart.py"]
    assert "`ix-hooks explore tests/test_orders.py:2`" in answer["text"]
    assert ask("tests/test_orders.py:2")["results"][0]["path"] == "tests/test_orders.py"
    assert names(ask("tests for checkout")) == ["checkout", "test_checkout"]


@pytest.mark.parametrize("query", ["rate place_order", "How does `place_order` reach rate()?"])
def test_names_are_joined_by_their_call_path(ask, query):
    answer = ask(query)
    assert [call["to"] for call in answer["paths"][0]] == ["checkout", "total", "rate"]
    assert set(names(answer)) == {"place_order", "checkout", "total", "rate"}
    assert ">6\t    return net * rate()" in answer["text"]


def test_a_miss_is_never_passed_off_as_a_match(ask):
    assert "No call path" in ask("settle rate")["text"]
    near = ask("place_ordr")
    assert (names(near), near["match"]) == (["place_order"], "weak")
    assert "the nearest is place_order" in near["text"]
    assert ask("zeppelin mooring")["match"] == "none"
    assert "never says zeppelin, mooring" in ask("zeppelin mooring crates")["text"]
    assert "No known route serves GET /nowhere" in ask("GET /nowhere")["text"]


def test_a_name_in_passing_does_not_make_an_issue_a_good_match(ask):
    answer = ask("""The zeppelin drifts off its mooring in a crosswind
Every evening the mast swings round, the ropes go slack and the gondola scrapes along the hangar roof.
The ground crew looked at `restock_shelf`, but that seems to be innocent.""")
    assert answer["match"] == "weak"
    assert "its other words match little" in answer["text"]


def test_a_url_leads_to_its_handler(ask):
    for query in ("POST /orders/12", "what handles http://localhost/orders/12?x=1"):
        assert names(ask(query)) == ["place_order", "checkout"]


def test_what_only_tests_call_is_not_said_to_have_no_callers(ask, shop):
    shop.write({"shop/web.py": None})
    assert "\nCallers: none known but 1 use in tests\n" in ask("checkout")["text"]
    assert "\nCallers: none known\n" in ask("settle", 10**4)["text"]


def test_a_url_may_lack_its_prefix(ask, shop):
    shop.write({"shop/web.py": FILES["shop/web.py"].replace("/orders/", "/api/v2/orders/")})
    answer = ask("POST /orders/12")
    assert (names(answer)[0], answer["match"]) == ("place_order", "weak")
    assert "{number} is handled by place_order (route declared at shop/web.py:4)" in answer["text"]
    assert "is handled by" not in ask("POST /12")["text"]


def test_a_member_named_beside_its_class_gets_the_relations(ask, shop):
    shop.write({"shop/van.py": "from shop.depot import Depot\ndef load():\n    Depot().restock_shelf()\n"})
    text = ask("Depot restock_shelf", 200)["text"]
    assert text.count("Callers") == 1
    assert "return 'crates'\nCallers (1): load:3 in shop/van.py" in text


def test_a_nested_caller_stays_inside_its_function(ask, shop):
    source = (
        "from shop.tax import rate\ndef quote():\n    def gross():\n        return rate()\n    return gross\n"
    )
    shop.write({"shop/quotes.py": source})
    answer = ask("quote rate")
    assert names(answer) == ["quote", "rate"]
    assert "3\t    def gross():\n>4\t        return rate()\n5" in answer["text"]


def test_a_trace_from_another_version_marks_the_true_lines(ask):
    answer = ask("""Traceback (most recent call last):
  File "/srv/app/shop/orders.py", line 5, in checkout
    return total(items)
  File "/srv/app/shop/cart.py", line 41, in total
    net = sum(items)
TypeError: unsupported operand""")
    assert [(result["name"], result["marked"]) for result in answer["results"]] == [
        ("total", [5]),
        ("checkout", [5]),
    ]
    assert "line 41 is now line 5" in answer["text"]


def test_a_report_that_quotes_a_trace_is_also_read_for_its_words(ask):
    answer = ask("""A voucher is never refunded when the ledger is settled
It has been so since the last release, and all that we get is this:
  File "/srv/app/shop/cart.py", line 5, in total""")
    assert {"settle", "total"} <= set(names(answer))


def test_a_frame_that_quotes_nothing_is_found_by_its_call(ask, shop):
    shop.write(
        {"go.mod": "module mill", "mill.go": "package mill\nfunc Grind() {}\nfunc Turn() {\n\tGrind()\n}"}
    )
    answer = ask("panic: jam\nmill.Grind()\n\t/src/mill.go:2 +0x1c\nmill.Turn()\n\t/src/mill.go:90 +0x2f")
    assert [(each["name"], each["marked"]) for each in answer["results"]] == [("Grind", [2]), ("Turn", [4])]


def test_a_file_or_a_path_settles_which_definition_is_meant(ask, shop):
    shop.write({"shop/post.py": "def rate():\n    return 9\n"})
    assert len(ask("rate")["results"]) == 2
    assert [result["path"] for result in ask("rate in shop/post.py")["results"]] == ["shop/post.py"]
    assert names(ask("checkout rate")) == ["checkout", "total", "rate"]
    assert names(ask("shop/cart.py:4-6")) == ["total"]
    assert ask("shop/ledger/voucher.py")["match"] == "none"
    assert "`ix-hooks overview shop`" in ask("shop/")["text"]


def test_a_long_function_keeps_its_signature_and_the_relevant_lines(ask):
    answer = ask("the voucher is not refunded", 300)
    content = answer["results"][0]["content"]
    assert content.startswith("1\tdef settle(ledger):")
    assert "202\t    if ledger:\n203\t        refund_voucher = 1" in content
    assert "\n…\n" in content
    assert answer["truncated"]
    assert "`ix-hooks read shop/books.py:1-303`" in answer["text"]
    assert not ask("settle", 10**9)["truncated"]


def test_a_long_class_is_outlined_and_no_line_is_shown_twice(ask):
    for query in ("Depot crates", "Depot Depot.restock_shelf"):
        text = ask(query)["text"]
        assert text.count("return 'crates'") == text.count("def task_7(") == 1
        assert "self.count" not in text


def test_the_budget_holds_and_the_numbers_are_true(ask, shop):
    for query in ("settle", "Depot", "rate place_order", "shop/books.py", "ledger count items", "nope_nope"):
        for budget in (1, 9, 30, 70, 150, 400, 2000):
            answer = ask(query, budget)
            assert 0 < len(answer["text"]) <= 4 * budget
            for result in answer["results"]:
                source = (shop.path / result["path"]).read_text().split("\n")
                for number, line in re.findall(r"(?m)^>?(\d+)\t(.*)", result["content"]):
                    assert source[int(number) - 1] == line


def test_a_name_does_not_make_its_place_look_like_a_secret(ask, shop):
    shop.write({f"gate/lock_{number}.py": "def resetPassword(): ...\n" for number in range(5)})
    assert "resetPassword gate/lock_3.py:1; resetPassword gate/lock_4.py:1" in ask("resetPassword")["text"]


def test_secrets_stay_out(ask, shop, tmp_path):
    text = ask("sign")["text"]
    assert TOKEN not in text
    assert "MIIE" not in text
    assert "10\t    return pem" in text
    for query in (f"{'x' * 60}/{TOKEN}", f"GET /{'x' * 95}/{TOKEN}"):
        assert TOKEN[:10] not in ask(query)["text"]
    (tmp_path / "outside.py").write_text("def far_away(): return 'plum'\n")
    (shop.path / "link.py").symlink_to(tmp_path / "outside.py")
    for query in (
        "hidden_setting",
        "local.py",
        "load_vault",
        ".env.sh",
        "link.py",
        str(tmp_path / "outside.py"),
    ):
        assert "plum" not in ask(query)["text"]


def test_the_command_shows_the_current_source_with_either_backend(shop):
    assert "2\t    return 2" in shop.cli("explore", "rate", "total").stdout
    shop.write({"shop/tax.py": "import os\n\ndef rate():\n    return 3\n"})
    done = shop.box.run(
        "ix-hooks", "explore", "-", "--format", "json", cwd=shop.path, stdin=b"rate", env={"IX_BACKEND": "ix"}
    )
    assert "4\t    return 3" in json.loads(done.stdout)["results"][0]["content"]
    assert shop.cli("explore", " ").returncode == 2
