"""Copilot CLI, as a replay of its captures and as the real program."""

import json
import re
import uuid
from datetime import UTC, datetime
from pathlib import Path

from tests.support import replay
from tests.support.real_host import KEY, RealHost, Step

SAMPLES = {"edit": "camel.preToolUse.edit", "prompt": "camel.userPromptSubmitted"}
SPEAKING = ("sessionStart", "subagentStart", "userPromptSubmitted", "preToolUse", "postToolUse")


class Replay(replay.Replay):
    name = "copilot"
    samples = SAMPLES

    def __init__(self, repo, env=None):
        super().__init__(repo, env)
        self.home = Path(self.env.get("COPILOT_HOME", self.box.home / ".copilot"))
        self.transcript = self.home / "session-state" / self.session / "events.jsonl"
        self.shown = []  # to the user

    def begin(self, prompt):
        context = {"cwd": str(self.repo.path), "branch": "main"}
        self.record("session.start", sessionId=self.session, context=context)
        return self.send("sessionStart", source="new", initialPrompt=prompt) + self.prompt(prompt)

    def prompt(self, text):
        told = self.send("userPromptSubmitted", prompt=text)
        self.record("user.message", content=text, transformedContent=f"{text}\n\n{told}", delivery="idle")
        return told

    def shell(self, command, output="", status=0):
        text = f"{output.rstrip()}\n<shellId: 1 completed with exit code {status}>"
        return self.call("bash", {"command": command, "description": "Run a command"}, lambda: text)

    def edit(self, path, old, new):
        file = self.repo.path / path

        def make():
            self.replace_in_file(path, old, new)
            return f"File {file} updated with changes."

        return self.call("edit", {"path": str(file), "old_str": old, "new_str": new}, make)

    def stop(self, reply):
        self.record("assistant.message", content=reply, toolRequests=[])
        fields = {"transcriptPath": str(self.transcript), "stop_hook_active": False}
        return self.send("agentStop", stopReason="end_turn", **fields)

    def call(self, tool, given, run, **fields):
        """Make a call, unless a hook refuses it. `run` does the work, and returns the result's text."""
        call = uuid.uuid4().hex
        self.record("assistant.message", content="", toolRequests=[{"toolCallId": call, "name": tool}])
        self.record("tool.execution_start", toolCallId=call, toolName=tool, arguments=given)
        fields |= {"toolName": tool, "toolArgs": given}
        before = self.send("preToolUse", **fields)
        if before.startswith("Denied"):
            self.record("tool.execution_complete", toolCallId=call, success=False, error={"message": before})
            return before
        text = run()
        result = {"resultType": "success", "textResultForLlm": text}
        if after := self.send("postToolUse", toolResult=result, **fields):
            text += f'\n\nTool "{tool}" succeeded. Additional guidance from postToolUse hooks:\n{after}'
        self.record("tool.execution_complete", toolCallId=call, success=True, result={"content": text})
        return before + after

    def send(self, event, **fields):
        """Run the entries that match an event, and return what the model would be given."""
        moment = datetime.now(UTC).timestamp() * 1000
        payload = {"sessionId": self.session, "timestamp": int(moment), "cwd": str(self.repo.path)} | fields
        env = dict.fromkeys(("COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"), str(self.repo.path))
        told = ""
        for file in self.home.glob("hooks/*.json"):
            for entry in json.loads(file.read_text())["hooks"].get(event, []):
                if re.fullmatch(entry.get("matcher", ".*"), fields.get("toolName", "")):
                    told += self._heard(
                        event, json.loads(self.run(entry["command"], payload, env=env) or "{}")
                    )
        return told

    def _heard(self, event, reply):
        if reply.get("type") == "progress":
            self.shown.append(reply["message"])
            return ""
        context = reply.get("additionalContext", "")[:10_000] if event in SPEAKING else ""
        if event == "preToolUse" and reply.get("permissionDecision") == "deny":
            return f"Denied by preToolUse hook: {reply['permissionDecisionReason']}\n{context}"
        return context

    def record(self, kind, **data):
        row = {
            "type": kind,
            "data": data,
            "id": str(uuid.uuid4()),
            "timestamp": datetime.now(UTC).isoformat(),
        }
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        with self.transcript.open("a") as file:
            file.write(json.dumps(row) + "\n")


class Real(RealHost):
    name = "copilot"
    program = ".bin/copilot"

    def launch(self, url, prompt):
        return ["-p", prompt, "--allow-all-tools", "--no-auto-update"], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "scripted",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
        }

    def answer(self, route, body, model):
        """Treat the request for a summary as a side request, although it offers tools."""
        if "The history is being compacted" in str(body.get("messages", [""])[-1]):
            body = body | {"tools": []}
        return super().answer(route, body, model)

    def shell(self, command, **further):
        return Step("bash", {"command": command, "description": "Run a command", **further})

    def edit(self, path, old, new):
        return Step("edit", {"path": str(path), "old_str": old, "new_str": new})
