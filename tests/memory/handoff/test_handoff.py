"""The hand-off, from transcripts to what the hooks and the command give."""

import json
import re

import pytest

from tests.support import openclaw, secrets
from tests.support.memory import files_holding, injected, listed
from tests.support.transcripts import Transcript

TASK = "Add a CSV export for invoices"


def export_work(repo, **options):
    talk = Transcript(repo, "export", **options).prompt("hi").reply("Hello!")
    talk.prompt(TASK).reply("A: commas.\nB: semicolons, for Excel.\nWhich do you want?").prompt("B")
    talk.edit("billing/export.py").bash("pytest -q | tail -3", "== 1 failed, 4 passed in 0.2s ==")
    talk.bash("sed -i s/a/b/ billing/urls.py").todos("Write the download view", done=["Write the serializer"])
    return talk.reply("The serializer is in place. Still to do: changelog.")


def handed(repo, prompt="continue", **options):
    found = re.search(r"<session-handoff>.*</session-handoff>", injected(repo, prompt, **options) or "", re.S)
    return found[0] if found else ""


def record(repo, *args):
    return repo.json("memory", "handoff", *args)


def after_compaction(talk, env=None, source="compact"):
    fields = {"session_id": talk.session, "transcript_path": str(talk.path), "source": source}
    return talk.repo.context("ix-session", talk.repo.payload("SessionStart.compact", **fields), env=env) or ""


def test_the_record(repo):
    assert record(repo) == {"session": None, "time": None, "branch": None, "text": ""}
    assert "No session" in repo.cli("memory", "handoff").stdout
    export_work(repo).prompt("thanks, bye").reply("Bye!").stop()
    found = record(repo)
    assert (found["session"], found["branch"]) == ("export", "main")
    assert found["text"].split("\n")[1:] == [
        f'Task: "{TASK}"',
        "The user said, in this order (the later word wins):",
        '- (asked: B: semicolons, for Excel.) "B"',
        "Last reply: The serializer is in place.",
        "Files changed: billing/urls.py, billing/export.py",
        "Last test run: `pytest -q` failed (1 failed, 4 passed in 0.2s); files were changed after it",
        "Still to do: Write the download view; changelog.",
    ]
    assert found["text"] in handed(repo, "continue where we left off")
    assert json.loads(repo.cli("memory", "handoff", "--session", "x", "--format", "json").stdout)["error"]


def test_it_is_given_once_early_and_only_for_that_work(repo):
    export_work(repo).stop()
    assert not handed(repo, "hello", session="new")
    said = injected(repo, "let's finish the CSV export for invoices", session="new")
    assert TASK in said
    assert not handed(repo, "where were we?", session="new")
    assert not handed(repo, "explain the login flow", session="other")
    assert not handed(repo, "go on", session="other")
    assert not handed(repo, session="export")
    assert handed(repo, "now do the download view")
    for prompt in ("continue with the dark theme", "finish the PDF export", "export the logo as SVG"):
        assert not handed(repo, prompt)


def test_recall_does_not_repeat_the_record(repo):
    Transcript(repo).prompt(TASK).edit("export.py").reply("The rows stream. Still open:\n- headers").stop()
    assert injected(repo, "finish the CSV export for invoices").count(TASK) == 1


def test_recall_adds_the_rest_of_a_reply_without_the_prompt(repo):
    talk = Transcript(repo).prompt(TASK).edit("export.py").reply("The CSV export of invoices needs a BOM.")
    talk.prompt("also sort the rows by date").edit("export.py").reply("They are sorted.").stop()
    said = injected(repo, "finish the CSV export for invoices")
    assert said.count(TASK) == 1
    assert "User: (as in the hand-off) Assistant: The CSV export of invoices needs a BOM." in said


@pytest.mark.parametrize("off", ["IX_HANDOFF=off", "IX_AUTO_RECALL=off", "IX_AUTO_RECALL_AGENTS=other"])
def test_switches(repo, off):
    talk = export_work(repo).stop()
    env = dict([off.split("=")])
    assert not handed(repo, env=env)
    assert TASK not in after_compaction(talk, env)


def test_the_branch_comes_first_then_unfinished_work_then_the_latest(repo):
    export_work(repo, days_ago=3)
    Transcript(repo, "typo", 2).prompt("Fix the footer typo").edit("footer.html").reply("Fixed.")
    theme = Transcript(repo, "theme", 1).prompt("Build the dark theme").edit("dark.css")
    theme.reply("Next steps:\n- contrast").path.write_text(theme.path.read_text().replace('"main"', '"dark"'))
    Transcript(repo, "talk").prompt("hey").reply("How can I help?")
    repo.cli("learn")
    assert record(repo)["session"] == "export"
    assert "contrast" in handed(repo, "continue with the dark theme")
    assert not handed(repo, "what was the footer typo?")
    repo.git("checkout", "-b", "dark")
    assert record(repo)["session"] == "theme"


