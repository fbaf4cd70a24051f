"""Codex CLI: a replay of its captures, and the real program against a model that speaks the Responses API."""

import json
import re
import uuid
from datetime import UTC, datetime

from tests.support import real_host, replay
from tests.support.real_host import KEY, Step

_DELIVERING = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")
# Those that would reach for the network, or outlive the run.
_FEATURES_OFF = """apps remote_plugin api_key_model_discovery daemon_auto_start daemon_updates
    enable_request_compression unbounded_connection_retries"""


def patch_of(path, old, new):
    lines = [f"-{line}" for line in old.split("\n")] + [f"+{line}" for line in new.split("\n")]
    return "\n".join(["*** Begin Patch", f"*** Update File: {path}", "@@", *lines, "*** End Patch\n"])


class Rollout:
    """A transcript that is being written."""

    def __init__(self, home, session, directory, **meta):
        self.path = home / f".codex/sessions/2026/12/25/rollout-2026-12-25T18-11-00-{session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.directory = directory
        self.row("session_meta", id=session, session_id=session, cwd=str(directory), **meta)

    def row(self, kind, /, **payload):
        row = {"timestamp": datetime.now(UTC).isoformat(), "type": kind, "payload": payload}
        with self.path.open("a") as file:
            file.write(json.dumps(row, separators=(",", ":")) + "\n")

    def item(self, kind, /, **item):
        self.row("event_msg", type="item_completed", item={"type": kind, "id": uuid.uuid4().hex} | item)

    def message(self, role, text):
        self.row("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])

    def prompt(self, text, is_queued=False):
        if not is_queued:
            self.row("event_msg", type="task_started", turn_id=uuid.uuid4().hex)
        self.message("user", text)
        self.item("UserMessage", content=[{"type": "text", "text": text}])

    def call(self, call, tool, **given):
        self.row("response_item", type="function_call", name=tool, arguments=json.dumps(given), call_id=call)

    def result(self, call, output):
        self.row("response_item", type="function_call_output", call_id=call, output=output)

    def command(self, call, command, output="", status=0, **further):
        item = {"id": call, "command": ["/bin/bash", "-lc", command], "cwd": self.directory.as_uri()}
        item |= {"status": "failed" if status else "completed", "aggregated_output": output}
        self.item("CommandExecution", **item | {"exit_code": status} | further)

    def answer(self, text):
        self.item("AgentMessage", content=[{"type": "Text", "text": text}])
        self.message("assistant", text)


class Replay(replay.Replay):
    name = "codex"
    samples = {"edit": "PreToolUse.apply_patch", "prompt": "UserPromptSubmit"}  # noqa: RUF012

    def begin(self, prompt):
        self.rollout = Rollout(self.box.home, self.session, self.repo.path)
        self.rollout.message("user", "<environment_context></environment_context>")
        self.turn = ""
        return self.send("SessionStart") + self.prompt(prompt)

    def prompt(self, text):
        self.turn = uuid.uuid4().hex
        told = self.send("UserPromptSubmit", prompt=text)
        self.rollout.prompt(text)
        return told

    def shell(self, command, output="", status=0):
        call = {"tool_input": {"command": command}, "tool_use_id": f"call_{uuid.uuid4().hex}"}
        self.rollout.call(call["tool_use_id"], "exec_command", cmd=command)
        told = self.send("PreToolUse.Bash", **call)
        self.rollout.command(call["tool_use_id"], command, output, status)
        told += self.send("PostToolUse.Bash", **call, tool_response=output)
        self.rollout.result(call["tool_use_id"], f"Process exited with code {status}\nOutput:\n{output}")
        return told

    def edit(self, path, old, new):
        call = {"tool_input": {"command": patch_of(path, old, new)}, "tool_use_id": uuid.uuid4().hex}
        told = self.send("PreToolUse.apply_patch", **call)
        self.replace_in_file(path, old, new)
        change = {"type": "update", "unified_diff": f"@@ -1 +1 @@\n-{old}\n+{new}\n", "move_path": None}
        self.rollout.item("FileChange", changes={str(self.repo.path / path): change}, status="completed")
        return told + self.send("PostToolUse.apply_patch", **call)

    def stop(self, reply):
        self.rollout.answer(reply)
        told = self.send("Stop", last_assistant_message=reply)
        self.rollout.row("event_msg", type="task_complete")
        return told

    def payload(self, capture):
        """Write the transcript's row for a failed command too, since nothing else shows that it failed."""
        payload = super().payload(capture)
        if capture.endswith(".failed"):
            rollout = Rollout(self.box.home, payload["session_id"], self.repo.path)
            rollout.command(payload["tool_use_id"], payload["tool_input"]["command"], status=3)
            payload["transcript_path"] = str(rollout.path)
        return payload

    def send(self, capture, **fields):
        payload = self.payload(capture) | {"session_id": self.session} | fields
        payload["transcript_path"] = str(self.rollout.path)
        if "turn_id" in payload:
            payload["turn_id"] = self.turn
        name, told = payload["hook_event_name"], ""
        for group in json.loads((self.box.home / ".codex/hooks.json").read_text())["hooks"].get(name, []):
            if re.search(group.get("matcher", ""), payload.get("tool_name", "")):
                told += "".join(
                    _delivered(name, self.run(each["command"], payload)) for each in group["hooks"]
                )
        if told:
            self.rollout.message("developer", told)
        return told


def _delivered(name, printed):
    """Read a reply. Codex drops the whole of one that has a key or a decision which it does not know."""
    output = json.loads(printed or "{}")
    specific = output.get("hookSpecificOutput", {})
    assert output.keys() <= {"hookSpecificOutput", "systemMessage"}
    assert specific.get("permissionDecision", "deny") == "deny"
    if not specific:
        return ""
    assert specific["hookEventName"] == name in _DELIVERING
    return specific.get("additionalContext", "") + specific.get("permissionDecisionReason", "")


class Real(real_host.RealHost):
    name = "codex"
    program = "@openai/codex/bin/codex.js"
    model = "gpt-5.5"
    bypasses_trust = True
    subagent_steps = ()

    def launch(self, url, prompt):
        provider = f'{{name="mock",base_url="{url}/v1",env_key="MOCK_KEY",wire_api="responses"}}'
        settings = ['model_provider="mock"', f"model_providers.mock={provider}", 'web_search="disabled"']
        settings += ["analytics.enabled=false", "feedback.enabled=false", "check_for_update_on_startup=false"]
        # The sandbox would let the shell write a home that is under /tmp, which a real one is not.
        settings += ["sandbox_workspace_write.exclude_slash_tmp=true"]
        settings += [f"features.{feature}=false" for feature in _FEATURES_OFF.split()]
        arguments = ["exec", "-m", self.model, "--sandbox", "workspace-write"]
        arguments += [word for setting in settings for word in ("-c", setting)]
        if self.bypasses_trust:
            arguments.append("--dangerously-bypass-hook-trust")
        return [*arguments, *filter(None, [prompt])], {"MOCK_KEY": KEY}

    def shell(self, command, **further):
        return Step("exec_command", {"cmd": command, **further})

    def edit(self, path, old, new):
        return Step("apply_patch", patch_of(path, old, new))

    def answer(self, route, body, model):
        if not route.endswith("/responses"):
            return None
        # Newer models are offered their tools in the first message.
        body.setdefault("tools", body["input"][0].get("tools"))
        if "x-openai-subagent" in body.get("client_metadata", {}):
            model.side_requests.append(body)
            step = self.subagent_steps.pop(0) if self.subagent_steps else Step(text="Done.")
        else:
            step = model.next_step(body)
        usage = {"input_tokens": step.tokens, "output_tokens": 1, "total_tokens": step.tokens + 1}
        response = {"id": uuid.uuid4().hex, "usage": usage}
        events = [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "output_index": 0, "item": _item_of(step)},
            {"type": "response.completed", "response": response},
        ]
        return [json.dumps(event) for event in events]


def _item_of(step):
    if not step.tool:
        content = [{"type": "output_text", "text": step.text}]
        return {"type": "message", "role": "assistant", "id": f"msg_{uuid.uuid4().hex}", "content": content}
    namespace, _, name = step.tool.rpartition(".")
    call = {"call_id": f"call_{uuid.uuid4().hex}", "name": name, "namespace": namespace or None}
    if isinstance(step.given, str):
        return call | {"type": "custom_tool_call", "input": step.given}
    return call | {"type": "function_call", "arguments": json.dumps(step.given)}
