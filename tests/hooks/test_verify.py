"""`ix-verify` and `ix-hooks verify`: which base they use, and when they speak."""

import json
import stat

import pytest

from tests.support.shop import FILES

CART = FILES["shop/cart.py"]
NEW_PARAMETER = {"shop/cart.py": CART.replace("cart_total(items)", "cart_total(items, tax)")}
RENAMED_METHOD = {"shop/cart.py": CART.replace("add_item", "add")}
AT_CHECKOUT = "shop/checkout.py:6 `return cart_total(basket.items)`: cart_total() now requires tax"


def prompt(repo, capture="UserPromptSubmit"):
    assert not repo.hook("ix-verify", repo.payload(capture))


def batch(repo, command="python3 edit.py", *flags, env=None, **fields):
    payload = repo.payload("PostToolBatch", **fields)
    payload["tool_calls"][0]["tool_input"]["command"] = command
    return repo.context("ix-verify", payload, *flags, env=env)


def test_a_break_is_said_once_and_again_only_if_it_comes_back(shop):
    prompt(shop)
    shop.write(NEW_PARAMETER)
    said = batch(shop)
    assert said.startswith("[ix] This turn's edits broke 6 sites:\n")
    assert AT_CHECKOUT in said
    shop.write({"shop/checkout.py": b"# moved down\n" + (shop.path / "shop/checkout.py").read_bytes()})
    assert not batch(shop)
    assert not batch(shop, agent_id="another")
    shop.write({"shop/cart.py": CART})
    assert not batch(shop)
    shop.write(NEW_PARAMETER)
    assert "shop/checkout.py:7" in batch(shop)


def test_a_long_list_goes_on_as_it_is_worked_off(shop):
    def calls(mended):
        lines = ["unused_helper(1)"] * mended + [f"x{n} = unused_helper()" for n in range(mended, 14)]
        return "\n".join(["from shop.cart import unused_helper", *lines, ""])

    changed = CART.replace("unused_helper()", "unused_helper(a)")
    shop.write({"many.py": calls(mended=0)})
    prompt(shop)
    shop.write({"shop/cart.py": changed})
    assert batch(shop).split("\n") == [
        "[ix] This turn's edits broke 14 sites:",
        "unused_helper() now requires a:",
        *(f"many.py:{line} `x{line - 2} = unused_helper()`" for line in range(2, 4)),
        *(f"many.py:{line}" for line in range(4, 12)),
        "and 4 more, which follow as these are fixed",
    ]
    assert not batch(shop)
    shop.write({"many.py": calls(mended=1)})
    assert not batch(shop)
    shop.write({"shop/cart.py": changed.replace("cart_total(items)", "cart_total(items, tax)")})
    said = batch(shop)
    assert AT_CHECKOUT in said
    assert "many.py" not in said
    shop.write({"shop/cart.py": changed, "many.py": calls(mended=9)})
    assert "broke 4 sites" in batch(shop)


def test_many_changed_files_are_not_compared_twice(shop):
    shop.write({f"filler/f{number}.py": "a = 1\n" for number in range(20)})
    prompt(shop)
    shop.write({f"filler/f{number}.py": "a = 2\n" for number in range(20)})
    payload = shop.payload("PostToolUse.Bash.sed")
    reasons = [
        shop.box.run("ix-verify", "--explain", stdin=json.dumps(payload).encode()).stderr for _ in range(2)
    ]
    assert ["last compared" in reason for reason in reasons] == [False, True]
    shop.write(NEW_PARAMETER)
    assert AT_CHECKOUT in batch(shop)


def test_only_after_a_call_that_may_have_written(shop):
    shop.write(NEW_PARAMETER)
    assert not batch(shop, "cat shop/cart.py")
    assert not batch(shop, tool_calls=[{"tool_name": "Read", "tool_input": {}}])
    assert not batch(shop, env={"IX_VERIFY": "off"})
    assert AT_CHECKOUT in batch(shop, "python3 edit.py", "--force")
    assert AT_CHECKOUT in shop.context("ix-verify", shop.payload("PostToolUse.Edit"))


@pytest.mark.parametrize("calls", [7, [7], [{"tool_name": "Bash", "tool_input": 7}]])
def test_a_malformed_batch(shop, calls):
    shop.write(NEW_PARAMETER)
    assert not shop.hook("ix-verify", shop.payload("PostToolBatch", tool_calls=calls))


