"""OpenClaw's recorded events, replayed through the bridge."""

import json
import re
import time

import pytest

from ix_hooks.cli.commands.lessons import lessons_command
from ix_hooks.hosts.openclaw.options import TERMINAL
from tests.support.ix import StandIn
from tests.support.memory import files_holding, listed, store
from tests.support.openclaw import EVENTS, FILES, answer, recorded, tool
from tests.support.sandbox import Repo
from tests.support.transcripts import NO_YAML, Transcript

DEPLOY = "Deploy to staging with scripts/ship.sh"
STARTED = int(time.time() * 1000)


def test_every_recorded_event_is_understood(box, space):
    log = box.root / "log"
    names = sorted(file.stem for file in EVENTS.glob("*.json"))
    spoke = {name for name in names if answer(space, recorded(space, name), {"IX_DEBUG_LOG": str(log)})}
    prompts = {"before_prompt_build.gateway", "before_prompt_build.local"}
    assert spoke == {"before_tool_call.edit", "command_context", "tool_factory_context", *prompts}
    assert [line for line in log.read_text().splitlines() if "] ERROR" in line or "payload" in line] == []


def approval(space, *paths, config=None):
    patch = "".join(f"*** Update File: {path}\n" for path in paths)
    payload = recorded(
        space, "before_tool_call.apply_patch", config, params={"input": patch}, derivedPaths=None
    )
    return answer(space, payload).get("requireApproval")


def test_the_gate(space):
    asked = approval(space, "notes.md", "cart.py")
    assert (asked["severity"], asked["allowedDecisions"]) == ("warning", ["allow-once", "deny"])
    assert asked["description"] == "cart.py has 5 dependent files: medium risk. Most used: total (5)."
    assert approval(space, "core.py")["severity"] == "critical"
    assert approval(space, "new.py\r\n  *** Delete File: core.py\r")["severity"] == "critical"
    assert "In all: 6, for 2 files" in approval(space, "left.py", "right.py")["description"]
    for path in ("left.py", "new/file.py", "notes.md", "../outside.py"):
        assert approval(space, path) is None
    assert approval(space, "core.py", config={"preEditGate": "off"}) is None
    assert approval(space.box.repo({"cart.py": ""}, "unmapped"), "cart.py") is None


def test_the_gate_reads_paths_as_the_host_does(box):
    inside = box.repo(FILES, f"{box.home.name}/workspace")
    assert inside.cli("map").returncode == 0
    for path in ("~/workspace/cart.py", "@cart.py", (inside.path / "cart.py").as_uri()):
        assert approval(inside, path), path
    inside.write({"@cart.py": ""})
    assert approval(inside, "@cart.py") is None


def test_the_gate_keeps_what_ix_said_before_it_failed(box):
    repo = box.repo({"shop/cart.py": "", "core.py": ""})
    ix = StandIn(repo)
    program = ix.directory / "ix"
    program.rename(ix.directory / "working")
    program.write_text(
        f'#!/bin/sh\ncase "$*" in *core.py*) exit 1;; esac\nexec {ix.directory}/working "$@"\n'
    )
    program.chmod(0o755)
    said = approval(repo, "shop/cart.py", "core.py")["description"]
    assert said.startswith("shop/cart.py has 4 dependents and 6 uses of its members: medium risk.")


def test_a_file_that_ix_calls_risky_for_its_name_is_held_only_here(box):
    repo = box.repo({"shop/checkout.py": ""})
    StandIn(repo)
    assert "has 2 uses of its members: medium risk" in approval(repo, "shop/checkout.py")["description"]
    payload = repo.payload("PreToolUse.Edit", {"file_path": "shop/checkout.py"})
    assert repo.hook("ix-pre-edit", payload, env={"IX_PRE_EDIT_GATE": "ask"}) == {}


def result(space, name="tool_result_middleware.exec_exit_1", config=None, ctx=None, **event):
    return answer(space, recorded(space, name, config, ctx, **event)).get("text", "")


def test_warn_only_and_broken_callers_come_with_the_result(space):
    answer(space, recorded(space, "before_prompt_build.local"))
    assert approval(space, "cart.py", config={"preEditGate": "warn"}) is None
    space.write({"cart.py": "def total(a): ...\n"})
    text = result(space, "tool_result_middleware.read", toolName="edit")
    assert text.startswith("[ix] cart.py has 5 dependent files: medium risk.")
    assert "\n[ix] This turn's edits broke 5 sites" in text
    assert result(space, "tool_result_middleware.read", toolName="edit") == ""


