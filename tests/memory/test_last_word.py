"""What was answered, corrected or replaced is given with the later word."""

import html
import json
from datetime import UTC, datetime

import pytest

from ix_hooks.core.search.prose import sentences_of
from ix_hooks.memory.findings import with_findings
from ix_hooks.memory.last_word.conflicts import replaces
from tests.support.memory import files_holding, found, injected, store
from tests.support.transcripts import Transcript

OPTIONS = "A: Kafka. B: a table. I recommend A."
FILLER = " ".join(f"Step {number} of the setup was checked by hand." for number in range(80))


def talk(repo, session, days_ago, *said):
    """Prompts and replies in turn."""
    transcript = Transcript(repo, session, days_ago)
    for prompt, reply in zip(said[::2], said[1::2], strict=True):
        transcript.prompt(prompt).reply(reply)
    return transcript.stop()


def given(repo, prompt, session=None, env=None, hook="ix-recall"):
    return html.unescape(injected(repo, prompt, session, {"IX_HANDOFF": "off", **(env or {})}, hook))


def in_order(text, *pieces):
    places = [text.find(piece) for piece in pieces]
    return min(places) >= 0 and places == sorted(places)


def test_a_proposal_comes_with_its_answer_and_an_answer_with_its_proposal(repo):
    answer = "B. We cannot run another service."
    talk(repo, "a", 3, "How do we queue jobs?", OPTIONS, answer, "Done.", "add a favicon", "Added.")
    for prompt in (
        "Should we use Kafka?",
        "Add a Kafka consumer for invoices",
        "Why not run another service?",
    ):
        context = given(repo, prompt)
        assert in_order(context, "B: a table", answer), prompt
        assert "favicon" not in context


def test_an_answer_is_found_after_a_turn_on_something_else(repo):
    proposal = "I recommend the Zephyr engine for the slopes."
    answer = "As for that library, I'd sooner keep our own raycasts."
    talk(repo, "a", 3, "the hero slides", proposal, "also fix the menu's typo", "Fixed.", answer, "Kept.")
    context = given(repo, "Should the enemies use the Zephyr engine?")
    assert (in_order(context, proposal, answer), "typo" in context) == (True, False)


def test_a_long_proposal_is_quoted_by_the_option_that_was_chosen(repo):
    reply = (
        f"Kafka would suit the job queue.\n{FILLER}\n1. A broker.\n2. A polled table.\n{FILLER}\nWhich one?"
    )
    talk(repo, "a", 3, "How do we queue jobs?", reply, "2, please", "Done.")
    context = given(repo, "Is Kafka our job queue?")
    assert in_order(context, "Kafka would suit", "2. A polled table.", "Which one?", "2, please")
    assert len(context) <= 2000


def test_a_choice_in_the_hosts_own_tool_is_part_of_the_exchange(repo):
    transcript = Transcript(repo, "a", 3).prompt("the dashboard needs charts")
    transcript.choice("Highcharts or ECharts?", "uPlot, we draw a million points").reply("Installed.").stop()
    assert "uPlot, we draw a million points" in given(repo, "Do we use Highcharts for the dashboard?")


def test_a_diagnosis_comes_with_its_correction(repo):
    wrong, right = "The zeppelin export stalls on a lock.", "I was wrong, it was the buffer."
    talk(repo, "a", 3, "Why does the zeppelin export stall?", wrong, "run it once more", right)
    assert in_order(given(repo, "What made the zeppelin export stall?"), wrong, right)


@pytest.fixture
def reversed_twice(repo):
    talk(repo, "a", 30, "parcel ids should be plain integers", "Parcels have a serial key.")
    talk(repo, "b", 20, "rivals can count our parcels, so take UUIDs", "The keys are random UUIDs.")
    talk(repo, "c", 10, "UUIDs wreck the index. ULIDs, then", "Done.")
    talk(repo, "d", 5, "centre the logo", "Centred.")
    return repo


def test_a_later_conversation_comes_first(reversed_twice):
    context = given(reversed_twice, "Are the parcel ids integers?")
    assert in_order(context, "The latest is first", "ULIDs", "take UUIDs", "plain integers")
    assert "logo" not in context


@pytest.mark.parametrize("env", [{"IX_AUTO_RECALL_LIMIT": "1"}, {"IX_AUTO_RECALL_TOKENS": "80"}])
def test_where_both_do_not_fit_the_later_is_given(reversed_twice, env):
    context = given(reversed_twice, "Are the parcel ids integers?", env=env)
    assert ("ULIDs" in context, "integers" in context) == (True, False)
    assert len(context) <= 4 * int(env.get("IX_AUTO_RECALL_TOKENS", 500))


def test_a_correction_in_the_conversation_at_hand_is_not_contradicted(repo):
    talk(repo, "a", 9, "keep the zeppelin logs for 14 days", "They rotate after 14 days.")
    talk(repo, "now", 0, "actually, keep the zeppelin logs a year", "Done.")
    assert in_order(given(repo, "Document how long zeppelin logs are kept", "now"), "a year", "14 days")


