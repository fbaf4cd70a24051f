"""ix-pre-edit and ix-dependents."""

import pytest

from tests.support.shop import ALL_ON

ASK = {"IX_PRE_EDIT_GATE": "ask"}


def before_edit(repo, path, env=ALL_ON):
    reply = repo.hook(
        "ix-pre-edit", repo.payload("PreToolUse.Edit", {"file_path": str(repo.path / path)}), env=env
    )
    return reply.get("hookSpecificOutput", {})


def after_edit(repo, command=None, env=ALL_ON):
    payload = (
        repo.payload("PostToolUse.Bash.sed", {"command": command})
        if command
        else repo.payload("PostToolUse.Edit")
    )
    return repo.context("ix-dependents", payload, env=env)


def replace(repo, path, old, new):
    text = (repo.path / path).read_text()
    assert old in text
    (repo.path / path).write_text(text.replace(old, new))


def test_a_file_with_many_dependents_is_reported_once(shop):
    assert before_edit(shop, "shop/cart.py")["additionalContext"] == (
        "[ix] shop/cart.py has 6 dependent files (1 in tests): medium risk. "
        "Most used: cart_total (6), Basket (1), Basket.add_item (1). Details: ix-hooks impact shop/cart.py"
    )
    assert before_edit(shop, "shop/cart.py") == {}


def test_a_file_that_was_harmless_is_reported_once_it_has_dependents(shop):
    assert before_edit(shop, "tax.py") == {}
    shop.write({"tax.py": "RATE = 1\n"} | {f"user_{number}.py": "import tax\n" for number in range(5)})
    shop.cli("map")
    assert "5 dependent files" in before_edit(shop, "tax.py")["additionalContext"]


def test_ask_mode_asks_from_five_dependents_and_marks_twenty_as_high_risk(shop):
    for _ in range(2):
        reply = before_edit(shop, "shop/cart.py", ASK)
        assert reply["permissionDecision"] == "ask"
        assert "high risk" not in reply["permissionDecisionReason"]
    shop.write({f"more/user_{number}.py": "import shop.cart\n" for number in range(14)})
    shop.cli("map")
    assert (
        "20 dependent files (1 in tests): high risk"
        in before_edit(shop, "shop/cart.py", ASK)["permissionDecisionReason"]
    )


@pytest.mark.parametrize(
    "path", ["shop/models.py", "shop/checkout.py", "new/folder/file.py", "README.md", "../x.py"]
)
def test_a_new_low_risk_or_unassessable_file_passes_silently(shop, path):
    shop.write({"shop/models.py": "class Client: ...\n"})
    shop.cli("map")
    assert before_edit(shop, path, ASK) == {}


def test_the_users_of_a_changed_symbol_are_reported_once(shop):
    replace(shop, "shop/cart.py", "return sum(", "return 1 + sum(")
    assert after_edit(shop) == (
        "[ix] Users of what has changed:\n"
        "cart_total (shop/cart.py:1)\n"
        "  6 callers (1 in tests): shop/checkout.py:6 `return cart_total(basket.items)`; "
        "reports/report_0.py:5 `return cart.cart_total([])`\n"
        "  nearest test: tests/test_cart.py:4 test_empty\n"
        "`ix-hooks tests` prints a command that runs the tests for these changes."
    )
    replace(shop, "shop/cart.py", "1 + ", "2 + ")
    assert after_edit(shop) == ""


@pytest.mark.parametrize("mapped_first", [False, True])
def test_the_users_of_a_renamed_symbol(shop, mapped_first):
    replace(shop, "shop/cart.py", "def cart_total", "def basket_total")
    if mapped_first:
        shop.cli("map")
    assert "cart_total (gone from shop/cart.py)\n  6 callers (1 in tests): shop/checkout.py:6" in after_edit(
        shop
    )


def test_what_another_hook_says_is_not_repeated(shop):
    assert shop.context(
        "ix-intercept", shop.payload("PreToolUse.Grep", {"pattern": "cart_total"}), env=ALL_ON
    )
    shop.hook("ix-verify", shop.payload("UserPromptSubmit"))
    replace(shop, "shop/cart.py", "return sum(", "return 1 + sum(")
    assert after_edit(shop).endswith("6 callers (1 in tests): shop/checkout.py:6; reports/report_0.py:5")
    replace(shop, "shop/cart.py", "def cart_total", "def basket_total")
    assert after_edit(shop) == ""
    assert "shop/checkout.py:6" in shop.context("ix-verify", shop.payload("PostToolUse.Edit"))


def test_a_deleted_line_changes_the_definition_that_held_it(shop):
    replace(shop, "shop/cart.py", "        return self\n", "")
    assert "Basket.add_item (shop/cart.py:9)\n  1 caller" in after_edit(shop)


def test_a_changed_override_reaches_the_callers_of_its_base(shop):
    gift = "from shop.cart import Basket\nclass Gift(Basket):\n    def add_item(self, item): return {}\n"
    shop.write({"shop/gift.py": gift.format(1)})
    shop.commit()
    shop.write({"shop/gift.py": gift.format(2)})
    assert "(through Basket.add_item)" in after_edit(shop)


def test_changes_that_nobody_depends_on_are_silent(shop):
    replace(shop, "shop/cart.py", "return 1", "return fresh()\n\n\ndef fresh():\n    return 2")
    replace(shop, "shop/cart.py", "def cart_total(items):\n", "def cart_total(items):\n    # A comment.\n\n")
    replace(shop, "tests/test_cart.py", "== 0", "== 1")
    shop.write({"untracked.py": "def cart_total(): ...\n"})
    assert after_edit(shop) == ""