def test_a_file_is_warned_of_once_whatever_is_edited_with_it(space):
    for other in ("a.py", "a.py", "b.py"):
        approval(space, "cart.py", other, config={"preEditGate": "warn"})
    assert result(space, "tool_result_middleware.read", toolName="edit").count("cart.py has") == 1


@pytest.mark.parametrize("wrapping", ["none", "tool search", "code mode"])
def test_hints_and_lessons_come_with_a_commands_result(space, wrapping):
    space.cli("lessons", "add", NO_YAML, "Run pip install pyyaml")
    command = {"command": "grep -rn total . && python app.py"}
    ended = {"content": [], "details": {"status": "completed", "exitCode": 1, "aggregated": NO_YAML}}
    call = {
        "none": {"args": command, "result": ended},
        "tool search": {
            "toolName": "tool_call",
            "args": {"id": "exec", "args": command},
            "result": {"details": {"result": ended}},
        },
        "code mode": {
            "args": dict.fromkeys(("code", "command"), f"return {{r: await exec({json.dumps(command)})}}"),
            "result": {"details": {"status": "completed", "value": {"r": ended["details"]}}},
        },
    }[wrapping]
    text = result(space, config={"grepIntercept": True}, **call)
    assert "pip install pyyaml" in text
    assert "[ix] total: function at cart.py:1-2" in text


def test_a_body_comes_with_a_result_that_does_not_hold_it(space):
    def hint(command, output):
        ended = {"content": [], "details": {"status": "completed", "exitCode": 0, "aggregated": output}}
        return result(space, config={"grepIntercept": True}, args={"command": command}, result=ended)

    assert not hint("grep -A 5 'def total' cart.py | cut -c 1-80", FILES["cart.py"])
    assert "\n2\t    return a - b" in hint("grep -n 'def total' cart.py", "1:def total(a, b):")


def prompt(space, text, agent="main", session="s", config=None, trigger="user"):
    context = {"agentId": agent, "sessionId": session, "trigger": trigger}
    return answer(space, recorded(space, "before_prompt_build.local", config, context, prompt=text))


def test_a_prompt(space):
    assert "in global" in tool(space, "memory_store", text=DEPLOY)["text"]
    store(space, "Ship the new checkout", "--category", "goal")
    first = prompt(space, "How do I deploy to staging? And total() in cart.py subtracts wrongly.")
    assert [word in first["prependContext"] for word in (DEPLOY, "new checkout", "cart.py")] == [True] * 3
    assert "memory_store" in first["appendSystemContext"]
    assert "new checkout" not in prompt(space, "deploy to staging", session="other")["prependContext"]
    lists = {"autoRecallAgents": ["ops"], "autoCaptureAgents": ["ops"]}
    assert prompt(space, "deploy to staging", session="third", config=lists) == {}
    everyone = prompt(space, "deploy to staging", session="fourth", config={key: [] for key in lists})
    assert list(everyone) == ["prependContext", "appendSystemContext"]
    assert "prependContext" not in prompt(space, "deploy to staging", session="beat", trigger="heartbeat")
    assert "prependContext" not in prompt(space, "deploy to staging")
    answer(space, recorded(space, "session_end.new", ctx={"sessionId": "s"}))
    assert DEPLOY in prompt(space, "deploy to staging")["prependContext"]


def test_a_workspace_outside_git_has_its_documents_and_its_own_config(box):
    plain = box.repo({"guide.md": "# Keys\nRotate the signing keys with keyctl."}, "plain", git=False)
    assert "guide.md:1" in tool(plain, "document_search", query="signing keys")["text"]
    off = {"documents": {"enabled": False}, "somethingOfMemex": {"x": 1}}
    assert tool(plain, "document_search", config=off, query="signing keys")["text"] == "Nothing found."


def ending(space, steps, text="Why is the zeppelin importer slow?", **context):
    """A session in the form of the recorded one."""
    payload = recorded(space, "agent_end.local", ctx=context)
    user, call, done, reply = (payload["event"]["messages"][at] for at in (0, 5, 6, -4))
    messages = [user | {"content": [{"type": "text", "text": text}], "timestamp": int(time.time() * 1000)}]
    for number, (command, code, output) in enumerate(steps):
        made = call["content"][0] | {"id": f"c{number}", "arguments": {"command": command}}
        details = done["details"] | {"exitCode": code, "aggregated": output}
        messages += [call | {"content": [made]}, done | {"toolCallId": f"c{number}", "details": details}]
    payload["event"]["messages"] = [*messages, reply]
    return payload


