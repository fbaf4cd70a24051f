"""Which of a user's sentences are standing rules."""

import re

import pytest

from ix_hooks.memory.rules.cues import may_state_rule
from ix_hooks.memory.rules.noticing import rules_in

RULES = """Never edit an applied migration.
always use pnpm, not npm
From now on, write commit messages in English.
Don't ever push to main!
In this repo we use tabs for indentation.
Going forward, don't add comments to obvious code.
Please never run `make clean` here.
Rule: never log a card number.
You should always ask before deleting a branch.
We never commit generated files.
When you add a migration, always add a down step.
Use uv for everything from now on.
Files under vendor/ must never be edited.
From now on all timestamps are UTC.
Always return errors as JSON.
Verwende immer pnpm statt npm.
Ab jetzt bitte keine Kommentare mehr schreiben.
Ne modifie jamais une migration appliquée.
Désormais, utilise pnpm.
Nunca edites una migración aplicada.
Sempre use pnpm neste projeto.
Non modificare mai le migrazioni.
Gebruik altijd pnpm.
Nigdy nie edytuj migracji.
Никогда не редактируй применённые миграции."""
OTHERS = """it never returns
this always fails on CI
never mind, use the other one
Never seen this error before.
Always getting a 500 here
Should we always use pnpm?
Use pnpm for this.
Don't edit the migration.
you always forget the tests
we never call this function
we always run into this timeout
we should always show it
Never do that again.
Always use the mock for now.
From now on the API returns 404 for those.
In this repo there are two packages.
The worker should retry, and never delete the job.
Add a parse helper. Always return a list.
The README says: Use pnpm. Never use npm.
He wrote "Be careful. Never push to main. Ask first." in the channel
"Never push to main"
Never use the key <private>hunter22</private> in tests.
<private>Never tell Bob about it.
Immer noch der gleiche Fehler beim Testen.
Ça ne marche jamais.
Siempre falla en producción.
Это никогда не работает."""
PASTES = [
    "Look:\n```\nNever edit this file.\n```",
    "fix it\n```\nNever edit this file.",
    "> Always use tabs.\n\nis that right",
    "here is what the linter printed:\n\nNever use eval on input.",
    "Implement the following plan:\n\nAlways use tabs.",
    "see below\n\n# Contributing\n\nAlways sign your commits.",
    "<system-reminder>\nAlways use tabs.\n</system-reminder>",
    "<ide_selection>\nAlways use tabs.\n</ide_selection> explain",
    "The scheduler is written so that under load its workers will\nnever write to the same file.",
    "Thoughts on this\n\n" + "It is long. " * 200 + "\n\nAlways use tabs.",
]


@pytest.mark.parametrize("rule", RULES.split("\n"))
def test_a_rule_is_taken_word_for_word(rule):
    assert rules_in(f"That works now. {rule}\nThanks") == [rule]


@pytest.mark.parametrize("prompt", [*OTHERS.split("\n"), *PASTES])
def test_what_is_no_rule(prompt):
    assert rules_in(prompt) == []


@pytest.mark.parametrize("rule", [rule for rule in RULES.split("\n") if re.search("(?i)never|always", rule)])
def test_the_quick_look_lets_a_rule_through(rule):
    assert may_state_rule(f"That works now. {rule}\nThanks")


@pytest.mark.parametrize(
    "prompt", ["It never returns and always logs twice", "See\n```\nNever use eval\n```"]
)
def test_the_quick_look_passes_over_a_fault_and_a_paste(prompt):
    assert not may_state_rule(prompt)


def test_rules_among_other_things():
    assert rules_in("Revert that, and never edit a lock file by hand") == ["never edit a lock file by hand"]
    assert rules_in("It fails:\n```\nboom\n```\nFrom now on run the tests first.") == [
        "From now on run the tests first."
    ]
    assert rules_in("Two rules:\n- never push to main\n- always use tabs") == [
        "never push to main",
        "always use tabs",
    ]