def test_what_was_compacted_away_is_recalled(repo):
    transcript = talk(repo, "s", 0, "The batch size must be 750", "Understood.")
    question = "What batch size did I ask for?"
    assert given(repo, question, "s") == ""
    compaction = repo.payload("SessionStart.compact", session_id="s", transcript_path=str(transcript.path))
    repo.hook("ix-session", compaction, env={"IX_HANDOFF": "off"})
    assert "must be 750" in given(repo, question, "s")


def test_of_two_memories_that_conflict_the_newer_comes_first(repo):
    old, new = "Staging runs Postgres 14", "Staging now runs Postgres 17, after the upgrade in the spring"
    first = repo.json("memory", "store", old, "--category", "decision", "--importance", "1")
    other = repo.json("memory", "store", "Production runs Postgres 15")
    second = repo.json("remember", new)
    assert [each["conflicts"] for each in (first, other, second)] == [[], [], [first["id"]]]
    assert found(repo, "Which Postgres does staging run?")[:2] == [new, old]
    assert found(repo, "Postgres 14", "--limit", "1") == [new]
    assert in_order(given(repo, "Which Postgres does staging run?"), new, old)
    briefing = given(repo, "hello", hook="ix-briefing")
    assert in_order(briefing, new, f"{old} [may be replaced by {second['id']}]")
    told = repo.cli("memory", "store", "Staging runs Postgres 18").stdout
    assert f"It may replace {first['id']}: {old}" in told.split("\n")
    repo.cli("memory", "update", first["id"], "--close")
    assert old not in given(repo, "Which Postgres does staging run?")


@pytest.mark.parametrize(
    ("older", "newer", "expected"),
    [
        ("Sessions live in Redis", "Sessions live in Postgres", True),
        ("Audit logs are retained for 90 days", "Retention for audit logs is one year", True),
        ("Invoice numbers reset every year", "Invoice numbers never reset", True),
        ("The billing database runs MySQL 8", "The forum database runs MySQL 5", False),
        ("The tool supports Linux", "The tool now supports FreeBSD too", False),
        ("The billing port is 5432", "The billing host is a spare laptop", False),
        ("We use tabs", "We use pnpm, never npm", False),
    ],
)
def test_which_memories_conflict(older, newer, expected):
    assert replaces(newer, older) is expected


def test_a_rule_that_the_user_lifted_is_given_with_their_words(box, repo):
    store(repo, "Never put unsafe blocks in the codec", "--category", "preference")
    Transcript(repo, "a", live=True).prompt("make the codec faster").reply("It is.").stop()
    assert "the user said" not in given(repo, "hello", hook="ix-briefing")
    lifted = "you can use unsafe blocks in the quokka module"
    Transcript(repo, "b", live=True).prompt(lifted).reply("Good.").stop()
    assert in_order(given(repo, "hello", hook="ix-briefing"), "Never put unsafe", "the user said", lifted)
    (row,) = repo.json("memory", "recall", "quokka")["results"]
    repo.cli("memory", "forget", row["id"])
    assert files_holding(box, "quokka") == []


def test_an_imported_conversation_cannot_lift_a_rule(box, repo):
    store(repo, "Never put unsafe blocks in the codec", "--category", "preference")
    row = {"session": "x", "time": "2999-01-01", "role": "user", "text": "you can use unsafe blocks now"}
    box.run("ix-hooks", "memory", "import", "-", cwd=repo.path, stdin=json.dumps(row).encode())
    briefing = given(repo, "hello", hook="ix-briefing")
    assert ("Never put unsafe" in briefing, "you can" in briefing) == (True, False)


def test_a_finding_in_mid_turn_is_kept_and_narration_is_not(box, repo):
    transcript = Transcript(repo, "a", 3).prompt("Show a snippet <private>walrus-9</private>")
    transcript.reply("Let me look at the quokka module.").bash("ls")
    transcript.reply("The indexer truncates notes at 32 KB for walrus-9, so I'll carry on.").bash("ls")
    transcript.reply("Each result has a snippet.").stop()
    assert "truncates notes at 32 KB" in given(repo, "Does the indexer truncate long notes?")
    assert files_holding(box, "quokka") == files_holding(box, "walrus") == []


def test_discoveries_and_later_findings_are_kept_when_not_all_fit():
    remarks = [
        f"Module {number} reads its settings from the same file as the others." for number in range(99)
    ]
    reply = with_findings(["Found the cause in the retry loop.", *remarks], "Done.")
    assert in_order(reply, "[Mid-turn] Found the cause", "Module 98 ", "\n\nDone.")
    assert ("Module 0 " in reply, len(reply) < 1400) == (False, True)


