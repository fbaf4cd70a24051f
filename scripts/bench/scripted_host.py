"""A fresh home and repository, in which the hooks of hooks.json are run as Claude Code runs them."""

import html
import json
import os
import re
import shutil
import subprocess
import uuid

from bench import CHECKOUT

_SETTINGS = {
    "IX_ISSUE_START": "off",
    "IX_LESSONS_WEANING": "0",
    "IX_KEEP_EXCHANGES_DAYS": "0",
    # A map or a scan in the background would make what is given depend on timing.
    "IX_AUTO_INDEX": "off",
    "IX_DOCUMENTS_REINDEX_INTERVAL_MINUTES": "0",
}
_GRAPH_COMMANDS = re.compile(r"^\[ix\] This project has a code graph.*\n?", re.MULTILINE)
_HOOKS = json.loads((CHECKOUT / "hooks.json").read_text())["hooks"]


class Home:
    """`programs` is the folder of the installed commands. Making one touches nothing until `create`."""

    def __init__(self, programs, folder):
        self.programs, self.folder = programs.absolute(), folder.resolve()
        self.project, self.store = self.folder / "project", self.folder / "store"

    def create(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        self.project.mkdir(parents=True)
        self.store.mkdir()
        self.git("init", "-q", "-b", "main")
        return self

    def env(self):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("IX_", "CLAUDE", "PYTHON", "XDG_", "GIT_"))
        }
        places = {"HOME": self.folder, "IX_HOOKS_HOME": self.store, "CLAUDE_PROJECT_DIR": self.project}
        return inherited | _SETTINGS | {name: str(path) for name, path in places.items()}

    def run(self, program, *arguments, stdin=""):
        argv = [self.programs / program, *arguments]
        done = subprocess.run(
            argv, cwd=self.project, env=self.env(), input=stdin.encode(), capture_output=True
        )
        if done.returncode:
            raise RuntimeError(f"{argv} failed: {done.stderr.decode()}")
        return done.stdout.decode()

    def git(self, *arguments):
        author = ("-c", "user.name=bench", "-c", "user.email=bench@example.com")
        argv = ["git", *author, "-c", "maintenance.auto=false", *arguments]
        subprocess.run(argv, cwd=self.project, env=self.env(), check=True, capture_output=True)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change the project")

    def switch(self, branch):
        """All branches share one history, so the files stay as they are."""
        if (self.project / ".git/HEAD").read_text() != f"ref: refs/heads/{branch}\n":
            self.git("checkout", "-q", "-B", branch)

    def transcript_path(self, name=None):
        """Of the session with that name, or of a new one. Its stem is the session's id."""
        session = uuid.uuid5(uuid.NAMESPACE_OID, name) if name else uuid.uuid4()
        filed_under = re.sub(r"[^A-Za-z0-9]", "-", str(self.project))
        return self.folder / ".claude/projects" / filed_under / f"{session}.jsonl"

    def learn(self, transcript):
        transcript.save()
        self.run("ix-hooks", "learn", transcript.path)

    def event(self, name, transcript_path, **fields):
        """What the model receives from all of an event's hooks, but for the line on graph commands."""
        session = {"session_id": transcript_path.stem, "transcript_path": str(transcript_path)}
        payload = json.dumps({"hook_event_name": name, "cwd": str(self.project), **session, **fields})
        contexts = []
        for hook in hooks_of(name, fields.get("tool_name") or fields.get("source", "")):
            reply = json.loads(self.run(hook, stdin=payload) or "{}")
            contexts.append(reply.get("hookSpecificOutput", {}).get("additionalContext", ""))
        return _GRAPH_COMMANDS.sub("", html.unescape(joined(contexts))).strip()


def joined(contexts):
    return "\n".join(filter(None, contexts))


def hooks_of(event, subject):
    """The programs that can speak to the model, for a tool or a session's source. ix-verify has no memory."""
    programs = [
        re.search(r'launch" (\S+)', hook["command"])[1]
        for group in _HOOKS.get(event, [])
        if re.fullmatch(group.get("matcher", ".*"), subject)
        for hook in group["hooks"]
        if not hook.get("async") and hook.get("if", subject).startswith(subject)
    ]
    return [program for program in dict.fromkeys(programs) if program != "ix-verify"]
