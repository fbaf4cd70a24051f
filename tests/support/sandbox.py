"""Real git repositories and the installed entry points, in a temporary home."""

import json
import os
import subprocess
import sysconfig
import textwrap
from pathlib import Path

from ix_hooks.core import system

BIN = Path(sysconfig.get_path("scripts"))


class Sandbox:
    def __init__(self, root):
        self.root = root
        self.home = root / "home"
        self.home.mkdir()
        self.state = root / "ix-home"
        self.env = {
            "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.home),
            "IX_HOOKS_HOME": str(self.state),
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
        done = subprocess.run(
            [BIN / program, *map(str, args)],
            cwd=cwd or self.root,
            input=stdin,
            env={**self.env, **(env or {})},
            capture_output=True,
            timeout=120,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def configure(self, text):
        path = self.state / "config" / "config.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def wait_for_maps(self):
        """Wait until no background map is running. A hook takes its lock before it returns."""
        for path in self.state.glob("cache/graphs/*/background.lock"):
            lock = system.try_lock(str(path), 60)
            assert lock is not None, "a background map did not end"
            os.close(lock)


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

    def cli(self, *args, cwd=".", env=None):
        return self.box.run("ix-hooks", *args, cwd=self.path / cwd, env=env)

    def json(self, *args, cwd=".", status=0):
        done = self.cli(*args, "--format", "json", cwd=cwd)
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)

    def callers(self, *args):
        """The certain sites, as `path:line`."""
        rows = self.json("callers", *args)["results"]
        return [f"{row['site']['path']}:{row['site']['line']}" for row in rows if row["certain"]]
