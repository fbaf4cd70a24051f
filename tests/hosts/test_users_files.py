"""A host's files of settings, as people save them."""

import pytest

from ix_hooks.core.errors import IxError
from ix_hooks.hosts.claude_code import permissions
from ix_hooks.hosts.commented_json import read_settings


@pytest.fixture
def settings(box):
    (box.home / ".claude").mkdir()
    return box.home / ".claude/settings.json"


def test_a_rule_that_comes_and_goes_leaves_the_indentation_and_the_line_ends(settings):
    saved = b'{\r\n\t"model": "opus",\r\n\t"note": "\\ud83d"\r\n}\r\n'
    settings.write_bytes(saved)
    permissions.allow()
    assert permissions.is_allowed()
    permissions.withdraw()
    assert settings.read_bytes() == saved


def test_an_empty_file_sets_nothing(settings):
    settings.write_text("\n")
    permissions.allow()
    assert permissions.is_allowed()


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [
        ('{\n"a": 1,\n}', 0o600, "not valid JSON.*line"),
        ("[]", 0o600, "not a JSON object"),
        ("{}", 0o400, "read-only"),
    ],
)
def test_a_file_that_is_not_changed_has_its_cause(settings, text, mode, cause):
    settings.write_text(text)
    settings.chmod(mode)
    with pytest.raises(IxError, match=cause):
        permissions.allow()
    assert settings.read_text() == text


def test_a_comment_may_follow_the_last_comma(settings):
    settings.write_text('{\n  "url": "http://a,}", // why\n  /* "b": 1 */\n}')
    assert read_settings(str(settings)) == {"url": "http://a,}"}
