"""Events that were recorded from OpenClaw, and a workspace for them."""

import json

from tests.support.sandbox import CAPTURES

EVENTS = CAPTURES / "openclaw"
FILES = {
    "cart.py": "def total(a, b):\n    return a - b\n",
    "core.py": "def hub(): ...\n",
    "left.py": "x = 1\n",
    "right.py": "x = 1\n",
    **{f"use_{n}.py": "from cart import total\ntotal(1, 2)\n" for n in range(5)},
    **{f"spoke_{n}.py": "from core import hub\nhub()\n" for n in range(20)},
    **{f"{side}_{n}.py": f"import {side}\n" for side in ("left", "right") for n in range(3)},
}


def recorded(repo, name, config=None, ctx=None, **event):
    """As the shim would send it."""
    payload = json.loads((EVENTS / f"{name}.json").read_text().replace("/home/dev/shop", str(repo.path)))
    payload["event"] |= event
    return payload | {
        "ctx": payload.get("ctx", {}) | (ctx or {}),
        "workspace": str(repo.path),
        "config": config,
    }


def answer(repo, payload, env=None):
    done = repo.box.run("ix-openclaw", stdin=json.dumps(payload).encode(), env=env)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "{}")


def tool(repo, name, agent="main", config=None, **params):
    payload = recorded(repo, "tool_factory_context", config, {"agentId": agent}, params=params)
    payload["event"]["name"] = name
    return answer(repo, payload)
