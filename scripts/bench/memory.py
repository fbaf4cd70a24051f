"""Memory: retrieval on LongMemEval-S, what the relevance floor lets through, and the time of a recall.

Each question is asked over its own history of conversations, and again with all the histories in one store.
The project memories and their prompts are model-written and model-labelled.
"""

import gzip
import json
import shutil
import sys
import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path

from hooks import call

HERE = Path(__file__).parent
# How many of a session's prompts the hand-off looks at.
OPENING_PROMPTS = 3
# A question, and an exchange that answers it with other endings.
FOREIGN = {
    "Russian": (
        "Почему мы отправляем платёж через очередь?",
        "Как отправлять платежи, если банковский шлюз падает?",
        "Платежи отправляются через очереди, потому что шлюз отвечает медленно и теряет запросы.",
    ),
    "German": (
        "Warum wird die Rechnung in der Warteschlange geprüft?",
        "Wo sollen wir die Rechnungen prüfen?",
        "Die Rechnungen werden in den Warteschlangen geprüft, weil der Server sonst zu langsam antwortet.",
    ),
}


class Store:
    """A fresh home, and a project in it, used through the installed commands."""

    def __init__(self, bench, name, env=None):
        self.bench, self.home = bench, bench.work / "stores" / name
        shutil.rmtree(self.home, ignore_errors=True)
        self.project = self.home / "project"
        self.project.mkdir(parents=True)
        bench.git(self.project, "init", "-q")
        self.env = {"IX_HOOKS_HOME": str(self.home), **(env or {})}

    def command(self, *arguments, stdin=""):
        argv = ["ix-hooks", *arguments, "--format", "json"]
        return json.loads(self.bench.run(argv, self.project, stdin.encode(), self.env)[1])

    def add(self, rows):
        self.command("memory", "import", "-", stdin="\n".join(map(json.dumps, rows)))
        return self

    def hook(self, name, **payload):
        """Seconds, and what the model would receive."""
        payload = {"session_id": uuid.uuid4().hex, "cwd": str(self.project), **payload}
        seconds, output = self.bench.run([name], self.project, json.dumps(payload).encode(), self.env)
        return seconds, json.loads(output)["hookSpecificOutput"]["additionalContext"] if output else ""

    def injected(self, prompt, **payload):
        return self.hook("ix-recall", prompt=prompt, **payload)[1]


def load_questions(bench):
    if not bench.data:
        sys.exit("this part needs DATA")
    with gzip.open(bench.data / "memory/longmemeval-s.jsonl.gz") as file:
        return [json.loads(line) for line in file]


def load_issues(bench):
    return [
        json.loads(line) for line in (bench.data / "issues/swe-bench-lite.jsonl").read_bytes().splitlines()
    ]


def turns_of(question, prefix=""):
    """Sessions are numbered, because their ids give the answer away."""
    for number, turns in enumerate(question["haystack_sessions"]):
        time = datetime.strptime(question["haystack_dates"][number], "%Y/%m/%d (%a) %H:%M").isoformat()
        for turn in turns:
            yield {
                "session": f"{prefix}{number}",
                "time": time,
                "role": turn["role"],
                "text": turn["content"],
            }


def ranks(store, question):
    """The places, from 0, of the first evidence among distinct sessions, and among turns."""
    results = store.command("memory", "recall", "-", "--limit", "100", stdin=question["question"])["results"]
    sessions = [
        question["haystack_session_ids"][int(s)] for s in dict.fromkeys(r["session"] for r in results)
    ]
    turns = [turn for turns in question["haystack_sessions"] for turn in turns if turn.get("has_answer")]
    evidence = [turn["content"].strip()[:200] for turn in turns]
    return (
        next((n for n, session in enumerate(sessions) if session in question["answer_session_ids"]), 999),
        next((n for n, row in enumerate(results) if any(text in row["text"] for text in evidence)), 999),
    )


def report_ranks(bench, label, places, targets):
    for column, unit in enumerate(("session", "turn")):
        for k in (1, 3, 5):
            # The targets allow for one question either way.
            least = round(targets[k] - 100 / len(places), 1) if unit == "session" and k in targets else None
            bench.report(
                f"{label}: evidence {unit} in the first {k}, %",
                share(p[column] < k for p in places),
                least=least,
            )


def share(flags):
    flags = list(map(bool, flags))
    return 100 * sum(flags) / len(flags)


def each(work, cases):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, cases))


def run(bench):
    questions, issues = load_questions(bench), load_issues(bench)

    def one(number):
        store = Store(bench, f"question-{number}").add(turns_of(questions[number]))
        unrelated = [store.injected(issue["text"]) for issue in issues[number % 27 :: 27]]
        return ranks(store, questions[number]), store.injected(questions[number]["question"]), unrelated

    places, own, unrelated = zip(*each(one, range(len(questions))), strict=True)
    report_ranks(bench, "keywords", places, {3: 96, 5: 97})
    bench.report("its own question draws an injection, %", share(own), least=80)
    bench.report("an issue does, %", share(text for texts in unrelated for text in texts), most=5)

    memories, related, others = labelled_prompts()
    everything = Store(bench, "everything").add(
        row for n, q in enumerate(questions) for row in turns_of(q, f"{n}-")
    )
    for label, prompts, limits in (
        ("a question", [question["question"] for question in questions], {"least": 80}),
        ("an issue", [issue["text"] for issue in issues], {"most": 5}),
        ("small talk or a task", others, {}),
    ):
        bench.report(
            f"all histories in one store: {label}, %", share(each(everything.injected, prompts)), **limits
        )

    same_repository(bench, issues)
    notes = Store(bench, "notes").add({"source": "memory", "text": text} for text in memories)
    bench.report(
        "project memories: the right one is given, %", share(m[:40] in notes.injected(p) for p, m in related)
    )
    bench.report("project memories: small talk or another task, %", share(each(notes.injected, others)))
    bench.report(
        "project memories: an issue, %", share(each(notes.injected, [i["text"] for i in issues])), most=5
    )