FIX = [("python app.py", 1, NO_YAML), ("pip install pyyaml", 0, ""), ("python app.py", 0, "")]


@pytest.mark.parametrize("switch", ["hooks", "disable", "purge"])
def test_a_turn_that_was_off_or_erased_stays_out_when_the_session_is_handed_over_again(box, space, switch):
    steps = [(command.replace("pyyaml", "wombat"), *rest) for command, *rest in FIX]
    first = ending(space, steps, "a wombat")
    if switch == "disable":
        space.cli("disable")
    answer(space, first | {"config": {"hooks": switch != "hooks"}})
    space.cli(*(("purge", "--all", "--yes") if switch == "purge" else ("enable",)))
    second = ending(space, [], "after")
    second["event"]["messages"][:0] = first["event"]["messages"]
    answer(space, second)
    assert [text[:5] for text in listed(space, "--source", "exchange", "--agent", "main")] == ["after"]
    assert files_holding(box, "wombat") == []


def test_the_model_is_asked_once_to_tell_the_user_of_a_broken_setting(box, space):
    box.configure("keep_exchanges = off")
    said = [str(answer(space, recorded(space, "before_prompt_build.local"))) for _ in range(2)]
    assert ["config.toml, line 1" in text for text in said] == [True, False]


def test_the_end_of_a_turn_teaches_once_and_only_this_agent_recalls_it(space):
    payload = ending(space, FIX, agentId="ops")
    for _ in range(2):
        assert answer(space, payload) == {}
    assert [(row["tried"], row["seen"]) for row in space.json("lessons", "list")["results"]] == [
        ("pip install pyyaml", 1)
    ]
    assert len(listed(space, "--source", "exchange", "--agent", "ops")) == 1
    question = "Remind me why the zeppelin importer is slow?"
    assert "Assistant: Done." in prompt(space, question, "ops", "later")["prependContext"]
    assert "prependContext" not in prompt(space, question, "main", "later")
    assert "prependContext" not in prompt(space.box.repo({"a.py": ""}, "other"), question, "ops", "later2")


def ended_late(code, output, **more):
    """What `process` answers to a poll."""
    details = {"status": "completed", "sessionId": "clear-basil", "exitCode": code, "aggregated": output}
    text = f"{output}\n\nProcess exited with code {code}."
    return {"content": [{"type": "text", "text": text}], "details": details | more}


def slow_session(space, steps, is_stored=False):
    """Each command is left running, and polled twice unless its code is None."""
    payload = ending(space, [])
    user, reply = payload["event"]["messages"]
    running = recorded(space, "after_tool_call.exec_still_running")["event"]["result"]
    poll = {"action": "poll", "sessionId": "clear-basil"}
    messages = [user | {"timestamp": STARTED}]
    for command, code, output in steps:
        polls = [] if code is None else [("process", poll, ended_late(code, output))] * 2
        for name, arguments, outcome in [("exec", {"command": command}, running), *polls]:
            call = {"type": "toolCall", "id": "c", "name": name, "arguments": arguments}
            kept = {"content": outcome["content"]} if is_stored else outcome
            messages += [
                {"role": "assistant", "content": [call]},
                {"role": "toolResult", "toolCallId": "c", **kept},
            ]
    payload["event"]["messages"] = [*messages, reply]
    return payload


@pytest.mark.parametrize("is_stored", [False, True])
def test_commands_that_end_late_teach_once(space, is_stored):
    for form in (is_stored, not is_stored):
        answer(space, slow_session(space, FIX, form))
        learnt = space.json("lessons", "list")["results"]
        assert [(row["tried"], row["seen"]) for row in learnt] == [("pip install pyyaml", 1)]


def test_a_command_that_is_still_running_has_fixed_nothing(space):
    answer(space, slow_session(space, [*FIX[:2], ("python app.py", None, "")], is_stored=True))
    assert space.json("lessons", "list")["results"] == []


def test_a_late_failure_gets_its_lesson_unless_it_was_stopped(space):
    space.cli("lessons", "add", NO_YAML, "Run pip install pyyaml")
    poll = {"toolName": "process", "args": {"action": "poll", "sessionId": "clear-basil"}}
    assert result(space, result=ended_late(143, NO_YAML, exitReason="manual-cancel"), **poll) == ""
    assert "pip install pyyaml" in result(space, result=ended_late(1, NO_YAML), **poll)


def test_private_text_is_masked_where_it_returns(box, space):
    steps = [FIX[0], ("pip install pyyaml --index moonbase", 0, ""), FIX[2]]
    answer(space, ending(space, steps, "Use the index <private>moonbase</private>"))
    assert space.json("lessons", "status")["lessons"] == 1
    assert files_holding(box, "moonbase") == []


