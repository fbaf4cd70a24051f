"""Asking the memory, as a user and as the host."""

import uuid

FACTS = (
    "We use pnpm, never npm, because the workspace protocol breaks under npm.",
    "Deploy to staging with scripts/ship.sh; production needs approval.",
    "The billing database is PostgreSQL 15 on port 5433.",
)


def store(repo, text, *args):
    return repo.json("memory", "store", text, *args)["id"]


def found(repo, query, *args):
    return [row["text"] for row in repo.json("memory", "recall", query, *args)["results"]]


def listed(repo, *args):
    return [row["text"] for row in repo.json("memory", "list", *args)["results"]]


def injected(repo, prompt, session=None, env=None, hook="ix-recall"):
    payload = repo.payload("UserPromptSubmit", prompt=prompt, session_id=session or uuid.uuid4().hex)
    return repo.context(hook, payload, env=env)


def files_holding(box, text):
    files = (path for path in box.state.rglob("*") if path.is_file())
    return [path.name for path in files if text.lower().encode() in bytes(path) + path.read_bytes().lower()]