def same_repository(bench, issues):
    """Each issue is the prompt in turn. It is its own session, so the others are what can be recalled."""
    groups = defaultdict(list)
    for issue in issues:
        groups[issue["id"].partition("__")[0]].append(issue)
    given = []
    for name, group in groups.items():
        rows = ({"session": i["id"], "time": "2024-01-01", "role": "user", "text": i["text"]} for i in group)
        store = Store(bench, f"issues-{name}").add(rows)
        given += [(issue, store.injected(issue["text"], session_id=issue["id"])) for issue in group]
    file = bench.work / "same-repository.txt"
    file.write_text("\n\n".join(f"{issue['text'][:300]!r}\n{text}" for issue, text in given if text))
    bench.report(
        "an issue draws another of its repository, %", share(text for _, text in given), note=f"read {file}"
    )


def labelled_prompts():
    """Memories; prompts with the memory that bears on each; and prompts that are about something else."""
    labelled, others = (HERE / "project_memories.txt").read_text().split("\n\n")
    memories, related = [], []
    for line in labelled.splitlines():
        if line.startswith(" "):
            related.append((line.strip(), memories[-1]))
        elif not line.startswith("#"):
            memories.append(line)
    return memories, related, [*others.splitlines(), *(HERE / "chat_prompts.txt").read_text().splitlines()]


def speed(bench):
    questions, issues = load_questions(bench), load_issues(bench)
    prompts = {
        "a question": [question["question"] for question in questions],
        "an issue": [issue["text"] for issue in issues],
        "a prompt of 200 kB": ["\n".join(issue["text"] for issue in issues)[:200_000]],
        **{f"a question in {language}": texts[:1] for language, texts in FOREIGN.items()},
    }
    for size, most in ((10_000, 5), (100_000, 15)):
        store = Store(bench, f"speed-{size}")
        for rows in _exchanges(questions, size):
            store.add(rows)
        store.add(
            {"session": language, "time": "2024-01-01", "role": role, "text": text}
            for language, (_, prompt, reply) in FOREIGN.items()
            for role, text in (("user", prompt), ("assistant", " ".join([reply] * 10)))
        )
        name = f"{store.command('memory', 'stats')['total']:,} exchanges"
        for label, texts in prompts.items():
            bench.report_ratio(f"{name}: {label}", partial(_later_prompt, store, texts), most)
            bench.report_ratio(f"{name}: {label}, first", partial(_first_prompt, store, texts), most)
        bench.report_ratio(f'{name}: "continue"', partial(_continuing, store), None)
    _standing_memories(bench)


def _standing_memories(bench):
    """The hooks that give memories with no prompt to bear on."""
    store = Store(bench, "speed-standing").add(
        {"source": "memory", "text": text, "category": ("preference", "decision")[number % 2]}
        for number, text in enumerate(labelled_prompts()[0][:20])
    )
    store.command("memory", "store", "Leave applied ones as they are", "--paths", "migrations/")

    def read(path):
        return {"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": path}}

    for label, most, hook, payload, expected in (
        ("silent: ix-rules", 2.5, "ix-rules", read("cart.py"), ""),
        ("a file's rule", 3.5, "ix-rules", read("migrations/0001.py"), "Leave applied ones"),
        ("the briefing", None, "ix-briefing", {"prompt": "hello"}, "<project-briefing>"),
    ):
        measure = partial(call, bench, store.project, hook, payload, expected, store.env)
        bench.report_ratio(f"21 memories: {label}", lambda _, measure=measure: measure(), most)


def _first_prompt(store, texts, number):
    """With a session's first prompts, the hand-off looks too."""
    return store.hook("ix-recall", prompt=texts[number % len(texts)])[0]


def _later_prompt(store, texts, number):
    session = uuid.uuid4().hex
    for _ in range(OPENING_PROMPTS):
        store.injected("xyzzy plugh", session_id=session)
    return store.hook("ix-recall", session_id=session, prompt=texts[number % len(texts)])[0]


def _continuing(store, number):
    seconds, given = store.hook("ix-recall", prompt="continue where we left off")
    if "<session-handoff>" not in given:
        sys.exit(f"ix-recall gave {given!r}; expected a hand-off")
    return seconds


def _exchanges(questions, size):
    """Histories, repeated under new session names where there are too few."""
    batch, made = [], 0
    for number in range(10**6):
        for row in turns_of(questions[number % len(questions)], f"{number}-"):
            made += row["role"] == "user"
            if made > size:
                yield batch
                return
            batch.append(row)
        if len(batch) > 20_000:
            yield batch
            batch = []
