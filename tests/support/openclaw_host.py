"""Drives the real OpenClaw against a scripted model on loopback, in an environment built from nothing."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

from tests.support.host import strings
from tests.support.loopback import Loopback, QuietHandler
from tests.support.sandbox import BIN

TIMEOUT = 900
_QUIET = (
    "OPENCLAW_OFFLINE",
    "OPENCLAW_NO_AUTO_UPDATE",
    "OPENCLAW_DISABLE_BONJOUR",
    "OPENCLAW_NO_RESPAWN",
    "DO_NOT_TRACK",
)


class Model(Loopback):
    """`scripts` maps a word of the prompt to the tool calls to make, each a name and arguments.
    `$JOB` in those stands for the last command that was left running."""

    def __init__(self):
        super().__init__(Handler)
        self.scripts, self.requests = {}, {}
        self.start()

    def answer(self, messages):
        made = 0
        for message in reversed(messages):
            made += message["role"] == "assistant"
            text = " ".join(strings(message)) if message["role"] == "user" else ""
            if word := max((word for word in self.scripts if word in text), key=text.rfind, default=None):
                self.requests[word] = messages
                if made < len(self.scripts[word]):
                    name, arguments = self.scripts[word][made]
                    jobs = re.findall(r"still running \(session ([\w-]+)", " ".join(strings(messages)))
                    written = json.dumps(arguments).replace("$JOB", jobs[-1] if jobs else "")
                    function = {"name": name, "arguments": written}
                    call = {
                        "index": 0,
                        "id": f"call{len(messages)}",
                        "type": "function",
                        "function": function,
                    }
                    return {"tool_calls": [call]}, "tool_calls"
                break
        return {"content": "Done."}, "stop"

    def received(self, word):
        return "\n".join(strings(self.requests[word]))


class Handler(QuietHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        delta, reason = self.server.answer(body["messages"])
        choices = ({"index": 0, "delta": delta}, {"index": 0, "delta": {}, "finish_reason": reason})
        records = [*(json.dumps({"choices": [choice]}) for choice in choices), "[DONE]"]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"data: {record}\n\n" for record in records).encode())


class OpenClaw:
    def __init__(self, program, repo):
        box = repo.box
        self.repo, self.model, self.node = repo, Model(), Path(shutil.which("node"))
        (box.root / "tmp").mkdir()
        path = os.pathsep.join(map(str, (BIN, program.parent, self.node.parent, "/usr/bin", "/bin")))
        self.env = {**box.env, **dict.fromkeys(_QUIET, "1"), "PATH": path, "TMPDIR": str(box.root / "tmp")}
        self.env["NODE_COMPILE_CACHE"] = str(program.parent.parent / ".compile-cache")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.file = box.home / ".openclaw/openclaw.json"
        self.file.parent.mkdir()
        self.file.write_text(json.dumps(self._config()))

    def _config(self):
        model = {"id": "m", "name": "m", "contextWindow": 200000, "maxTokens": 4096}
        provider = {
            "baseUrl": f"{self.model.url}/v1",
            "apiKey": "x",
            "models": [model],
        }
        workspace = {"workspace": str(self.repo.path)}
        defaults = {
            "model": {"primary": "mock/m"},
            "skipBootstrap": True,
            "heartbeat": {"every": "0m"},
            **workspace,
        }
        return {
            "update": {"checkOnStart": False},
            "discovery": {"mdns": {"mode": "off"}},
            "cron": {"enabled": False},
            "browser": {"enabled": False},
            "memory": {"search": {"provider": "none"}},
            "skills": {"workshop": {"autonomous": {"mode": "off"}}},
            "logging": {"file": str(self.repo.box.root / "openclaw.log")},
            "models": {
                "mode": "replace",
                "catalogRefresh": {"enabled": False},
                "providers": {"mock": {**provider, "api": "openai-completions"}},
            },
            "agents": {
                "defaults": defaults,
                "entries": {"main": {"default": True, **workspace}, "ops": workspace},
            },
            "gateway": {
                "mode": "local",
                "bind": "loopback",
                "port": self.port,
                "auth": {"mode": "token", "token": "t" * 32},
            },
        }

    def configure(self, change):
        config = json.loads(self.file.read_text())
        change(config)
        self.file.write_text(json.dumps(config))

    def run(self, *argv):
        options = {
            "env": self.env,
            "cwd": self.repo.box.root,
            "stdin": subprocess.DEVNULL,
            "timeout": TIMEOUT,
        }
        done = subprocess.run(argv, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def local(self, agent, word, prompt, calls=()):
        """What the model had received by the end of one turn."""
        self.model.scripts[word] = calls
        self.run(
            "openclaw",
            "agent",
            "--local",
            "--agent",
            agent,
            "--session-id",
            word,
            "--message",
            f"{prompt} {word}",
            "--json",
        )
        return self.model.received(word)

    def chat(self, *messages):
        """Starts a gateway, and sends it pairs of a session key and a text."""
        with (self.repo.box.root / "gateway.out").open("w") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            gateway = subprocess.Popen(
                ["openclaw", "gateway", "run"], env=self.env, start_new_session=True, **streams
            )
        try:
            client = Path(__file__).parents[1] / "hosts/openclaw/gateway_client.mjs"
            return json.loads(
                self.run(self.node, client, str(self.port), "t" * 32, *map(json.dumps, messages))
            )
        finally:
            os.killpg(gateway.pid, signal.SIGKILL)
            gateway.wait()