def test_a_session_that_goes_on_inherits_and_a_fork_too(repo):
    export_work(repo, days_ago=2).stop()
    second = Transcript(repo, "second", 1).prompt("continue").edit("billing/views.py")
    second.reply("The view works. Remaining: permissions.").stop()
    found = record(repo)
    assert found["session"] == "second"
    assert all(text in found["text"] for text in (TASK, "semicolons", "Still to do: permissions."))
    assert "download view" not in found["text"]
    second.fork("fork").prompt("Only admins may export").edit("billing/views.py").reply("All done.").stop()
    text = record(repo, "--session", "fork")["text"]
    assert TASK in text
    assert "Only admins" in text
    assert "to do" not in text


def test_the_last_word_wins_in_a_long_session_and_across_sessions(repo):
    talk = Transcript(repo, "long", 2).prompt("Import the ledger. The batch size must be 500.").reply("OK.")
    talk.prompt("Actually make it 750").reply("OK.").prompt("The timeout must be 30 s for the ledger")
    for number in range(40):
        talk.edit("ledger.py").reply("Done.").prompt(
            f"also tidy <b>column{number}</b> " + "and so forth " * 30
        )
    talk.reply("Still to do: rollback.").stop()
    Transcript(repo, "later", 1).prompt("Change the batch size to 900").edit("a.py").reply("Done.").stop()
    text = record(repo, "--session", "long")["text"]
    assert re.search(r"500.*750.*30 s.*column39.*900", text, re.S)
    assert "<b>" not in text
    assert len(text) <= 1700


def test_the_latest_task_of_several(repo):
    talk = export_work(repo).prompt("Different topic: the signup email has a broken logo").edit("mail.html")
    talk.reply("Should I inline the image, or host it?").stop()
    text = record(repo)["text"]
    assert 'Task: "Different topic' in text
    assert "no answer yet: Should I inline" in text
    assert "Left from an earlier task: Write the download view" in text
    assert f'Task: "{TASK}"' in handed(repo, "back to the CSV export")


def test_the_task_tools_and_a_slash_command_that_was_interrupted(repo):
    talk = Transcript(repo).prompt("<command-name>/fix-issue</command-name>\n<command-args>12</command-args>")
    for number, subject in enumerate(("Reproduce it", "Patch the parser", "Drop this"), 1):
        talk.tool("TaskCreate", {"subject": subject}, f"Task #{number} created successfully: {subject}")
    talk.reply("Planned.").stop().prompt("go on").tool("TaskUpdate", {"taskId": "1", "status": "completed"})
    talk.tool("TaskUpdate", {"taskId": "3", "status": "deleted"}).reply("Now the lexer.").edit("lexer.py")
    talk.prompt("[Request interrupted by user]").stop()
    text = record(repo)["text"]
    assert 'Task: "/fix-issue 12"' in text
    assert "had not ended. The agent had said: Now the lexer." in text
    assert text.endswith("Still to do: Patch the parser")


def test_a_compaction_in_mid_turn_gives_back_what_is_not_learnt_and_stores_none_of_it(box, repo):
    talk = export_work(repo).stop().prompt("The batch size must be 750").todos("Stream the zeppelin rows")
    assert "session-handoff" not in after_compaction(talk, source="clear")
    said = after_compaction(talk)
    assert all(text in said for text in (TASK, "must be 750", "Stream the zeppelin rows"))
    assert not any("750" in text for text in listed(repo))
    assert "750" not in after_compaction(talk, {"IX_KEEP_EXCHANGES": "off"})
    assert not handed(repo, session="export")


def test_the_learner_notes_a_compaction(box, repo):
    export_work(repo).prompt("A summary", isCompactSummary=True).stop()
    assert [float(file.read_text()) > 0 for file in box.state.rglob("compacted")] == [True]


def test_a_session_that_was_never_learnt_is_handed_over_unless_it_is_withheld(box, repo):
    Transcript(repo, "killed", live=True).ask(TASK).edit("export.py")
    hidden = Transcript(repo, "hidden", live=True).ask("Build the zeppelin", {"IX_KEEP_EXCHANGES": "off"})
    hidden.todos("Inflate it")
    said = handed(repo)
    assert TASK in said
    assert "Inflate" not in said
    box.wait_for_maps()
    assert record(repo)["session"] == "killed"


def test_what_is_private_or_erased_is_not_in_the_record(box, repo):
    token = secrets.token()
    talk = Transcript(repo).prompt(f"{TASK} <private>hunter-phrase</private>").edit("hunter-phrase.py")
    talk.todos(f"Send hunter-phrase and {token}").reply("Planned.")
    talk.prompt("Use semicolons").todos("Ask Zebulon").reply("Noted.").stop()
    assert files_holding(box, "hunter") == files_holding(box, token) == []
    assert len(repo.json("memory", "forget", "--containing", "zebulon")["forgotten"]) == 1
    repo.cli("learn")
    assert files_holding(box, "zebulon") == []
    assert "Zebulon" not in after_compaction(talk) + handed(repo)
    assert repo.json("memory", "forget", "--containing", repo.path.name)["forgotten"] == []
    assert TASK in handed(repo)
    repo.cli("purge", "--project", "--yes")
    assert TASK not in after_compaction(talk) + handed(repo)