def test_wrapped_calls_teach_and_heartbeats_are_not_kept(space):
    payload = ending(space, [("await exec(…)", 0, "")], "Read HEARTBEAT.md", trigger="heartbeat")
    payload["event"]["messages"][1]["content"][0]["arguments"]["code"] = "await exec(…)"
    nested = recorded(space, "agent_end.local")["event"]["messages"][-3]
    for command, code, output in FIX:
        result = {"content": [], "details": {"status": "completed", "exitCode": code, "aggregated": output}}
        inner = {
            "parentToolCallId": "c0",
            "toolName": "exec",
            "input": {"command": command},
            "result": result,
        }
        payload["event"]["messages"].append(nested | {"details": nested["details"] | inner})
    answer(space, payload)
    payload["ctx"]["trigger"] = "user"
    answer(space, payload)
    assert space.json("lessons", "status")["lessons"] == 1
    assert listed(space, "--source", "exchange", "--agent", "main") == []


def test_an_edit_and_the_end_of_a_session_map_the_workspace(box, space):
    for name, capture in (("first", "after_tool_call.edit_ok"), ("second", "session_end.shutdown")):
        space.write({"cart.py": f"def {name}(): ...\n"})
        answer(space, recorded(space, capture))
        box.wait_for_maps()
        assert space.json("status")["staleFiles"] == 0
    answer(home := Repo(box, box.home), recorded(home, "session_end.new"))
    assert len(list(box.state.glob("cache/graphs/*"))) == 1


def test_the_chat_and_terminal_commands(box, space):
    def chat(words):
        return answer(space, recorded(space, "command_context", args=words))["text"]

    assert "paused" in chat("pause")
    assert chat("").startswith("Lessons are paused")
    assert chat("export --output x").startswith("Usage: /xp")
    for name, words in (("a", ["-o", "a"]), ("b", ["--output=b"]), ("c", ["-oc"])):
        asked = {"hook": "cli", "event": {"words": ["export", *words], "cwd": str(box.root)}}
        assert not answer(space, asked | {"workspace": str(space.path)})["isError"]
        assert json.loads((box.root / name).read_text()) == []
    for verb in ("status", "diagnose", "distill", "export"):
        asked = {"hook": "cli", "event": {"words": [verb, "--json"]}, "workspace": str(space.path)}
        assert isinstance(json.loads(answer(space, asked)["text"]), dict | list)
    unmade = recorded(space, "command_context", args="resume") | {"workspace": str(box.root / "unmade")}
    assert not answer(space, unmade)["isError"]
    assert chat("status").startswith("Lessons are active")


def terminal(space, *words):
    return answer(space, {"hook": "cli", "event": {"words": words}, "workspace": str(space.path)})


def test_the_terminal_command_answers_as_the_command_line_does(space):
    talk = Transcript(space).prompt("Go")
    for _ in range(4):
        talk.bash("make", "fatal: unable to reach the cache", 2)
    talk.reply("No.").stop()
    for fix in ("pip install pyyaml", "Run pip install pyyaml first"):
        space.json("lessons", "add", NO_YAML, fix)
    for line, sign in {
        "status --format LLM": "lessons=2",
        "diagnose": "attempts 4",
        "diagnose --format=llm": "attempts=4",
        "distill --dry-run": "Would merge 1 lesson",
        "export -o /dev/stdout": "pyyaml",
        "export --format text": "--help",
        "export -o .": "Is a directory",
    }.items():
        done = space.cli("lessons", *line.split())
        said = terminal(space, *line.split())
        assert sign in said["text"]
        assert said["isError"] == bool(done.returncode)
        if not said["isError"]:
            assert said["text"] == done.stdout.strip()


@pytest.mark.parametrize("verb", TERMINAL)
def test_the_terminal_command_takes_every_option_of_the_command_line(space, verb):
    offered = re.findall(r"(?<![\w-])--?[a-z-]+", terminal(space, verb, "--help")["text"])
    options = {name for option in lessons_command.commands[verb].params for name in option.opts}
    assert options <= set(offered)


def test_the_chat_tells_of_a_failure_and_of_a_setting_without_effect(box, space):
    said = answer(space, recorded(space, "command_context", args="unpublish --help"))
    assert said["isError"]
    assert "no one published lesson has the id --help" in said["text"]
    box.configure("colour = 1")
    said = answer(space, recorded(space, "command_context", args="status"))
    assert not said["isError"]
    assert "\nix-hooks: colour in " in said["text"]