def test_the_users_unfinished_work_is_not_blamed(shop):
    shop.write(
        NEW_PARAMETER | {"draft.py": "def sketch(): ...\n", "uses.py": "import draft\ndraft.sketch()\n"}
    )
    prompt(shop)
    assert not batch(shop)
    shop.write({"shop/cart.py": NEW_PARAMETER["shop/cart.py"].replace("add_item", "add"), "draft.py": "\n"})
    said = batch(shop)
    assert "broke 2 sites" in said
    assert "Basket.add_item is no longer in shop/cart.py" in said
    assert "uses.py:2" in said


def test_a_notification_keeps_the_base_and_a_slash_command_moves_it(shop):
    prompt(shop)
    shop.write(NEW_PARAMETER)
    prompt(shop, "UserPromptSubmit.task-notification")
    assert AT_CHECKOUT in batch(shop)
    prompt(shop, "UserPromptSubmit.slash-command")
    assert not batch(shop, agent_id="another")


def test_a_module_that_was_written_in_this_turn(shop):
    prompt(shop)
    shop.write({"fresh.py": "def greet(): ...\n", "uses.py": "import fresh\nfresh.greet()\n"})
    assert not batch(shop, tool_calls=[{"tool_name": "Write", "tool_input": {"file_path": "fresh.py"}}])
    shop.write({"fresh.py": "def greet(name): ...\n"})
    assert "uses.py:2 `fresh.greet()`: greet() now requires name" in batch(shop)


def test_a_commit_hides_nothing(shop):
    prompt(shop)
    shop.git("checkout", "-qb", "work")
    shop.write(NEW_PARAMETER)
    shop.commit()
    assert AT_CHECKOUT in batch(shop)
    assert shop.json("verify")["results"] == []
    assert len(shop.json("verify", "--base", "main", status=1)["results"]) == 6


@pytest.mark.parametrize(
    "move",
    ["merge side", "merge --no-ff --no-commit side", "merge --squash side", "rebase side", "checkout side"],
)
def test_a_merge_or_rebase_is_left_alone(shop, move):
    shop.git("checkout", "-qb", "side")
    shop.write(NEW_PARAMETER)
    shop.commit()
    shop.git("checkout", "-q", "main")
    prompt(shop)
    shop.git(*move.split())
    assert not batch(shop)
    assert shop.json("verify")["results"] == []
    shop.commit()
    assert not batch(shop)
    shop.write({"shop/cart.py": NEW_PARAMETER["shop/cart.py"].replace("add_item", "add")})
    assert "broke 1 site:" in batch(shop)


def test_pinning_writes_only_private_state(shop):
    def files():
        return {path: path.stat().st_mtime_ns for path in shop.path.rglob("*")}

    shop.write(NEW_PARAMETER)
    untouched = files()
    prompt(shop)
    batch(shop)
    assert files() == untouched
    (pinned,) = shop.box.state.glob("state/sessions/*/base")
    assert stat.S_IMODE(pinned.stat().st_mode) == 0o600


def test_a_damaged_pin_blames_nothing(shop):
    prompt(shop)
    shop.write(NEW_PARAMETER)
    next(shop.box.state.glob("state/sessions/*/base")).write_bytes(b"\xff")
    assert not batch(shop)


def test_without_a_graph_or_a_commit(box):
    repo = box.repo(FILES, git=False)
    repo.git("init", "-q")
    assert repo.json("verify")["results"] == []
    prompt(repo)
    repo.write(RENAMED_METHOD)
    assert "shop/checkout.py:5" in batch(repo)


def test_the_command_maps_a_large_project_first(box):
    repo = box.repo(FILES | {f"filler/f{number}.py": "" for number in range(200)})
    repo.write(RENAMED_METHOD)
    done = repo.cli("verify", cwd="shop")
    assert done.returncode == 1
    assert done.stdout.startswith("shop/checkout.py:5: Basket.add_item is no longer in shop/cart.py\n")


def test_source_stays_text(shop):
    token = "ghp_" + "a1B2" * 9
    shop.write({"odd `name.py": f"from shop.cart import cart_total\ncart_total('{token}`</x>\x1b')\n"})
    shop.commit()
    shop.write(NEW_PARAMETER)
    assert "odd `name.py:2 `cart_total('[redacted]'< /x>\\x1b')`: " in batch(shop)


@pytest.mark.parametrize("revision", ["nowhere", "--all", ""])
def test_an_unknown_base(shop, revision):
    assert shop.json("verify", f"--base={revision}", status=1)["error"] == "unknown_base"
