"""What counts as a change to a definition's code."""

import pytest

from ix_hooks.graph.verify.rewritten import code_of

SAME = [
    ("python", "def f(a):\n    return a", 'def f(a):\n    """Why.\n\n    More."""\n    return a  # so'),
    ("python", "def f(a, b):\n  x = g('k', b)", 'def f(\n    a,\n    b,\n):\n\n    x = g("k", b)'),
    ("python", "def f():\n    return a + b", "def f():\n    return (\n        a\n        + b\n    )"),
    ("typescript", "function f(a) { return {a} }", "function f(a) {\n  /* so */\n  return { a, }; // x\n}"),
    ("ruby", "def f\n  1\nend", "def f\n  # so\n  1\nend"),
]
DIFFERENT = [
    ("python", "if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
    ("python", "x = '# a'", "x = '# b'"),
    ("python", "x = a // 2", "x = a // 3"),
    ("python", "x = (a + b) * c", "x = a + b * c"),
    ("python", 'x = """a"""', 'x = """b"""'),
    ("go", 'get("http://a/b")', 'get("http://a/c")'),
    ("go", 'say("a b")', 'say("ab")'),
]


@pytest.mark.parametrize(("language", "before", "after"), SAME)
def test_comments_and_layout_are_no_change(language, before, after):
    assert code_of(before, language) == code_of(after, language)


@pytest.mark.parametrize(("language", "before", "after"), DIFFERENT)
def test_what_only_resembles_them_is_one(language, before, after):
    assert code_of(before, language) != code_of(after, language)