def test_an_imported_conversation_has_a_record(repo):
    said = (("user", TASK), ("assistant", "The model is done.\n\n## Next steps\n1. view\n2. tests"))
    rows = [{"session": "old", "time": "2024-03-01T10:00:00Z", "role": r, "text": text} for r, text in said]
    repo.write({"old.jsonl": "\n".join(map(json.dumps, rows))})
    repo.cli("memory", "import", "old.jsonl")
    assert "Still to do: view; tests" in handed(repo)


@pytest.mark.parametrize("reason", ["new", "compaction"])
def test_openclaw_keeps_the_id_of_a_session_that_begins_anew(repo, reason):
    def send(name, **event):
        payload = openclaw.recorded(repo, name, ctx={"sessionId": "same"}, **event)
        return openclaw.answer(repo, payload).get("prependContext", "")

    plan = {"plan": [{"step": "Model", "status": "completed"}, {"step": "View", "status": "pending"}]}
    call = {"type": "toolCall", "id": "1", "name": "progress_card", "arguments": plan}
    send("before_prompt_build.gateway", prompt=TASK)
    messages = [
        {"role": "user", "content": [{"type": "text", "text": TASK}]},
        {"role": "assistant", "content": [call]},
        {"role": "toolResult", "toolCallId": "1", "content": []},
        {"role": "assistant", "content": [{"type": "text", "text": "The model is written."}]},
    ]
    send("agent_end.local", messages=messages)
    assert "session-handoff" not in send("before_prompt_build.gateway", prompt="continue")
    send("session_end.new", reason=reason, nextSessionId="same")
    said = send("before_prompt_build.gateway", prompt="continue")
    assert TASK in said
    assert "Still to do: View" in said
    assert "session-handoff" not in send("before_prompt_build.gateway", prompt="where were we?")


def test_an_option_without_text_and_a_reply_that_begins_as_a_finding_does(repo):
    talk = Transcript(repo).prompt(TASK).reply("A: commas\nB: \nWhich?").prompt("B")
    talk.reply("The parser drops empty rows silently.").edit("export.py").reply("The parser").stop()
    text = record(repo)["text"]
    assert "found on the way: The parser drops empty rows silently.\nLast reply: The parser\n" in text


def test_a_last_reply_comes_with_its_correction_from_a_later_session(repo):
    talk = Transcript(repo, "first", 2).prompt("Find out why uploads stall").edit("upload.py")
    talk.reply("The proxy timeout makes uploads stall. Still to do: raise it.").stop()
    later = Transcript(repo, "second", 1).prompt("What do the logs show?")
    later.reply("I was wrong about the proxy timeout: the buffer is full.").stop()
    assert re.search(r"Last reply: The proxy.*\nSaid later.*the buffer is full", handed(repo))


def test_an_instruction_comes_with_what_withdrew_it_between_two_sessions_of_the_work(repo):
    talk = Transcript(repo, "first", 3).prompt(TASK).edit("export.py").reply("Begun.")
    talk.prompt("Use Mailgun to send it").reply("Noted. Still to do: headers.").stop()
    Transcript(repo, "aside", 2).prompt("We dropped Mailgun").reply("Understood.").stop()
    Transcript(repo, "third", 1).prompt("continue").edit("export.py").reply("Remaining: quoting.").stop()
    assert re.search(r'Use Mailgun.*\n- in another session: "We dropped Mailgun"', handed(repo))


def test_a_file_that_is_gone_is_marked(repo):
    repo.write({"billing/export.py": "rows = []"})
    repo.git("add", ".")
    repo.git("commit", "-m", "Add")
    export_work(repo).stop()
    assert "[gone" not in handed(repo)
    repo.git("rm", "billing/export.py")
    repo.git("commit", "-m", "Remove")
    assert record(repo)["text"].endswith("[gone: billing/export.py no longer exists]")
    assert record(repo)["text"] in handed(repo)


def test_a_long_task_leaves_room_for_what_revises_it(repo):
    task = "Export the ledger in batches of 500. " + "Mind the odd rows of the sheet. " * 30
    talk = Transcript(repo).prompt(task).reply("Planned.").prompt("Actually make the batches 750")
    for number in range(12):
        talk.edit(f"ledger/export/column_{number}.py")
    talk.bash(f"pytest {'tests/ledger ' * 9}", "== 1 failed, 4 passed in 0.2s ==")
    talk.todos(*(f"Write the part of the sheet that has the number {number}" for number in range(12)))
    talk.reply(f"{'The rows stream now. ' * 20}Should {'the long and odd ' * 9}rows go first?").stop()
    text = record(repo)["text"]
    assert "batches 750" in text
    assert len(text) <= 1700
