"""Memory with an embedder: retrieval on LongMemEval-S, what passes the floor, and the time of a recall.

The local model is Xenova/all-MiniLM-L6-v2.
"""

import json
import random
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from bench import CHECKOUT
from memory import (
    Store,
    _exchanges,
    each,
    labelled_prompts,
    load_issues,
    load_questions,
    ranks,
    report_ranks,
    share,
    turns_of,
)

LOCAL = {"IX_EMBEDDING_PROVIDER": "local"}


def install_extra(bench):
    install = [CHECKOUT / ".venv/bin/uv", "--quiet", "pip", "install", "--python", bench.bin / "python"]
    locked = ["--compile-bytecode", "--constraint", CHECKOUT / "requirements-dev.lock"]
    subprocess.run([*install, *locked, f"{CHECKOUT}[embed]"], check=True)


def embedded(bench, name, rows, env=LOCAL):
    store = Store(bench, name, env).add(rows)
    store.command("memory", "reindex")
    return store


def run(bench):
    install_extra(bench)
    questions = load_questions(bench)
    stores = each(lambda n: embedded(bench, f"hybrid-{n}", turns_of(questions[n])), range(len(questions)))
    score(bench, stores, questions)
    floor(bench)
    same_repository(bench)


def score(bench, stores, questions):
    issues, numbers = load_issues(bench), range(len(stores))
    report_ranks(bench, "hybrid", each(lambda n: ranks(stores[n], questions[n]), numbers), {})
    own = each(lambda n: stores[n].injected(questions[n]["question"]), numbers)
    bench.report("its own question draws an injection, %", share(own), least=80)
    unrelated = each(lambda n: stores[n].injected(issues[n * len(issues) // len(stores)]["text"]), numbers)
    bench.report("an issue does, %", share(unrelated), most=5)


def floor(bench):
    memories, related, others = labelled_prompts()
    notes = embedded(bench, "hybrid-notes", ({"source": "memory", "text": text} for text in memories))
    right = each(lambda case: case[1][:40] in notes.injected(case[0]), related)
    bench.report("project memories: the right one is given, %", share(right))
    bench.report("project memories: small talk or another task, %", share(each(notes.injected, others)))


def same_repository(bench):
    """Django's issues, each the prompt in turn, with the others to be recalled."""
    issues = [issue for issue in load_issues(bench) if issue["id"].startswith("django")]
    rows = ({"session": i["id"], "time": "2024-01-01", "role": "user", "text": i["text"]} for i in issues)
    store = embedded(bench, "hybrid-issues", rows)
    for provider in ("local", "off"):
        store.env["IX_EMBEDDING_PROVIDER"] = provider
        given = each(lambda issue: store.injected(issue["text"], session_id=issue["id"]), issues)
        bench.report(f"an issue draws another of its repository ({provider}), %", share(given))


class InstantEndpoint(BaseHTTPRequestHandler):
    """Random vectors of a common size, at once: what is timed is our side of the call."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        rows = [{"embedding": [byte - 128 for byte in random.Random(text).randbytes(1536)]} for text in texts]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": rows}).encode())

    def log_message(self, *_):
        pass


def speed(bench):
    install_extra(bench)
    questions = load_questions(bench)
    server = HTTPServer(("127.0.0.1", 0), InstantEndpoint)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    endpoint = {"IX_EMBEDDING_BASE_URL": f"http://127.0.0.1:{server.server_port}"}
    rows = [row for batch in _exchanges(questions, 10_000) for row in batch]
    for label, env in (("no embedder", {}), ("a loopback endpoint", endpoint), ("the local model", LOCAL)):
        store = embedded(bench, "hybrid-speed", rows, env)

        def measure(number, store=store):
            return store.hook("ix-recall", prompt=questions[number % len(questions)]["question"])[0]

        bench.report_ratio(f"10,000 exchanges, {label}", measure, None)
    server.shutdown()
