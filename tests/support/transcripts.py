"""Transcripts made of the rows that Claude Code was recorded writing."""

import json
import uuid
from datetime import UTC, datetime, timedelta

from tests.support.sandbox import CAPTURES

RECORDED = CAPTURES / "transcript.error-fix-pass.jsonl"
ROWS = [json.loads(line) for line in RECORDED.read_text().splitlines()]
PROMPT, RESULT = [row for row in ROWS if row["type"] == "user"][:2]
REPLY = [row for row in ROWS if row["type"] == "assistant"][-1]
NO_YAML = "ModuleNotFoundError: No module named 'yaml'"


class Transcript:
    def __init__(self, repo, session="earlier", days_ago=0, live=False):
        """The rows of a `live` one are dated as they are written."""
        self.repo, self.session, self.live = repo, session, live
        self.time = datetime.now(UTC) - timedelta(days=days_ago, minutes=30)
        folder = "".join(c if c.isalnum() else "-" for c in str(repo.path))
        self.path = repo.box.home / ".claude/projects" / folder / f"{session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()

    def line(self, like, content, **fields):
        self.time = datetime.now(UTC) if self.live else self.time + timedelta(seconds=1)
        message = like["message"] | {"content": content}
        message |= {"id": f"msg_{uuid.uuid4().hex}"} if "id" in message else {}
        row = {key: value for key, value in like.items() if key != "toolUseResult"}
        row |= {"message": message, "uuid": str(uuid.uuid4()), "sessionId": self.session}
        row |= {"cwd": str(self.repo.path), "timestamp": self.time.isoformat().replace("+00:00", "Z")}
        return json.dumps(row | fields) + "\n"

    def write(self, text):
        with self.path.open("a") as file:
            file.write(text)
        return self

    def prompt(self, text, **fields):
        return self.write(self.line(PROMPT, text, **fields))

    def reply(self, text):
        return self.write(self.line(REPLY, [{"type": "text", "text": text}]))

    def tool(self, name, given, output="", failed=False):
        call = f"toolu_{uuid.uuid4().hex}"
        self.write(self.line(REPLY, [{"type": "tool_use", "id": call, "name": name, "input": given}]))
        result = {"type": "tool_result", "content": output, "is_error": failed, "tool_use_id": call}
        return self.write(self.line(RESULT, [result]))

    def bash(self, command, output="", status=0):
        return self.tool(
            "Bash", {"command": command}, f"Exit code {status}\n" * bool(status) + output, bool(status)
        )

    def ask(self, text, env=None):
        """A prompt as the host takes it: first the hook, and then the row."""
        fields = {"session_id": self.session, "transcript_path": str(self.path), "prompt": text}
        self.repo.hook("ix-recall", self.repo.payload("UserPromptSubmit", **fields), env=env)
        return self.prompt(text)

    def edit(self, path):
        return self.tool("Edit", {"file_path": str(self.repo.path / path)})

    def todos(self, *open_ones, done=()):
        entries = [{"content": text, "status": "completed"} for text in done]
        entries += [{"content": text, "status": "pending"} for text in open_ones]
        return self.tool("TodoWrite", {"todos": entries})

    def choice(self, question, answer):
        call = f"toolu_{uuid.uuid4().hex}"
        given = {"questions": [{"question": question, "options": [], "multiSelect": False}]}
        self.write(
            self.line(REPLY, [{"type": "tool_use", "id": call, "name": "AskUserQuestion", "input": given}])
        )
        result = {"type": "tool_result", "content": "User has answered your questions", "tool_use_id": call}
        return self.write(self.line(RESULT, [result], toolUseResult=given | {"answers": {question: answer}}))

    def fails_and_fixes(self, module):
        """Steps that teach a lesson."""
        self.bash("python app.py", f"ModuleNotFoundError: No module named '{module}'", 1)
        return self.bash(f"pip install {module}").bash("python app.py")

    def fork(self, session):
        copy = Transcript(self.repo, session, live=self.live)
        return copy.write(self.path.read_text().replace(f'"{self.session}"', f'"{session}"'))

    def stop(self, env=None):
        """Run ix-learn as the host does, and wait for its work."""
        payload = self.repo.payload("Stop", session_id=self.session, transcript_path=str(self.path))
        assert self.repo.hook("ix-learn", payload, env=env) == {}
        self.repo.box.wait_for_maps()
        return self
