"""ix-session, ix-briefing and ix-annotate."""

import os
import subprocess

import pytest

from tests.support.shop import ALL_ON, FILES

TASK = "cart_total gives the wrong sum when the basket is empty."


def brief(repo, prompt, env=None, **fields):
    return repo.context("ix-briefing", repo.payload("UserPromptSubmit", prompt=prompt, **fields), env=env)


def summary(repo, env=None, **fields):
    reply = repo.hook("ix-annotate", repo.payload("Stop", **fields), env=env)
    assert reply.keys() <= {"systemMessage"}
    return reply.get("systemMessage", "")


def test_a_session_is_taught_the_commands_once_and_again_after_a_compaction(shop):
    told = [
        shop.context("ix-session", shop.payload(f"SessionStart.{s}"))
        for s in ("startup", "resume", "compact")
    ]
    assert "ix-hooks callers" in told[0]
    assert len(told[0]) <= 300
    assert told[1:] == ["", told[0]]
    assert shop.context("ix-session", shop.payload("SubagentStart")) == told[0]


def test_nothing_is_taught_where_there_is_no_code(box):
    repo = box.repo({"notes.md": "words"})
    repo.cli("map")
    assert repo.context("ix-session", repo.payload("SessionStart.startup")) == ""


def test_the_bash_tool_gets_ix_hooks_and_not_our_python(shop):
    script = shop.box.root / "environment.sh"
    for _ in range(2):
        shop.hook("ix-session", shop.payload("SessionStart.startup"), env={"CLAUDE_ENV_FILE": str(script)})
    assert script.read_text().count("\n") == 1
    line = f". {script} && ix-hooks --version && ! command -v python"
    assert (
        subprocess.run(["/bin/sh", "-c", line], env={"PATH": "/nowhere"}, capture_output=True).returncode == 0
    )


def test_old_sessions_are_pruned(shop):
    shop.hook("ix-session", shop.payload("SessionStart.startup", session_id="old"))
    (old,) = (shop.box.state / "state/sessions").iterdir()
    os.utime(old, (0, 0))
    shop.hook("ix-session", shop.payload("SessionStart.startup"))
    assert not old.exists()


@pytest.mark.parametrize(
    ("prompt", "starts"),
    [
        (TASK, ["shop/cart.py:1-2 cart_total (function)"]),
        (
            'It fails in File "/srv/app/shop/checkout.py", line 6, every time.',
            ["shop/checkout.py:4-6 checkout (function)"],
        ),
        (
            "Please look at report_2.py and at Basket.add_item for me.",
            ["reports/report_2.py", "shop/cart.py:9-11 Basket.add_item (method)"],
        ),
    ],
)
def test_what_a_prompt_names_comes_first(shop, prompt, starts):
    rows = [line.strip().partition(",")[0] for line in brief(shop, prompt).split("\n")[1:]]
    assert sorted(rows[: len(starts)]) == starts


@pytest.mark.parametrize(
    "prompt",
    [
        "The git checkout on this laptop takes far too much room.",
        "test_empty and `describe` are both broken since yesterday.",
        "thanks, now write a commit message for all of this",
    ],
)
def test_chat_and_loose_words_get_silence(shop, prompt):
    assert brief(shop, prompt) == ""


def test_a_test_file_is_given_when_it_is_named(shop):
    assert "\n  tests/test_cart.py" in brief(shop, "Please turn tests/test_cart.py into a table of cases.")


def test_an_edited_file_is_named_without_lines_and_a_deleted_one_not_at_all(shop):
    shop.write({"shop/cart.py": "\n# moved\n" + (shop.path / "shop/cart.py").read_text()})
    assert brief(shop, TASK).split("\n")[1] == "  shop/cart.py"
    shop.box.wait_for_maps()
    assert "shop/cart.py:2-3 cart_total" in brief(shop, TASK, session_id="second")
    shop.write({"shop/cart.py": None})
    assert brief(shop, TASK, session_id="third") == ""


