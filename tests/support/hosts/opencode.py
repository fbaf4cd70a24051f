"""OpenCode: its captures, given to the installed plugin under Node, and the real program."""

import json
import shutil
import subprocess
import time
import uuid
import weakref
from pathlib import Path

from tests.support import real_host, replay
from tests.support.real_host import KEY, Step

NODE = shutil.which("node")


class Replay(replay.Replay):
    name = "opencode"
    samples = {"edit": "tool.execute.before.edit", "prompt": "chat.message"}  # noqa: RUF012

    def __init__(self, repo, env=None):
        super().__init__(repo, env)
        self.messages, self.toasts, self.parents = [], [], {}
        self._node = None

    @classmethod
    def captures(cls):
        return [*super().captures(), "dispose"]

    def payload(self, capture):
        """Add what the plugin adds. `dispose` has no arguments, so the plugin gives it an event's form."""
        if capture == "dispose":
            return self.payload("event.session.idle") | {"type": "dispose"}
        return super().payload(capture) | {"directory": str(self.repo.path)}

    def call(self, name, given=None, output=None):
        """Call a callback of the plugin's. Return the `output` as it is afterwards, and what was thrown."""
        if not self._node:
            (plugin,) = self.box.home.glob(".config/opencode/plugins/*.js")
            command = [NODE, Path(__file__).with_suffix(".mjs"), plugin, self.repo.path]
            pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
            self._node = subprocess.Popen(command, cwd=self.box.home, env=self.env, text=True, **pipes)
            weakref.finalize(self, self._node.communicate)
        call = {"name": name, "input": given, "output": output, "env": self.env}
        print(json.dumps(call | {"messages": self.messages, "parents": self.parents}), file=self._node.stdin)
        self._node.stdin.flush()
        done = json.loads(self._node.stdout.readline())
        self.toasts += done["toasts"]
        return done["output"], done["thrown"]

    def event(self, kind):
        event = self.payload(f"event.{kind}") | {"properties": {"sessionID": self.session}}
        assert self.call("event", {"event": event}) == (None, "")

    def add(self, role, parts, **fields):
        """Store a message."""
        now = time.time_ns() // 1_000_000
        info = {
            "id": f"msg_{len(self.messages):04}",
            "sessionID": self.session,
            "role": role,
            "agent": "build",
        }
        info["time"] = {"created": now}
        if role == "assistant":
            info |= {"time": {"created": now, "completed": now}, "path": {"cwd": str(self.repo.path)}}
        self.messages.append({"info": info | fields, "parts": parts})
        return self.messages[-1]

    def begin(self, prompt):
        self.event("session.created")
        return self.prompt(f'"{prompt}"' if " " in prompt else prompt)

    def prompt(self, text, command=""):
        """With a `command`, the text is its template."""
        given, parts = {"sessionID": self.session}, [{"type": "text", "text": text}]
        if command:
            name, _, arguments = command.partition(" ")
            typed = given | {"command": name, "arguments": arguments}
            parts = self.call("command.execute.before", typed, {"parts": parts})[0]["parts"]
        message = self.add("user", [parts[0] | {"id": f"prt_{uuid.uuid4().hex}"}])
        output, thrown = self.call(
            "chat.message", given, {"message": message["info"], "parts": message["parts"]}
        )
        assert not thrown
        own, *added = message["parts"] = output["parts"]
        for part in added:
            assert part["id"] > own["id"]
            assert (part["sessionID"], part["messageID"]) == (self.session, message["info"]["id"])
        return "".join(part["text"] for part in added)

    def tool(self, tool, arguments, output="", metadata=None, effect=None):
        """Return what is added to a call's result, or else why it was refused."""
        given = {"tool": tool, "sessionID": self.session, "callID": f"call_{uuid.uuid4().hex}"}
        part = {"type": "tool", "tool": tool, "callID": given["callID"]}
        before, refusal = self.call("tool.execute.before", given, {"args": arguments})
        assert before == {"args": arguments}
        if refusal:
            state = {"status": "error", "input": arguments, "error": refusal}
            self.add("assistant", [part | {"state": state}], finish="tool-calls")
            return refusal
        if effect:
            effect()
        result = {"title": "", "output": output, "metadata": metadata or {}}
        result, thrown = self.call("tool.execute.after", given | {"args": arguments}, result)
        assert not thrown
        assert result["output"].startswith(output)
        state = {"status": "completed", "input": arguments, **result}
        self.add("assistant", [part | {"state": state}], finish="tool-calls")
        return result["output"].removeprefix(output)

    def shell(self, command, output="", status=0):
        output = output or "(no output)"
        return self.tool("bash", {"command": command}, output, {"output": output, "exit": status})

    def edit(self, path, old, new):
        arguments = {"filePath": str(self.repo.path / path), "oldString": old, "newString": new}
        diff = f"--- {path}\n+++ {path}\n@@ -1 +1 @@\n-{old}\n+{new}\n"
        done = "Edit applied successfully."
        return self.tool(
            "edit", arguments, done, {"diff": diff}, lambda: self.replace_in_file(path, old, new)
        )

    def stop(self, reply):
        self.add("assistant", [{"type": "text", "text": reply}], finish="stop")
        self.event("session.idle")
        return ""  # nothing of an event can reach the model


class Real(real_host.RealHost):
    name = "opencode"
    program = "opencode-linux-x64/bin/opencode"
    model = "scripted"

    def launch(self, url, prompt):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
            "models": {self.model: {"limit": {"context": 200_000, "output": 8000}}},
        }
        config = {"provider": {"mock": provider}, "enabled_providers": ["mock"], "share": "disabled"}
        config |= dict.fromkeys(("model", "small_model"), f"mock/{self.model}")
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
        variables = {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "npm_config_offline": "true"}
        return ["run", prompt], variables | {f"OPENCODE_DISABLE_{name}": "1" for name in off}

    def shell(self, command):
        return Step("bash", {"command": command, "description": "Run a command"})

    def edit(self, path, old, new):
        return Step("edit", {"filePath": str(path), "oldString": old, "newString": new})