def test_a_reading_command_is_checked_only_right_after_a_report(shop):
    names = [f"part_{number}" for number in range(7)]
    source = "".join(f"def {name}():\n    return 0\n" for name in names)
    shop.write(
        {"parts.py": source, "whole.py": "import parts\n" + "".join(f"parts.{name}()\n" for name in names)}
    )
    shop.commit()
    shop.write({"parts.py": source.replace("0\n", "1\n")})
    assert after_edit(shop, "ls") == ""
    assert after_edit(shop, "ls", {**ALL_ON, "IX_BASH_EDIT_CLASSIFIER": "off"}).count("1 caller") == 3
    assert [after_edit(shop, "ls").count("1 caller") for _ in range(3)] == [3, 1, 0]
    replace(shop, "shop/cart.py", "return sum(", "return 1 + sum(")
    assert after_edit(shop, "ls") == ""
    assert "cart_total" in after_edit(shop, "sed -i s/a/b/ shop/cart.py")


def test_git_s_index_is_neither_locked_nor_rewritten(shop):
    index = shop.path / ".git/index"
    before = index.stat().st_mtime_ns
    (shop.path / ".git/index.lock").touch()
    (shop.path / "shop/checkout.py").touch()
    replace(shop, "shop/cart.py", "return sum(", "return 1 + sum(")
    assert after_edit(shop)
    assert index.stat().st_mtime_ns == before


def test_a_removed_decorator_changes_the_definition_below_it(shop):
    replace(shop, "shop/cart.py", "    def add_item", "    @logged\n    def add_item")
    shop.commit()
    replace(shop, "shop/cart.py", "    @logged\n", "")
    assert after_edit(shop).split("\n")[1] == "Basket.add_item (shop/cart.py:9)"


TYPESCRIPT = {
    "a.ts": "export function helper() {}\n",
    "user.ts": "import { helper } from './a';\nhelper();\n",
}
OVERLOADS = (
    "class V {{\n  static void check(boolean a{}) {{}}\n  static void check(boolean a, String b) {{}}\n}}\n"
)
LAZY = "def __getattr__(name): ...\n"


@pytest.mark.parametrize(
    ("files", "edit", "title"),
    [
        (TYPESCRIPT, {"a.ts": None}, "helper (gone from a.ts)"),
        (
            TYPESCRIPT,
            {"a.ts": "function helper() {}\nexport {};\n"},
            "helper (in a.ts, but these no longer reach it)",
        ),
        (
            {"tax.py": "def rate(): ...\n", "user.py": "import tax\ntax.rate()\n"},
            {"tax.py": None},
            "rate (gone from tax.py)",
        ),
        (
            {"a.go": "package p\nfunc Rate() {}\n", "user.go": "package p\nfunc use() { Rate() }\n"},
            {"a.go": None},
            "Rate (gone from a.go)",
        ),
        (
            {"V.java": OVERLOADS.format(""), "user.java": "class U {\n  void use() { V.check(true); }\n}\n"},
            {"V.java": OVERLOADS.format(", int b")},
            "V.check (in V.java, but these no longer reach it)",
        ),
        (
            {
                "p/__init__.py": f"from .tax import rate\n{LAZY}",
                "p/tax.py": "def rate(): ...\n",
                "user.py": "import p\np.rate()\n",
            },
            {"p/__init__.py": LAZY},
            "rate (in p/tax.py, but these no longer reach it)",
        ),
    ],
)
def test_users_that_an_edit_cut_off_are_reported(box, files, edit, title):
    repo = box.repo(files)
    repo.cli("map")
    repo.write(edit)
    assert f"{title}\n  1 caller: user." in after_edit(repo)


@pytest.mark.parametrize(
    ("home", "definition", "user", "use"),
    [
        ("tax.rb", "def rate\n  1\nend\n", "pay.rb", "require_relative 'tax'\nputs rate\n"),
        ("Tax.hs", "module Tax where\nrate = 1\n", "Main.hs", "import Tax\nmain = print rate\n"),
        ("Tax.kt", "package shop\nfun rate() = 1\n", "Pay.kt", "package shop\nfun pay() = rate()\n"),
    ],
)
def test_the_users_of_a_renamed_definition_where_nothing_verifies(repo, home, definition, user, use):
    repo.write({home: definition, user: use})
    repo.commit()
    repo.cli("map")
    repo.hook("ix-verify", repo.payload("UserPromptSubmit"))
    replace(repo, home, "rate", "share")
    assert f"rate (gone from {home})\n  1 caller: {user}:2 " in after_edit(repo)


def test_callers_are_counted_in_one_way(box):
    tests = "from tax import rate\ndef test_one(): rate()\ndef test_two(): rate()\n"
    user = "from tax import rate\nrate()\n"
    repo = box.repo({"tax.py": "def rate():\n    return 1\n", "pay.py": user, "tests/test_tax.py": tests})
    assert "3 sites (2 in tests)" in repo.cli("callers", "rate").stdout
    search = repo.payload("PreToolUse.Grep", {"pattern": "rate"})
    assert "3 call sites (2 in tests)" in repo.context("ix-intercept", search, env=ALL_ON)
    replace(repo, "tax.py", "1", "2")
    assert "3 callers (2 in tests): pay.py:2" in after_edit(repo)
