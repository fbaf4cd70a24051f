"""Writes a conversation as Claude Code would have recorded it."""

import json
import os
import uuid
from datetime import UTC, datetime

_SECONDS_A_ROW = 2
_SUMMARY = (
    "This session is being continued from a previous conversation that ran out of context. "
    "Summary: the user and the assistant worked on the project."
)


class Transcript:
    """`time` is that of the next row, and may be set."""

    def __init__(self, path, project, branch, time):
        self.path, self.project, self.branch, self.time = path, project, branch, time
        self.rows = []

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text("".join(f"{json.dumps(row)}\n" for row in self.rows))
        os.utime(self.path, (self.time, self.time))

    def user(self, content, **fields):
        self._add("user", message={"role": "user", "content": content}, **fields)

    def agent(self, text):
        self._assistant({"type": "text", "text": text})

    def read(self, path, content):
        file = str(self.project / path)
        details = {"type": "text", "file": {"filePath": file, "content": content}}
        self._call("Read", {"file_path": file}, content, details)

    def search(self):
        """Stands for a call of which nothing is known."""
        self._call("Glob", {"pattern": "*"}, "", {"filenames": []})

    def edit(self, path, content=""):
        """What changed is not known, so the edit names no text."""
        file = str(self.project / path)
        given = {"file_path": file, "old_string": "", "new_string": "", "replace_all": False}
        details = {"filePath": file, "oldString": "", "newString": "", "originalFile": content}
        self._call("Edit", given, f"The file {file} has been updated successfully.", details)

    def run(self, command, output):
        details = {"stdout": output, "stderr": "", "interrupted": False}
        self._call("Bash", {"command": command}, output, details)

    def fail(self, command, output):
        output = f"Exit code 1\n{output}"
        self._call("Bash", {"command": command}, output, f"Error: {output}", is_error=True)

    def todo(self, items):
        """Each item is its mark, as in `[x]`, and its text. An unknown mark means that it is under way."""
        statuses = {"x": "completed", " ": "pending"}
        todos = [
            {"content": text, "status": statuses.get(mark.lower(), "in_progress"), "activeForm": text}
            for mark, text in items
        ]
        self._call(
            "TodoWrite", {"todos": todos}, "Todos have been modified successfully.", {"newTodos": todos}
        )

    def choice(self, question, answer):
        questions = [{"question": question, "header": "Question", "options": [], "multiSelect": False}]
        output = f'User has answered your questions: "{question}"="{answer}".'
        details = {"questions": questions, "answers": {question: answer}}
        self._call("AskUserQuestion", {"questions": questions}, output, details)

    def compact(self):
        self._add("system", subtype="compact_boundary", content="Conversation compacted")
        self.user(_SUMMARY, isCompactSummary=True)

    def _call(self, tool, given, output, details, is_error=False):
        call = f"toolu_{uuid.uuid4().hex[:24]}"
        self._assistant({"type": "tool_use", "id": call, "name": tool, "input": given})
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": is_error}
        self.user([result], toolUseResult=details)

    def _assistant(self, block):
        message = {"id": f"msg_{uuid.uuid4().hex[:24]}", "type": "message", "role": "assistant"}
        stop = "tool_use" if block["type"] == "tool_use" else "end_turn"
        self._add("assistant", message={**message, "content": [block], "stop_reason": stop})

    def _add(self, kind, **fields):
        moment = datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds")
        row = {
            "parentUuid": self.rows[-1]["uuid"] if self.rows else None,
            "isSidechain": False,
            "type": kind,
            "uuid": str(uuid.uuid4()),
            "timestamp": moment.replace("+00:00", "Z"),
            "userType": "external",
            "cwd": str(self.project),
            "sessionId": self.path.stem,
            "gitBranch": self.branch,
        }
        self.rows.append(row | fields)
        self.time += _SECONDS_A_ROW
