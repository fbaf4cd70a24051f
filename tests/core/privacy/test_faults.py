"""While a privacy setting is not understood, nothing is stored, recalled or sent."""

import pytest

from ix_hooks.core import config
from ix_hooks.core.errors import IxError
from ix_hooks.core.privacy.faults import find_faults, require_sound_settings
from tests.support.memory import files_holding, injected, listed, store
from tests.support.transcripts import Transcript

FACT = "The billing database is PostgreSQL 15 on port 5433."
QUESTION = "Which port is the billing database on?"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("keep_exchanges = off", "line 2 is not valid TOML"),
        ("auto_recall_agents = [boss]", "line 2 is not valid TOML"),
        ("keep_exchanges\xa0= false", "Type its no-break space again, as ' '"),
        ("keep_exchanges = \u201coff\u201d", "Type its left double quotation mark again"),
        ('keep_exchanges = "never"', "line 2: keep_exchanges"),
        ("keep_exchanges_days = -1", "line 2: keep_exchanges_days"),
        ("auto_capture_agents = 3", "line 2: auto_capture_agents"),
        ('[lessons]\nweaning = 0\nmode = "netwrk"', "line 4: lessons.mode"),
        ("[scopes]\nagentAccess = true", "line 3: scopes.agentAccess"),
        ("keep_exchange = false", "line 2: `keep_exchange` is unknown. Did you mean keep_exchanges?"),
        ('[embedding]\nmodel = "m"\nhooks = false', "line 4: `embedding.hooks` has no effect in a table"),
        ('[projects."/x"]\nkeep_exchanges = false', "line 3: `keep_exchanges` has no effect in a table"),
        ('[projects."/x"]\nexcludes = ["a/"]', "line 3: `excludes` is unknown"),
        ('[projects."/x"]\nexclude = true', "line 3: `exclude` is not a list"),
        ('exclude = ["a/"]', "line 2: `exclude` has no project"),
    ],
)
def test_each_fault_is_named_with_its_line(box, text, named):
    box.configure(f"# mine\n{text}\n")
    config.reload()
    (fault,) = find_faults()
    assert named in fault


def test_a_slip_in_another_setting_is_no_fault(box):
    box.configure('grep_intercept = "maybe"\nedit_dependants = true\ncolour = "red"\n[embedding]\nsize = 3')
    config.reload()
    assert find_faults() == []


@pytest.mark.parametrize(("text", "env"), [("keep_exchanges = off", {}), ("", {"IX_LESSONS": "nope"})])
def test_nothing_is_stored_or_recalled_until_it_is_mended(box, repo, text, env):
    store(repo, FACT, "--category", "goal")
    repo.write({"wombat.py": "def wombat(): ...", "a.md": "# A\nThe wombat."})
    box.configure(text)
    talk = Transcript(repo).ask("the wombat", env).fails_and_fixes("wombat").reply("a").stop(env)
    repo.hook("ix-session", repo.payload("SessionStart.startup"), env=env)
    repo.hook("ix-verify", repo.payload("UserPromptSubmit"), env=env)
    assert [injected(repo, QUESTION, env=env, hook=hook) for hook in ("ix-recall", "ix-briefing")] == ["", ""]
    for command in (
        ("remember", "the wombat"),
        ("lessons", "add", "The wombat fails", "Mend it"),
        ("learn",),
        ("memory", "recall", "billing"),
        ("lessons", "search", "billing"),
        ("lessons", "pull"),
    ):
        done = repo.cli(*command, env=env)
        assert (done.returncode, done.stdout) == (1, ""), command
        assert "Nothing is stored, recalled or sent" in done.stderr
    box.wait_for_maps()
    assert files_holding(box, "wombat") == []

    repo.write({"wombat.py": None, "a.md": None})
    box.configure("")
    talk.ask("after").reply("b").stop()
    assert listed(repo, "--source", "exchange") == ["after\n\nb"]
    assert FACT in injected(repo, QUESTION)


def test_the_user_is_told_once_and_again_of_a_new_fault(box, repo):
    def told():
        hooks = (("ix-session", "SessionStart.startup"), ("ix-recall", "UserPromptSubmit")) * 2
        replies = [repo.hook(hook, repo.payload(capture)) for hook, capture in hooks]
        return [reply["systemMessage"] for reply in replies if "systemMessage" in reply]

    box.configure("verify = true\nkeep_exchanges = off")
    (message,) = told()
    assert "config.toml, line 2" in message
    assert "keep_exchanges" in message
    assert told() == []
    box.configure("keep_exchanges = 'never'")
    assert "line 1" in repo.hook("ix-recall", repo.payload("UserPromptSubmit"))["systemMessage"]


def test_erasing_still_works(box, repo):
    store(repo, "The wombat"), store(repo, "The emu")
    box.configure("keep_exchanges = off")
    assert repo.cli("memory", "forget", "--containing", "wombat").returncode == 0
    assert files_holding(box, "wombat") == []
    assert repo.cli("purge", "--project", "--yes").returncode == 0
    assert files_holding(box, "emu") == []


def test_a_map_is_refused_only_if_a_file_may_be_excluded(box, repo):
    box.configure(f'[projects."{repo.path}"]\nexclude = [secret/]')
    assert "line 2 is not valid TOML" in repo.cli("map").stderr
    assert not repo.json("status")["graphCompleted"]
    box.configure("grep_intercept = on")
    assert repo.cli("map").returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        '[project."/shop"]\nexclude = ["closed/"]',
        "[plugins.memory]\nkeep_exchanges = false",
        "[memory]\nkeep_exchange = false",
        "keep_exchanges = false\nkeepExchanges = true",
    ],
)
def test_a_setting_that_would_be_lost_is_a_fault(box, repo, text):
    box.configure(text)
    refused = repo.cli("memory", "store", "The wombat is ours")
    assert (refused.returncode, "line 2" in refused.stderr) == (1, True)
    assert (repo.cli("map").returncode != 0) == ("exclude" in text)


def test_a_fault_carries_its_remedy_as_a_field(box):
    box.configure('keep_exchanges = "never"')
    config.reload()
    with pytest.raises(IxError) as raised:
        require_sound_settings()
    assert raised.value.message.endswith("line 1: keep_exchanges: the value is not understood")
    assert raised.value.remedy == "Give on or off"
