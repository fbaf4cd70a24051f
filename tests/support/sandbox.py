"""Real git repositories and the installed entry points, in a temporary home."""

import json
import os
import subprocess
import sysconfig
import textwrap
import uuid
from pathlib import Path

from ix_hooks.core.platform import locks

BIN = Path(sysconfig.get_path("scripts"))
CAPTURES = Path(__file__).parent / "captures"
ENTRY_POINTS = {path.name for path in BIN.glob("ix-*")}


class Sandbox:
    # A `WarmPython`, while tests are running on Linux.
    warm = None

    def __init__(self, root):
        self.root = root
        self.home = root / "home"
        self.home.mkdir()
        self.state = root / "ix-home"
        # A developer's own `ix` must be neither run nor noticed.
        path = [entry for entry in os.get_exec_path() if not os.path.isfile(os.path.join(entry, "ix"))]
        self.env = {
            "PATH": os.pathsep.join([str(BIN), *path]),
            "HOME": str(self.home),
            "IX_HOOKS_HOME": str(self.state),
            "IX_MAP_DEBOUNCE_SECONDS": "0",
            "IX_LESSONS_WEANING": "0",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def repo(self, files, name="shop", git=True):
        repo = Repo(self, self.root / name)
        repo.path.mkdir(parents=True)
        repo.write(files)
        if git:
            repo.git("init", "-q", "-b", "main")
            repo.commit()
        return repo

    def run(self, program, *args, cwd=None, stdin=b"", env=None):
        """Run an installed program. One that is given by its path is always started anew."""
        argv = [BIN / program, *map(str, args)]
        given = {"cwd": cwd or self.root, "input": stdin, "env": self.env | (env or {}), "timeout": 120}
        if self.warm and program in ENTRY_POINTS and self.warm.suits(given["env"]):
            done = self.warm.run(argv, **given)
        else:
            done = subprocess.run(argv, capture_output=True, **given)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def configure(self, text):
        path = self.state / "config" / "config.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def wait_for_maps(self):
        """Wait until no background work is running. A hook takes its lock before it returns."""
        patterns = ("cache/graphs/*/background.lock", "state/*/*/*.lock")
        for path in [path for pattern in patterns for path in self.state.glob(pattern)]:
            locks.lock(str(path), 60, "a background job did not end").release()


class Repo:
    def __init__(self, box, path):
        self.box = box
        self.path = path

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes the file."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            is_bytes = isinstance(content, bytes)
            path.write_bytes(content if is_bytes else textwrap.dedent(content).lstrip("\n").encode())

    def git(self, *args):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
        command = ["git", *identity, *map(str, args)]
        return subprocess.run(
            command, cwd=self.path, env=self.box.env, check=True, capture_output=True, text=True
        ).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")

    def work_tree(self, path):
        self.git("worktree", "add", "-q", "--detach", path)
        return Repo(self.box, path)

    def cli(self, *args, cwd=".", env=None):
        return self.box.run("ix-hooks", *args, cwd=self.path / cwd, env=env)

    def hook(self, name, payload, *args, env=None):
        """Run a hook, and return its reply: an empty one for silence."""
        done = self.box.run(name, *args, cwd=self.path, stdin=json.dumps(payload).encode(), env=env)
        assert done.returncode == 0
        assert done.stderr == "" or "--explain" in args
        return json.loads(done.stdout or "{}")

    def context(self, name, payload, *args, env=None):
        """What the model would receive from a hook."""
        specific = self.hook(name, payload, *args, env=env).get("hookSpecificOutput")
        if specific is None:
            return ""
        assert specific.keys() == {"hookEventName", "additionalContext"}
        assert specific["hookEventName"] == payload["hook_event_name"]
        return specific["additionalContext"]

    def payload(self, capture, tool_input=None, **fields):
        """A payload that was recorded from Claude Code, moved into this repository."""
        text = (CAPTURES / f"{capture}.json").read_text()
        payload = json.loads(text.replace("/home/dev/shop", json.dumps(str(self.path))[1:-1]))
        payload["session_id"] = "session"
        if "prompt_id" in payload:
            payload["prompt_id"] = "turn"
        if "tool_input" in payload:
            payload["tool_input"] |= tool_input or {}
            payload["tool_use_id"] = f"toolu_{uuid.uuid4().hex}"
        return payload | fields

    def json(self, *args, cwd=".", status=0):
        done = self.cli(*args, "--format", "json", cwd=cwd)
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)

    def callers(self, *args):
        """The certain sites, as `path:line`."""
        rows = self.json("callers", *args)["results"]
        return [f"{row['site']['path']}:{row['site']['line']}" for row in rows if row["certain"]]
