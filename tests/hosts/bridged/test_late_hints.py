"""Hints in the hosts where nothing that is said before a call reaches the model."""

import json

import pytest

from tests.support.hosts import MODULES

# The captures of a search's start and of its result.
CAPTURES = {
    "gemini": ("BeforeTool.grep_search", "AfterTool.grep_search"),
    "opencode": ("tool.execute.before.grep", "tool.execute.after.grep"),
}
# With the folder under each host's name for it.
GLOB = {"pattern": "*.py", "path": "shop", "dir_path": "shop"}
pytestmark = pytest.mark.parametrize("name", CAPTURES)


def send(shop, name, capture, tool, arguments, **env):
    text = json.dumps(MODULES[name].Replay(shop).payload(capture))
    text = text.replace('{"pattern": "total"}', json.dumps(arguments))
    if tool:
        text = text.replace('"grep_search"', f'"{tool}"').replace('"grep"', f'"{tool}"')
    env["IX_GREP_INTERCEPT"] = "on"
    return shop.hook("ix-event", json.loads(text), "--host", name, env=env)


@pytest.mark.parametrize(("tool", "arguments"), [("", {"pattern": "add_item"}), ("glob", GLOB)])
def test_a_hint_is_given_once_however_often_its_call_was_announced(shop, name, tool, arguments):
    before, after = CAPTURES[name]
    replies = [send(shop, name, capture, tool, arguments) for capture in (before, before, after)]
    assert [json.dumps(reply).count("[ix] ") for reply in replies] == [0, 0, 1]


def test_a_search_for_files_that_has_run_gets_a_hint_and_no_denial(shop, name):
    reply = send(shop, name, CAPTURES[name][1], "glob", GLOB, IX_BLOCK_ON_HIGH_CONFIDENCE="on")
    assert "indexed files under shop" in json.dumps(reply)
    assert "That is every match" not in json.dumps(reply)
