"""Cursor, as its documentation describes it. It cannot be run here, so there is no `Real`."""

import json
import re
import uuid

from tests.support import replay

SAMPLES = {"edit": "preToolUse.Write", "prompt": "beforeSubmitPrompt"}
# What each event's reply may hold. That of any other must be empty.
_REPLIES = {
    "sessionStart": {"additional_context"},
    "beforeSubmitPrompt": {"continue", "additional_context"},
    "postToolUse": {"additional_context"},
    "postToolUseFailure": {"additional_context"},
}


class Replay(replay.Replay):
    name = "cursor"
    samples = SAMPLES

    def __init__(self, repo, env=None):
        super().__init__(repo, env)
        self.generation = self.session
        self.roots = [str(repo.path)]
        self.transcript = None  # its path is null unless a test writes one

    def begin(self, prompt):
        return self.send("sessionStart", session_id=self.session) + self.prompt(prompt)

    def prompt(self, text):
        self.generation = str(uuid.uuid4())
        return self.send("beforeSubmitPrompt", prompt=text)

    def shell(self, command, output="", status=0):
        told = self.send("afterShellExecution", command=command, output=output)
        given = {"command": command, "cwd": ""}
        if status:
            error = output or f"Command failed with exit code {status}"
            return told + self.call("postToolUseFailure.Shell", given, error_message=error)
        result = json.dumps({"output": output, "exitCode": 0})
        return told + self.call("postToolUse.Shell", given, tool_output=result)

    def edit(self, path, old, new):
        self.replace_in_file(path, old, new)
        file = self.repo.path / path
        told = self.send("afterFileEdit", file_path=str(file), edits=[{"old_string": old, "new_string": new}])
        return told + self.call("postToolUse.Write", {"file_path": str(file), "content": file.read_text()})

    def stop(self, reply):
        return self.send("afterAgentResponse", text=reply) + self.send("stop")

    def call(self, capture, given, **fields):
        return self.send(capture, tool_input=given, tool_use_id=str(uuid.uuid4()), **fields)

    def event(self, capture, **fields):
        return self.payload(capture) | {
            "conversation_id": self.session,
            "generation_id": self.generation,
            "workspace_roots": self.roots,
            "transcript_path": self.transcript and str(self.transcript),
            **fields,
        }

    def send(self, capture, **fields):
        """Run the entries that match an event, in Cursor's home, and return what the model gets."""
        payload, home = self.event(capture, **fields), self.box.home / ".cursor"
        name, registered = payload["hook_event_name"], json.loads((home / "hooks.json").read_text())
        assert registered["version"] == 1
        env = dict.fromkeys(("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"), self.roots[0])
        told = ""
        for entry in registered["hooks"].get(name, []):
            if re.search(entry.get("matcher", ""), payload.get("tool_name", "")):
                reply = json.loads(self.run(entry["command"], payload, cwd=home, env=env) or "{}")
                assert reply.keys() <= _REPLIES.get(name, set())
                assert reply.get("continue", True) is True
                assert len(reply.get("additional_context", "")) <= 10_000
                told += reply.get("additional_context", "")
        return told
