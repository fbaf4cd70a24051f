"""What is read from a reply and from a run of the tests."""

import pytest

from ix_hooks.events.event import SHELL
from ix_hooks.events.transcript import Step, Turn
from ix_hooks.memory.handoff.details import details_of
from ix_hooks.memory.handoff.replies import left_in


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ("The model is done. Still to do: view, tests", ["view, tests"]),
        ("**Remaining:**\n- view\n  - its form\n- tests\n\nThat is all.", ["view", "tests"]),
        ("- [x] model\n- [ ] view", ["view"]),
        ("It parses. I haven't started on the view yet.", ["I haven't started on the view yet."]),
        ("Noch offen: die Ansicht", ["die Ansicht"]),
        ("Remaining: nothing.", []),
        ("The body is left out.\n```\n# TODO: later\n```", []),
    ],
)
def test_what_a_reply_leaves_to_do(reply, left):
    assert left_in(reply) == left


@pytest.mark.parametrize(
    ("command", "output", "result"),
    [
        ("cd web && npx jest 2>&1 | tail", "Tests: 2 failed, 9 passed\nTime: 3 s", {"failed": "npx jest"}),
        ("go test ./... | tail", "FAIL\tshop/tax\t0.1s\nok  \tshop/web\t0.1s", {"failed": "go test ./..."}),
        ("cargo test", "test result: ok. 7 passed; 0 failed", {"passed": "cargo test"}),
        ("mvn test | tail", "[INFO] Tests run: 5, Failures: 1, Errors: 0", {"failed": "mvn test"}),
        ("bundle exec rspec", "4 examples, 0 failures", {"passed": "bundle exec rspec"}),
        ("pytest | head -1", "collecting", {}),
        ("grep -r test .", "3 passed", {}),
        ("npm run build", "built", {}),
    ],
)
def test_the_result_of_a_test_run(tmp_path, command, output, result):
    details = details_of(Turn(steps=[Step(SHELL, command, output=output)]), str(tmp_path))
    assert {kind: details[kind][0] for kind in ("passed", "failed") if kind in details} == result


def test_a_reply_that_says_nothing_is_left_leaves_nothing():
    assert left_in("All done, nothing is left.") == []
