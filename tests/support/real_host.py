"""Drives a real host against a scripted model on loopback, in an environment built from nothing."""

import json
import os
import shutil
import signal
import subprocess
import uuid
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tests.support.host import strings
from tests.support.loopback import Loopback, QuietHandler
from tests.support.sandbox import BIN

KEY = "a-key-for-the-scripted-model"


@dataclass
class Step:
    """One reply of the model: a call of `tool` with `given`, or else a final `text`."""

    tool: str = ""
    given: object = None
    text: str = ""
    tokens: int = 10  # the size of the context that it reports, by which a compaction is provoked


@dataclass
class Run:
    requests: list  # those that offered tools. Titles and summaries are asked for without
    side_requests: list
    printed: str

    def received(self):
        """All the text in the model's last request, which holds the whole conversation."""
        return "\n".join(strings(self.requests[-1]))


class Model(Loopback):
    def __init__(self, host, steps):
        super().__init__(Handler)
        self.host, self.steps = host, list(steps)
        self.requests, self.side_requests = [], []

    def next_step(self, body):
        if not body.get("tools"):
            self.side_requests.append(body)
            return Step(text="Done.")
        self.requests.append(body)
        return self.steps.pop(0) if self.steps else Step(text="Done.")


class Handler(QuietHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.host.answer(self.path, body, self.server)
        if answer is None:
            self.send_error(404)
        elif isinstance(answer, dict):
            self.reply(200, json.dumps(answer).encode(), Content_Type="application/json")
        else:
            events = "".join(f"data: {each}\n\n" for each in answer)
            self.reply(200, events.encode(), Content_Type="text/event-stream")


class RealHost:
    """A host's own class says how it is started, what its tools are called, and how its model answers."""

    name: str
    program: str  # below `node_modules`

    def __init__(self, box, modules):
        self.box = box
        self.executable = Path(modules, self.program)
        scratch = box.root / f"{self.name}-tmp"
        scratch.mkdir(exist_ok=True)
        path = [BIN, os.path.dirname(shutil.which("node")), "/usr/bin", "/bin"]
        self.env = {
            **box.env,
            "PATH": os.pathsep.join(map(str, path)),
            "SHELL": "/bin/bash",
            "NO_COLOR": "1",
            "TMPDIR": str(scratch),
        }

    def launch(self, url, prompt):
        """Return the arguments and the variables of a headless run against the model at `url`."""
        raise NotImplementedError

    def shell(self, command):
        raise NotImplementedError

    def edit(self, path, old, new):
        """Return the step that replaces whole lines of the file at an absolute path."""
        raise NotImplementedError

    def answer(self, route, body, model):
        """Return a JSON object, a list of streamed events, or None. This one speaks Chat Completions."""
        if not route.endswith("/chat/completions"):
            return None
        step = model.next_step(body)
        message, ending = {"role": "assistant", "content": step.text}, "stop"
        if step.tool:
            function = {"name": step.tool, "arguments": json.dumps(step.given)}
            call = {"index": 0, "id": f"call_{uuid.uuid4().hex}", "type": "function", "function": function}
            message, ending = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
        usage = {"prompt_tokens": step.tokens, "completion_tokens": 1, "total_tokens": step.tokens + 1}
        reply = {"id": uuid.uuid4().hex, "created": 1, "model": body["model"], "usage": usage}
        choice = {"index": 0, "finish_reason": ending}
        if not body.get("stream"):
            return reply | {"object": "chat.completion", "choices": [choice | {"message": message}]}
        chunk = reply | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
        return [json.dumps(chunk), "[DONE]"]

    def set_up(self):
        done = self.box.run("ix-hooks", "setup", self.name, env=self.env)
        assert done.returncode == 0, done.stderr
        return self

    def session(self, repo, prompt, steps=(), *, args=(), env=None):
        """Run one headless session, and wait for the background work that its hooks began."""
        output = self.box.root / f"{self.name}-output"
        # A file and not a pipe, which a hook's detached child could hold open.
        with closing(Model(self, steps)) as model, output.open("w") as file:
            model.start()
            arguments, variables = self.launch(model.url, prompt)
            process = subprocess.Popen(
                [self.executable, *arguments, *args],
                cwd=repo.path,
                env=self.env | {"PWD": str(repo.path)} | variables | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
            )
            try:
                process.wait(300)
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
        assert process.returncode == 0, output.read_text()[-2000:]
        self.box.wait_for_maps()
        return Run(model.requests, model.side_requests, output.read_text())
