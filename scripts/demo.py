"""Maps a repository and pipes payloads through the installed hooks. It changes nothing in the repository."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

BIN = Path(sys.executable).parent
console = Console(highlight=False, soft_wrap=False)


def ix_hooks(repo, *arguments):
    done = subprocess.run([BIN / "ix-hooks", *arguments], cwd=repo, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def pick_symbol(repo):
    """A definition with a name of its own that many files call, and preferably a specific name."""
    records = [json.loads(line) for line in ix_hooks(repo, "export").split("\n") if line]
    tests = {record["file"] for record in records if record.get("test")}
    symbols = [record for record in records if record["type"] == "symbol"]
    names = Counter(symbol["name"] for symbol in symbols)
    calls = {(e["target_file"], e["target_line"], e["file"]) for e in records if e.get("certain")}
    users = Counter(call[:2] for call in calls)
    unique = [s for s in symbols if names[s["name"]] == 1 and len(s["name"]) > 2 and s["file"] not in tests]
    if not unique:
        sys.exit(f"demo: {repo} has no definitions in an indexed language. Give it another repository.")

    def appeal(symbol):
        used_by = users[symbol["file"], symbol["line"]]
        is_specific = "_" in symbol["name"] or not symbol["name"][1:].islower()
        return used_by > 0, is_specific, symbol["kind"] == "function", used_by

    return max(unique, key=appeal)


def show(repo, story, hook, event, **fields):
    payload = {"session_id": "demo", "prompt_id": "1", "cwd": str(repo), "hook_event_name": event, **fields}
    started = time.perf_counter()
    done = subprocess.run(
        [BIN / hook, "--explain"], input=json.dumps(payload), capture_output=True, text=True
    )
    milliseconds = (time.perf_counter() - started) * 1000
    console.print(Text.assemble("\n", (story, "bold"), (f"  {hook}, {milliseconds:.0f} ms", "dim")))
    reply = json.loads(done.stdout or "{}")
    text = reply.get("hookSpecificOutput", {}).get("additionalContext") or reply.get("systemMessage")
    reasons = [
        line.split(" ", 2)[2] for line in done.stderr.splitlines() if " MISS " in line or " SKIP " in line
    ]
    reason = reasons[0] if reasons else done.stderr.strip()
    console.print(Padding.indent(Text(text, "green") if text else Text(f"(silent: {reason})", "dim"), 2))


def tool(name, **given):
    return {"tool_name": name, "tool_input": given}


def play(repo):
    console.print("Every hint is switched on here, also those that are off by default.")
    console.print("Building the graph, which takes up to a minute in a large repository...")
    mapped = json.loads(ix_hooks(repo, "map", ".", "--format", "json"))
    repo = Path(mapped["root"])
    symbol = pick_symbol(repo)
    console.print(Text(f"Mapped {repo}: {mapped['file_count']} files, {mapped['symbol_count']} symbols."))
    name, file = symbol["name"], repo / symbol["file"]
    prompt = f"{name} gives the wrong result for empty input. Please find out why."
    grep, edit = tool("Bash", command=f"grep -rn '{name}' ."), tool("Edit", file_path=str(file))
    show(repo, "The session starts", "ix-session", "SessionStart", source="startup")
    show(repo, f'You ask: "{prompt}"', "ix-briefing", "UserPromptSubmit", prompt=prompt)
    show(repo, f"The agent runs grep -rn {name} .", "ix-bash", "PreToolUse", **grep)
    show(repo, "It runs the same grep again", "ix-bash", "PreToolUse", **grep)
    show(repo, "It greps for a phrase", "ix-intercept", "PreToolUse", **tool("Grep", pattern="wrong result"))
    glob = tool("Glob", pattern=f"**/*{file.suffix}", path=str(file.parent))
    show(repo, "It lists the files nearby", "ix-intercept", "PreToolUse", **glob)
    show(repo, f"It is about to edit {symbol['file']}", "ix-pre-edit", "PreToolUse", **edit)
    show(repo, "The turn ends, and you see", "ix-annotate", "Stop")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        rename_in_a_clone(repo, Path(scratch).resolve(), symbol)


def rename_in_a_clone(repo, clone, symbol):
    cloned = subprocess.run(["git", "clone", "--quiet", "--shared", repo, clone], capture_output=True)
    file, name = clone / symbol["file"], symbol["name"].encode()
    lines = [] if cloned.returncode or not file.exists() else file.read_bytes().split(b"\n")
    at = symbol["line"] - 1
    if name not in b"".join(lines[at : at + 1]):
        console.print("\nThe hooks for edits are not shown: they need the definition to be committed.")
        return
    console.print("\nBuilding the graph of a scratch clone, to show the hooks for edits...")
    ix_hooks(clone, "map", "--silent")
    lines[at] = lines[at].replace(name, name + b"_renamed", 1)
    file.write_bytes(b"\n".join(lines))
    edit = {"session_id": "clone", **tool("Edit", file_path=str(file))}
    show(
        clone,
        f"In a scratch clone, it renames only the definition of {name.decode()}",
        "ix-verify",
        "PostToolUse",
        **edit,
    )
    show(clone, "For the same edit", "ix-dependents", "PostToolUse", **edit)


if __name__ == "__main__":
    if not os.path.isdir(sys.argv[1]):
        sys.exit(f"demo: {sys.argv[1]} is not a directory. Usage: scripts/demo [REPO]")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        switches = dict.fromkeys(("IX_GREP_INTERCEPT", "IX_PRE_EDIT_GATE", "IX_EDIT_DEPENDENTS"), "on")
        os.environ.update(switches, IX_HOOKS_HOME=home)
        os.environ.pop("CLAUDE_PROJECT_DIR", None)
        play(Path(sys.argv[1]).resolve())