def test_a_selector_is_not_called_a_variable(box):
    repo = box.repo({"site/theme.css": ".basket-badge {\n  color: red;\n}\n", "app.py": "def run(): ...\n"})
    repo.cli("map")
    hint = brief(repo, "The basket badge in site/theme.css should be green, not red.")
    assert hint.split("\n")[1] == "  site/theme.css:1-3 .basket-badge"


def test_the_hint_stays_short(box):
    folder = "/".join(["accounts_receivable"] * 7)
    body = "".join(f"def settle_overdue_invoice_{word}(): ...\n" for word in ("early", "late", "twice"))
    repo = box.repo({f"{folder}/ledger_{number}.py": body for number in range(9)})
    repo.cli("map")
    hint = brief(repo, "ledger_7.py and ledger_8.py must not settle an overdue invoice twice.")
    assert "ledger_7.py:3-3 settle_overdue_invoice_twice (function)" in hint
    assert "ledger_8.py:3-3 settle_overdue_invoice_twice (function)" in hint
    assert len(hint) <= 500


def test_only_the_first_task_sized_prompt_is_tried(shop):
    assert brief(shop, "cart_total?") == ""
    assert brief(shop, f"/ix-impact {TASK}") == ""
    assert brief(shop, f"<task-notification>\n{TASK}") == ""
    assert brief(shop, TASK, env={"IX_ISSUE_START": "off"}) == ""
    assert brief(shop, TASK + " x" * 5_500_000)
    assert brief(shop, TASK) == ""


def test_the_try_is_not_claimed_while_the_graph_is_building(box):
    repo = box.repo(FILES)
    assert brief(repo, TASK) == ""
    box.wait_for_maps()
    assert brief(repo, TASK)


def test_the_summary_tells_what_was_injected_in_this_turn(shop):
    assert summary(shop) == ""
    shop.hook(
        "ix-bash",
        shop.payload("PreToolUse.Bash.grep", {"command": "rg Basket"}, prompt_id="interrupted"),
        env=ALL_ON,
    )
    shop.hook("ix-session", shop.payload("SessionStart.startup"))
    shop.hook("ix-bash", shop.payload("PreToolUse.Bash.grep", {"command": "rg describe"}), env=ALL_ON)
    shop.hook("ix-bash", shop.payload("PreToolUse.Bash.grep"), env=ALL_ON)
    assert summary(shop, session_id="another") == ""
    assert summary(shop) == "[ix] This turn: located cart_total (6 call sites)."
    assert summary(shop) == ""


@pytest.mark.parametrize(
    ("env", "asks_model", "tells_user"),
    [
        ({}, False, True),
        ({"IX_ANNOTATE_CHANNEL": "additionalContext"}, False, True),
        ({"IX_ANNOTATE_CHANNEL": "modelSuffix"}, True, False),
        ({"IX_ANNOTATE_CHANNEL": "both"}, True, True),
        ({"IX_ANNOTATE_CHANNEL": "both", "IX_ANNOTATE_MODE": "off"}, False, False),
        ({"IX_ANNOTATE_CHANNEL": "off"}, False, False),
    ],
)
def test_the_annotation_channels(shop, env, asks_model, tells_user):
    assert ("section headed Ix" in brief(shop, TASK, env)) == asks_model
    assert ("section headed Ix" in brief(shop, "go on", env)) == asks_model
    assert bool(summary(shop, env)) == tells_user


@pytest.mark.parametrize(
    ("prompt", "start"),
    [
        (
            "Please look at @shop/checkout.py, where the items add up badly",
            "shop/checkout.py:4-6 checkout (function)",
        ),
        (
            "请修复cart_total函数" + "它在购物车为空的时候返回了错误的结果" * 2,
            "shop/cart.py:1-2 cart_total (function)",
        ),
    ],
)
def test_a_short_request_gets_only_what_it_names(shop, prompt, start):
    assert [line.strip() for line in brief(shop, prompt).split("\n")[1:]] == [start]
