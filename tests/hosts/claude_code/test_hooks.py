"""The plugin in the real Claude Code. A hook that printed is not a hook that was delivered."""

import pytest

from tests.support.host import CHECKOUT, USUAL_TOOLS, use
from tests.support.shop import ALL_ON, FILES

TASK = "Basket.add_item should refuse an item that has no price."


def edit_cart(shop):
    path = str(shop.path / "shop/cart.py")
    return [
        use("Read", file_path=path),
        use("Edit", file_path=path, old_string="sum(", new_string="1 + sum("),
    ]


def test_the_host_accepts_the_plugin(host):
    assert "Validation passed" in host.command(host.claude, "plugin", "validate", CHECKOUT)


def test_every_hint_reaches_the_model_at_no_extra_model_call(host, shop):
    steps = [
        use("Bash", command="cd shop && grep -rn cart_total . | head -5"),
        *edit_cart(shop),
        use("Bash", command="sed -i 's/append(item)/insert(0, item)/' cart.py && false"),
    ]
    session = host.session(shop, steps, prompt=TASK, env=ALL_ON)
    received = session.received()
    assert "[ix] This project has a code graph" in received
    assert "shop/cart.py:9-11 Basket.add_item (method)" in received
    assert (
        "[ix] cart_total: function at shop/cart.py:1-2. 6 call sites (1 in tests): shop/checkout.py:6"
        in received
    )
    assert "[ix] shop/cart.py has 6 dependent files" in received
    assert "cart_total (shop/cart.py:1)\n  6 callers (1 in tests): shop/checkout.py:6" in received
    assert "Basket.add_item (shop/cart.py:9)\n  1 caller: shop/checkout.py:5" in received
    assert "[ix] This turn: pointed to shop/cart.py; located cart_total (6 call sites)" in session.shown()
    assert "This turn" not in received
    assert len(session.requests[None]) == len(steps) + 1
    assert not session.failed_hooks()


def test_grep_and_glob_tools(host, shop):
    steps = [use("Grep", pattern="cart_total"), use("Glob", pattern="**/*.py", path=str(shop.path / "shop"))]
    received = host.session(shop, steps, allowed=("Grep", "Glob"), env=ALL_ON).received()
    assert "[ix] cart_total: function at shop/cart.py:1-2" in received
    assert "[ix] 3 indexed files under shop matching **/*.py: shop/cart.py (cart_total, Basket" in received


def test_a_search_for_a_definition_gets_its_body_unless_it_was_just_read(host, shop):
    steps = [
        use("Bash", command="grep -rn 'def add_item' ."),
        use("Grep", pattern="def cart_total", output_mode="content"),
        use("Read", file_path=str(shop.path / "shop/checkout.py")),
        use("Bash", command="sleep 1"),  # the host writes its transcript a little later
        use("Bash", command="grep -rn 'def checkout' ."),
    ]
    received = host.session(shop, steps, allowed=("Bash", "Grep", "Read"), env=ALL_ON).received()
    assert "shop/checkout.py:5\n10\t        self.items.append(item)\n11\t        return self" in received
    assert '\n2\t    return sum(item["price"] for item in items)' in received
    assert "[ix] checkout" not in received


@pytest.mark.parametrize("style", ["legacy", "structured"])
def test_a_denied_search_is_answered_by_its_reason(host, shop, style):
    env = {"IX_BLOCK_ON_HIGH_CONFIDENCE": "1", "IX_HOOK_OUTPUT_STYLE": style}
    steps = [use("Grep", pattern="cart_total"), use("Grep", pattern="cart_total")]
    denied, repeated = host.session(shop, steps, allowed=("Grep",), env=env).tool_results()
    assert denied["is_error"]
    assert "tests/test_cart.py:5" in str(denied["content"])
    assert "README.md" in str(repeated["content"])


def test_no_hook_skips_a_permission_prompt(host, shop):
    """With nobody to ask, the host refuses whatever would prompt, and the hints must not change that."""
    steps = [use("Bash", command="grep -rn cart_total . && touch made"), *edit_cart(shop)]
    log = shop.box.root / "debug.log"
    session = host.session(shop, steps, allowed=(), env={**ALL_ON, "IX_DEBUG_LOG": str(log)})
    assert "[ix-bash] INJECT" in log.read_text()
    assert "[ix-pre-edit] INJECT" in log.read_text()
    assert [bool(result.get("is_error")) for result in session.tool_results()] == [True, False, True]
    assert shop.git("status", "--porcelain") == ""


def test_the_ask_gate_stops_an_edit_that_was_allowed(host, shop):
    session = host.session(shop, edit_cart(shop), env={"IX_PRE_EDIT_GATE": "ask"})
    assert session.tool_results()[-1]["is_error"]
    assert shop.git("status", "--porcelain") == ""


def test_by_default_only_the_commands_are_taught_and_the_graph_builds_itself(host, box):
    repo = box.repo(FILES)
    session = host.session(repo, [use("Bash", command="grep -rn cart_total .")])
    assert session.received().count("[ix]") == 1
    assert "[ix]" not in session.shown()
    box.wait_for_maps()
    assert repo.json("status")["graphCompleted"]


def test_a_subagent_is_taught_and_answered_on_its_own(host, shop):
    grep = "rg cart_total shop || true"
    agent = use("Agent", description="Look", prompt="Look at the cart.", run_in_background=False)
    session = host.session(
        shop,
        [use("Bash", command=grep), agent],
        allowed=(*USUAL_TOOLS, "Agent"),
        env=ALL_ON,
        subagents={"Look at the cart.": [use("Bash", command=grep)]},
    )
    for received in (session.received(), session.received("Look at the cart.")):
        assert received.count("[ix] This project has a code graph") == 1
        assert received.count("[ix] cart_total: function") == 1


def test_a_compaction_lets_a_name_be_answered_again(host, shop):
    def grep(**options):
        return host.session(shop, [use("Bash", command="grep -rn cart_total .")], env=ALL_ON, **options)

    resume = ("--resume", grep().id)
    assert grep(args=resume).received().count("[ix] cart_total") == 1
    host.session(shop, prompt="/compact", args=resume, env=ALL_ON)
    session = grep(args=resume)
    assert "located cart_total" in session.shown()
    assert "[ix] cart_total" in session.received()
