"""A forked entry point must be taken for one that was started anew, or the other tests would prove less."""

import json

import pytest

from tests.support.sandbox import BIN
from tests.support.shop import ALL_ON


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("ix-hooks callers cart_total", 0),
        ("ix-hooks callers é_nowhere", 1),
        ("ix-hooks no-such-command", 2),
        ("ix-bash --force", 0),
    ],
)
def test_a_fork_answers_as_a_new_process_does(box, shop, line, status):
    name, *args = line.split()
    payload = json.dumps(shop.payload("PreToolUse.Bash.grep")).encode()
    runs = [box.run(each, *args, cwd=shop.path, stdin=payload, env=ALL_ON) for each in (name, BIN / name)]
    forked, started = [(done.returncode, done.stdout, done.stderr) for done in runs]
    assert forked == started
    assert forked[0] == status
    assert forked[1] or forked[2]
