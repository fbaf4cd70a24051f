"""Which prompts are tasks: those that begin with a slash, and short ones in scripts without spaces."""

import pytest

from ix_hooks.hosts.openclaw.transcript import read_turns
from ix_hooks.hosts.prompts import is_command
from tests.support.memory import files_holding, injected, store
from tests.support.transcripts import Transcript

TASK = "/invoices returns 500 since Monday"


def brief(repo, prompt, session="session"):
    return repo.context("ix-briefing", repo.payload("UserPromptSubmit", prompt=prompt, session_id=session))


def test_a_slash_begins_a_command_only_if_there_is_one(box, monkeypatch):
    installed = [
        "shop/.claude/commands/ship.md",
        "shop/.claude/commands/v1.2.md",
        "home/.claude/skills/tidy/SKILL.md",
        "home/.claude/plugins/cache/market/tools/1.0/commands/triage.md",
        "home/.openclaw/workspace/skills/book-table/SKILL.md",
    ]
    for path in installed:
        (box.root / path).parent.mkdir(parents=True, exist_ok=True)
        (box.root / path).touch()
    monkeypatch.delenv("OPENCLAW_STATE_DIR", raising=False)
    names = (
        "ship v1.2 tidy triage book_table compact review ix-impact xp tools:any mcp__db__query think: steer"
    )
    commands = [f"/{name} keep the tests" for name in names.split()] + ["/status", "/fix-issue 123"]
    tasks = [
        TASK,
        "/tmp is full",
        "/user-profile is slow",
        "/invoices: no rows",
        "/invoices?page=2 hangs",
        "/srv/shop/cart.py",
        "/invoices 从周一开始返回500",
        "/invoices从周一开始返回500",
        "/* what is this */",
        "/\0 what now",
        "",
    ]
    assert [text for text in commands + tasks if is_command(text, f"{box.root}/shop/src")] == commands


def test_a_task_that_begins_with_a_slash_gets_files_and_memories_and_is_kept(shop):
    shop.write({".claude/commands/ship.md": "Ship $ARGUMENTS"})
    store(shop, fact := "The invoices route returns 500 when the ledger is locked")
    assert not brief(shop, "/ship the fix for cart_total to staging, and tell me")
    assert "shop/cart.py:1-2" in brief(shop, f"{TASK}, in cart_total")
    assert fact in injected(shop, TASK)
    talk = Transcript(shop).prompt(TASK).reply("A walrus holds the lock.")
    talk.prompt("/ship it to staging").reply("A narwhal has it.").stop()
    assert files_holding(shop.box, "walrus")
    assert not files_holding(shop.box, "narwhal")


def test_openclaw_gives_a_command_away_by_joining_it_to_the_next_prompt():
    content = [{"type": "text", "text": text} for text in ("/weather in Oslo today", TASK)]
    assert [turn.prompt for turn in read_turns([{"role": "user", "content": content}], "s")] == [TASK]


@pytest.mark.parametrize(
    ("chat", "task"),
    [
        ("谢谢你的帮助。今天辛苦了。请帮我commit一下", "购物车为空的时候NAME函数返回了错误的结果"),
        ("おはようございます。今日もよろしくお願いします", "カートが空のときNAMEが間違った値を返す"),
        ("안녕하세요 오늘도 잘 부탁드립니다 감사합니다", "장바구니가 비면 NAME이 잘못된 값을 줍니다"),
        ("สวัสดีครับ ขอบคุณมากสำหรับวันนี้", "ช่วยแก้NAMEตอนตะกร้าว่าง"),
    ],
    ids=["Chinese", "Japanese", "Korean", "Thai"],
)
def test_a_short_task_in_a_script_without_spaces(shop, chat, task):
    shop.write({"shop/store.py": "def commit(): ...\n"})
    shop.cli("map")
    assert not brief(shop, chat)
    assert "shop/cart.py:1-2 cart_total" in brief(shop, task.replace("NAME", "cart_total"))
    assert not brief(shop, task.replace("NAME", "add_item"))
    plain_name_below_a_greeting = f"{chat[:3]}\n{task.replace('NAME', 'checkout')}"
    assert "shop/checkout.py:4-6 checkout" in brief(shop, plain_name_below_a_greeting, "second")


def test_a_recall_outside_any_repository_is_in_the_summary(box):
    folder = box.repo({}, git=False)
    store(folder, "Deploy to staging with scripts/ship.sh")
    assert folder.context("ix-recall", folder.payload("UserPromptSubmit", prompt="deploy to staging"))
    summary = folder.hook("ix-annotate", folder.payload("Stop"))
    assert summary == {"systemMessage": '[ix] This turn: recalled "Deploy to staging with scripts/ship.sh".'}