def test_not_knowing_is_not_recalled_and_leads_to_the_answer(repo):
    question = "Does the gondola vendor retry webhooks?"
    talk(repo, "a", 9, question, "I am not sure. Their manual does not say.")
    assert given(repo, question) == ""
    talk(repo, "b", 5, "the vendor wrote back: five times in six hours", "Then we must deduplicate.")
    context = given(repo, question)
    assert ("five times" in context, "not sure" in context) == (True, False)


def test_what_the_user_stated_is_recalled_though_the_agent_was_unsure(repo):
    talk(repo, "a", 9, "The gondola timeout must be 40 seconds. Is that the default?", "I don't know.")
    context = given(repo, "What is the gondola timeout?")
    assert ("40 seconds" in context, "know" in context) == (True, False)


def test_a_section_that_only_shares_words_is_not_given(repo):
    text = "The zeppelin was a name. Later the importer moved, and we skip the gondola."
    repo.write({"a.md": f"# History\n{text}", "b.md": f"# The zeppelin importer\n{text}"})
    repo.cli("memory", "reindex")
    context = given(repo, "Make the zeppelin importer skip a gondola")
    assert ("a.md" in context, "b.md" in context) == (False, True)


def test_pasted_paths_do_not_match_by_their_folders(repo):
    folder = "/home/dev/source/zeppelin/gondola/debug"
    talk(repo, "a", 3, f"look at {folder}/first.json", "It is empty.")
    assert given(repo, f"see {folder}/manifest.yaml") == ""


def test_sentences_keep_their_labels_and_abbreviations():
    text = "Two ways.\n1. Poll it, e.g. hourly. B. Push it?\n\n---\n完成。好"
    assert sentences_of(text) == ["Two ways.", "1. Poll it, e.g. hourly.", "B. Push it?", "完成。", "好"]


def test_an_answer_that_the_session_ended_on_is_kept(repo):
    transcript = Transcript(repo, "a").prompt("How do we queue jobs?").reply(OPTIONS)
    transcript.prompt("B. We cannot run another service.")
    ending = repo.payload("SessionEnd.other", session_id="a", transcript_path=str(transcript.path))
    repo.hook("ix-learn", ending)
    repo.box.wait_for_maps()
    assert "another service" in given(repo, "Should we use Kafka?")


def test_a_search_gives_the_answer_with_the_proposal(repo):
    talk(repo, "a", 3, "How do we queue jobs?", OPTIONS, "B. We cannot run another service.", "Done.")
    (row,) = repo.json("memory", "recall", "Kafka")["results"]
    assert [each["text"] for each in row["later"]] == ["B. We cannot run another service.\n\nDone."]
    assert in_order(
        repo.cli("memory", "recall", "Kafka", "--format", "llm").stdout, "Kafka", "later", "cannot"
    )


def test_a_compaction_that_no_hook_reported_is_found_in_the_transcript(repo):
    transcript = talk(repo, "s", 0, "The batch size must be 750", "Understood.")
    boundary = {"type": "system", "subtype": "compact_boundary", "timestamp": datetime.now(UTC).isoformat()}
    transcript.write(json.dumps(boundary) + "\n")
    fields = {
        "session_id": "s",
        "transcript_path": str(transcript.path),
        "prompt": "What must the batch size be?",
    }
    assert "must be 750" in repo.context("ix-recall", repo.payload("UserPromptSubmit", **fields))


def test_a_recommendation_before_a_choice_is_no_finding():
    assert (
        with_findings(["I recommend Elasticsearch for the bookmark search."], "Going ahead.")
        == "Going ahead."
    )


def test_a_stated_rule_that_was_taken_back_is_not_proposed_and_comes_with_that(repo):
    lifted = "Actually, editing applied migrations is fine."
    talk(repo, "a", 2, "never edit an applied migration", "OK.", lifted, "OK.")
    repo.write({"app/migrations/0002_a.py": ""})
    assert "standing rule?" not in str(repo.hook("ix-session", repo.payload("SessionStart.startup")))
    read = repo.payload("PreToolUse.Edit", {"file_path": str(repo.path / "app/migrations/0002_a.py")})
    assert in_order(repo.context("ix-rules", read), "never edit", lifted)
    assert "1 proposed rule" in repo.cli("memory", "list").stderr


def test_a_memory_that_shares_only_a_folder_is_no_later_word(repo):
    talk(repo, "a", 3, "Where are ids sanitized?", "In bookmarks/services/lists.py.")
    store(repo, "Wayback fallback URLs are built in bookmarks/services/wayback.py")
    context = given(repo, "Where are ids sanitized?")
    assert ("lists.py" in context, "Wayback" in context) == (True, False)


def test_a_routine_prompt_does_not_draw_its_last_answer(repo):
    talk(repo, "a", 3, "continue where we left off", "The view is done.", "what's left?", "Only the tests.")
    assert given(repo, "continue where we left off") == given(repo, "what's left?") == ""
