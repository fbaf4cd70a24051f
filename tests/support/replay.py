"""Plays a session as a host would: its recorded payloads, sent to what `ix-hooks setup` registered."""

import json
import subprocess
import uuid

from tests.support.sandbox import CAPTURES


class Replay:
    """One session. Each step returns the text that the model would receive, and no more than that.

    A host's own class sends the events that the host sends for a step, and writes its transcript.
    """

    name: str
    # The captures of an edit that is about to be made (or, failing that, was made) and of a prompt.
    samples: dict[str, str]

    def __init__(self, repo, env=None):
        self.repo, self.box = repo, repo.box
        self.env = self.box.env | (env or {})
        self.session = str(uuid.uuid4())

    def begin(self, prompt):
        """Start the session with its first prompt."""
        raise NotImplementedError

    def prompt(self, text):
        raise NotImplementedError

    def shell(self, command, output="", status=0):
        """Report a command with this ending. It is not run."""
        raise NotImplementedError

    def edit(self, path, old, new):
        """Make an edit with the host's tool. `old` and `new` are whole lines."""
        raise NotImplementedError

    def stop(self, reply):
        """End the turn with the model's answer."""
        raise NotImplementedError

    @classmethod
    def captures(cls):
        names = (file.stem for file in (CAPTURES / cls.name).glob("*.json"))
        return sorted(name for name in names if not name.startswith(("transcript.", "app-server.")))

    def payload(self, capture):
        """Return a capture as our entry points get it, moved into this repository and home."""
        text = (CAPTURES / self.name / f"{capture}.json").read_text()
        for recorded, ours in (("/home/dev/project", self.repo.path), ("/home/dev", self.box.home)):
            text = text.replace(recorded, json.dumps(str(ours))[1:-1])
        return json.loads(text)

    def run(self, command, payload, cwd=None, env=None):
        """Run a registered command in a shell, and return its stdout. Any other sign would reach the user."""
        done = subprocess.run(
            command,
            shell=True,
            input=json.dumps(payload),
            cwd=cwd or self.repo.path,
            env=self.env | (env or {}),
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def replace_in_file(self, path, old, new):
        file = self.repo.path / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new, 1))
