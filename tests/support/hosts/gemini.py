"""Gemini CLI: a replay of its captures, and the real program."""

import hashlib
import json
import re
import uuid
from datetime import UTC, datetime

from tests.support import real_host, replay
from tests.support.real_host import KEY, Step

# Where a hook's context reaches the model. At SessionStart it does too, but breaks a slash command.
DELIVERING = ("BeforeAgent", "AfterTool")
SAMPLES = {"edit": "BeforeTool.replace", "prompt": "BeforeAgent"}
SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


def now():
    return datetime.now(UTC).isoformat()


def shell_result(output, status=0):
    lines = [f"Output: {output.rstrip() or '(empty)'}", f"Exit Code: {status}" if status else ""]
    text = "\n".join(filter(None, [*lines, "Process Group PGID: 7750"]))
    return f"<untrusted_context>\n{text}\n</untrusted_context>"


class Transcript:
    """Writes rows as the host does."""

    def __init__(self, home, project, session):
        self.path = home / f".gemini/tmp/{project.name}/chats/session-2026-12-25T18-08-{session[:8]}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        (self.path.parents[1] / ".project_root").write_text(str(project))
        self.ids = []
        checksum = hashlib.sha256(str(project).encode()).hexdigest()
        self.write({"sessionId": session, "projectHash": checksum, "startTime": now(), "kind": "main"})
        self.user("<session_context>\nThis is the Gemini CLI.\n</session_context>")

    def write(self, row):
        with self.path.open("a") as file:
            file.write(json.dumps(row, separators=(",", ":")) + "\n")
        return row

    def message(self, kind, content, **more):
        self.ids.append(str(uuid.uuid4()))
        row = self.write({"id": self.ids[-1], "timestamp": now(), "type": kind, "content": content, **more})
        self.write({"$set": {"lastUpdated": now()}})
        return row

    def user(self, *texts, typed=None):
        shown = {"displayContent": [{"text": typed}]} if typed else {}
        self.message("user", [{"text": text} for text in texts], **shown)

    def schedule(self, tool, given, remark=""):
        call = {"id": f"{tool}_{uuid.uuid4().hex}", "name": tool, "args": given, "status": "scheduled"}
        return self.write(self.message("gemini", remark) | {"toolCalls": [call]})

    def finish(self, row, output, status="success", shown=""):
        (call,) = row["toolCalls"]
        parts = [
            {"functionResponse": {"id": call["id"], "name": call["name"], "response": {"output": output}}}
        ]
        self.write(row | {"toolCalls": [call | {"status": status, "result": parts, "resultDisplay": shown}]})
        self.message("user", parts)

    def call(self, tool, given, output, **more):
        self.finish(self.schedule(tool, given), output, **more)

    def compact(self, *kept):
        """Record a compaction that keeps these prompts, each with an answer."""
        removed = self.ids[1:]
        self.user("<state_snapshot>The work so far.</state_snapshot>")
        self.message("gemini", [{"text": "Got it. Thanks for the additional context!"}])
        for prompt in kept:
            self.user(prompt)
            self.message("gemini", [{"text": "An answer."}])
        self.write({"$patch": {"removeIds": removed}})


class Replay(replay.Replay):
    name = "gemini"
    samples = SAMPLES

    def send(self, capture, **fields):
        """Send an event to the entries that match it. Return the context as it is wrapped, or the refusal."""
        payload = self.payload(capture) | {"session_id": self.session, "timestamp": now()} | fields
        payload["transcript_path"] = str(self.transcript.path)
        event = payload["hook_event_name"]
        registered = json.loads((self.box.home / ".gemini/extensions/ix-hooks/hooks/hooks.json").read_text())
        told = ""
        for group in registered["hooks"].get(event, []):
            if "tool_name" in payload and not re.search(group.get("matcher", ""), payload["tool_name"]):
                continue
            for hook in group["hooks"]:
                assert hook["timeout"] >= 1000
                variables = dict.fromkeys(("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"), str(self.repo.path))
                told += self.received(
                    event, json.loads(self.run(hook["command"], payload, env=variables) or "{}")
                )
        return told

    def received(self, event, reply):
        if reply.get("decision") == "deny":
            assert event == "BeforeTool"
            return f"Tool execution blocked: {reply['reason']}"
        context = reply.get("hookSpecificOutput", {}).get("additionalContext")
        if not context:
            return ""
        assert event in DELIVERING
        return f"<hook_context>{context.replace('<', '&lt;').replace('>', '&gt;')}</hook_context>"

    def begin(self, prompt):
        self.transcript = Transcript(self.box.home, self.repo.path, self.session)
        return self.send("SessionStart") + self.prompt(prompt)

    def prompt(self, text):
        self.request = text
        told = self.send("BeforeAgent", prompt=text)
        self.transcript.user(text, *filter(None, [told]), typed=told and text)
        return told

    def call(self, tool, given, result, shown="", work=lambda: None):
        row = self.transcript.schedule(tool, given)
        if refusal := self.send("BeforeTool.replace", tool_name=tool, tool_input=given):
            self.transcript.finish(row, refusal, status="error")
            return refusal
        work()
        response = {"llmContent": result, "returnDisplay": shown}
        told = self.send("AfterTool.replace", tool_name=tool, tool_input=given, tool_response=response)
        self.transcript.finish(row, f"{result}\n\n{told}".rstrip(), shown=shown)
        return told

    def shell(self, command, output="", status=0):
        return self.call("run_shell_command", {"command": command}, shell_result(output, status), output)

    def edit(self, path, old, new):
        file = self.repo.path / path
        given = {"file_path": str(file), "old_string": old, "new_string": new, "instruction": "Change it"}
        shown = {"filePath": str(file), "originalContent": file.read_text(), "isNewFile": False}
        result = f"Successfully modified file: {file} (1 replacements)."
        return self.call("replace", given, result, shown, lambda: self.replace_in_file(path, old, new))

    def stop(self, reply):
        self.transcript.message("gemini", reply)
        return self.send("AfterAgent", prompt=self.request, prompt_response=reply)


class Real(real_host.RealHost):
    name = "gemini"
    program = ".bin/gemini"

    def launch(self, url, prompt):
        (self.box.home / ".gemini/settings.json").write_text(json.dumps(SETTINGS))
        return ["-p", prompt, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"], {
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_TELEMETRY_ENABLED": "false",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def shell(self, command):
        return Step("run_shell_command", {"command": command, "description": "Run a command"})

    def edit(self, path, old, new):
        given = {"file_path": str(path), "old_string": old, "new_string": new, "instruction": "Change it"}
        return Step("replace", given)

    def answer(self, route, body, model):
        if route.endswith(":countTokens"):
            return {"totalTokens": 10}
        if "generatecontent" not in route.lower():
            return None
        step = model.next_step(body)
        part = {"functionCall": {"name": step.tool, "args": step.given}} if step.tool else {"text": step.text}
        reply = {
            "candidates": [
                {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
            ],
            "usageMetadata": {"promptTokenCount": step.tokens, "totalTokenCount": step.tokens + 1},
        }
        return [json.dumps(reply)] if ":stream" in route else reply
