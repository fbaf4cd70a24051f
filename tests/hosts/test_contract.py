"""What holds for every host, over the payloads that were recorded from it."""

import json

import pytest

from ix_hooks import hosts
from ix_hooks.core.findings import Finding
from ix_hooks.events import event as e
from ix_hooks.events.event import Reply
from ix_hooks.hooks import all_hooks
from tests.support import openclaw
from tests.support.hosts import MODULES
from tests.support.sandbox import CAPTURES
from tests.support.shop import ALL_ON

# For each host: how a capture becomes a payload, its captures, and those of an edit and of a prompt.
RECORDED = {
    "claude-code": (
        lambda repo, name: repo.payload(name),
        [file.stem for file in CAPTURES.glob("*.json")],
        {"edit": "PreToolUse.Edit", "prompt": "UserPromptSubmit"},
    ),
    "openclaw": (
        openclaw.recorded,
        [file.stem for file in CAPTURES.glob("openclaw/*.*.json")],
        {"edit": "before_tool_call.edit", "prompt": "before_prompt_build.local"},
    ),
}
RECORDED |= {
    name: (
        lambda repo, capture, replay=module.Replay: replay(repo).payload(capture),
        module.Replay.captures(),
        module.Replay.samples,
    )
    for name, module in MODULES.items()
}
each_host = pytest.mark.parametrize("name", hosts.HOSTS)


def events_of(name, repo):
    payload_of, captures, _ = RECORDED[name]
    return [hosts.load(name).read_event(payload_of(repo, capture), "") for capture in captures]


def event_of(name, repo, sort):
    payload_of, _, samples = RECORDED[name]
    return hosts.load(name).read_event(payload_of(repo, samples[sort]), "")


@each_host
def test_every_capture_becomes_an_event_of_the_project(repo, name):
    events = events_of(name, repo)
    assert {(event.host, event.cwd.rstrip("/")) for event in events} == {(name, str(repo.path))}
    assert {event.kind for event in events} >= {e.PROMPT, e.BEFORE_TOOL, e.AFTER_TOOL, e.STOP, e.SESSION_END}
    assert all(event.kind for event in events)
    assert any(event.action == e.EDIT and event.paths and event.replacements for event in events)
    assert any(event.action == e.SHELL and event.failed and event.output for event in events)


@each_host
def test_the_captures_trigger_the_hooks_that_every_host_needs(repo, name):
    host = hosts.load(name)
    occasions = [occasion for event in events_of(name, repo) for occasion in host.occasions(event)]
    triggers = [(hook.name, trigger) for hook in all_hooks() for trigger in hook.triggers]
    run = {
        hook
        for hook, each in triggers
        for event in occasions
        if each.matches(event) and host.runs(each, event)
    }
    assert {hook.name for hook in all_hooks()} - run <= {"ix-session", "ix-intercept", "ix-annotate"}
    assert ("ix-annotate" in run) == host.shows_messages


@each_host
def test_a_reply_is_json_and_never_approves(repo, name):
    host = hosts.load(name)
    for event in events_of(name, repo):
        assert host.write_reply(event, Reply()) == {}
        assert '"allow"' not in json.dumps(host.write_reply(event, Reply(context="a", message="b", ask="c")))
    assert "zebra" in json.dumps(host.write_reply(event_of(name, repo, "prompt"), Reply(context="zebra")))
    edit = event_of(name, repo, "edit")
    if host.can_ask(edit):
        assert "zebra" in host.told_by(host.write_reply(edit, Reply(ask="zebra")))
    for event in events_of(name, repo):
        if event.kind in (e.SESSION_START, e.BEFORE_TOOL, e.AFTER_TOOL):
            is_told = "zebra" in host.told_by(host.write_reply(event, Reply(context="zebra")))
            assert is_told != host.holds_context(event), event.native_name


@each_host
def test_one_entry_point_gates_an_edit_in_any_host(shop, name):
    payload_of, _, samples = RECORDED[name]
    payload = payload_of(shop, samples["edit"])
    (path,) = hosts.load(name).read_event(payload, "").paths
    payload = json.loads(json.dumps(payload).replace(json.dumps(path)[1:-1], "shop/cart.py"))
    reply = shop.hook("ix-pre-edit", payload, "--host", name, env=ALL_ON | {"IX_PRE_EDIT_GATE": "ask"})
    warning = "shop/cart.py has 6 dependent files (1 in tests): medium risk."
    host, edit = hosts.load(name), event_of(name, shop, "edit")
    assert (warning in json.dumps(reply)) == (host.can_ask(edit) or not host.holds_context(edit))


@each_host
def test_checks_run_where_the_host_is_not_installed(box, monkeypatch, name):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    checks = hosts.load(name).installer().CHECKS
    findings = [finding for check in checks.values() for finding in check()]
    assert "host" in checks
    assert all(isinstance(finding, Finding) and finding.status != "fail" for finding in findings)
