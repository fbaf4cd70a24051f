"""CPU and peak memory at a large everyday size of each input, and at ten times that.

It covers a payload, a prompt, a shell line, a source file, a transcript and both stores. It fails if a cost,
less that of the smallest input, grows more than twentyfold; a quadratic one would grow a hundredfold.

Two costs can grow faster. The time to map one Python function is proportional to its variables times its
branches. In JavaScript and TypeScript, `verify` may search a file once for each broken name or site in it.
"""

import json
import random
import shutil
from datetime import UTC, datetime, timedelta

# Ten times the input may cost this many times as much. Linear is 10, and quadratic is 100.
MOST = 20
# A child's peak memory starts at its parent's, so a small process stands between the two. It also ends
# a command after 30 s of CPU, which fails the run.
LAUNCHER = """import os, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
sys.exit(f"ended with {os.waitstatus_to_exitcode(status)}" if status else 0)"""
WORDS = ["".join(random.Random(number).choices("abcdefghiklmnoprstu", k=7)) for number in range(5000)]


class Trial:
    """A small mapped project with a memory and a lesson, in a home of its own."""

    def __init__(self, bench):
        self.bench, self.chance = bench, random.Random(1)
        self.folder = bench.work / "growth"
        shutil.rmtree(self.folder, ignore_errors=True)
        self.root = self.folder / "shop"
        self.root.mkdir(parents=True)
        self.log = self.folder / "log"
        self.env = {
            "IX_HOOKS_HOME": str(self.folder / "home"),
            "IX_DEBUG_LOG": str(self.log),
            "IX_BACKEND": "embedded",
            "IX_DOCUMENTS": "off",
        }
        bench.git(self.root, "init", "-q")
        self.commit("cart.py", "def cart_total(items):\n    return sum(items)\n\ncart_total([])\n")

    def commit(self, name, text):
        (self.root / name).write_text(text)
        self.bench.git(self.root, "add", "-A")
        self.bench.git(self.root, "commit", "-qm", name)

    def prose(self, words):
        return " ".join(self.chance.choices(WORDS, k=words))

    def lines(self, rows):
        file = self.folder / "rows.jsonl"
        file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        return file

    def cost(self, program, *arguments, stdin=b""):
        argv = ["python", "-S", "-c", LAUNCHER, self.bench.bin / program, *arguments]
        return tuple(map(float, self.bench.run(argv, self.root, stdin, self.env)[1].split()))

    def cli(self, *arguments):
        return self.cost("ix-hooks", *arguments)

    def hook(self, name, **payload):
        cost = min(self.cost(name, "--force", stdin=json.dumps(payload).encode()) for _ in range(2))
        # A hook that crashed or gave up would look cheap.
        assert "] ERROR " not in self.log.read_text(), self.log.read_text()
        return cost


def payload(trial, kilobytes):
    trial.cli("lessons", "add", "KeyError: 'tax'", "Set the rate first")
    error = f"Exit code 1\n{'a line of the build log, 32 wide' * 32 * kilobytes}\nKeyError: 'tax'"
    yield "ix-advise", trial.hook("ix-advise", tool_name="Bash", tool_input={"command": "make"}, error=error)


def prompt(trial, kilobytes):
    trial.cli("map")
    trial.cli("remember", "The cart total leaves out tax")
    text = f"Fix cart_total, which leaves out tax\n{trial.prose(128 * kilobytes)}"
    for name in ("ix-recall", "ix-briefing"):
        yield name, trial.hook(name, prompt=text)


def shell_line(trial, characters):
    trial.cli("map")
    step = "cd . && grep -rn 'cart_total' . | head;\n"
    call = {"tool_name": "Bash", "tool_input": {"command": step * (characters // len(step) + 1)}}
    yield "ix-bash", trial.hook("ix-bash", **call)


def source_file(trial, functions):
    bodies = (f"def step{n + 1}(total):\n    return step{n}(total) + 1\n\n\n" for n in range(functions))
    trial.commit("steps.py", text := "".join(bodies))
    yield "map", trial.cli("map")
    (trial.root / "steps.py").write_text(text.replace("+ 1", "+ 2"))
    trial.cli("map")
    yield "tests, all of it edited", trial.cli("tests")
    (trial.root / "steps.py").write_text(text.replace("(total):", "(total, tax=0):"))
    yield "verify, all of it edited", trial.cli("verify")


def transcript(trial, turns):
    def row(number, role, content):
        facts = {"sessionId": "s", "uuid": str(number), "cwd": str(trial.root), "timestamp": _time(number)}
        return {"type": role, "message": {"content": content}, **facts}

    def call(number, tool, given, output, failed=False):
        yield row(number, "assistant", [{"type": "tool_use", "id": "t", "name": tool, "input": given}])
        result = {"type": "tool_result", "tool_use_id": "t", "content": output, "is_error": failed}
        yield row(number, "user", [result])

    def rows():
        for number in range(turns):
            yield row(number, "user", trial.prose(20))
            error = f"Exit code 1\n{trial.prose(500)}\nKeyError: '{WORDS[number]}'"
            yield from call(number, "Bash", {"command": "pytest"}, error, failed=True)
            yield from call(number, "Edit", {"file_path": f"part{number}.py"}, "Done")
            yield from call(number, "Bash", {"command": "pytest"}, "3 passed")
            yield row(number, "assistant", trial.prose(100))

    yield "learn", trial.cli("learn", trial.lines(rows()))


def memory_store(trial, exchanges):
    rows = (
        {"session": f"s{number // 10}", "time": _time(number), "role": role, "text": trial.prose(words)}
        for number in range(exchanges)
        for role, words in (("user", 15), ("assistant", 60))
    )
    yield "import", trial.cli("memory", "import", trial.lines(rows))
    yield "ix-recall", trial.hook("ix-recall", prompt=trial.prose(15))
    yield "export", trial.cli("memory", "export")


def lesson_store(trial, lessons):
    rows = ({"what": trial.prose(8), "learned": trial.prose(20)} for _ in range(lessons))
    yield "import", trial.cli("lessons", "import", trial.lines(rows))
    yield "distill", trial.cli("lessons", "distill")


def _time(seconds):
    return (datetime.now(UTC) - timedelta(days=1) + timedelta(seconds=seconds)).isoformat()


# Each input, its usual size, and the unit of that.
INPUTS = (
    (payload, 1000, "KB"),
    (prompt, 50, "KB"),
    (shell_line, 2000, "characters"),
    (source_file, 1000, "functions"),
    (transcript, 100, "turns"),
    (memory_store, 1000, "exchanges"),
    (lesson_store, 1000, "lessons"),
)


def run(bench):
    """A figure is how many times the cost grew, not counting what the smallest input costs too."""
    for measure, usual, unit in INPUTS:
        print(f"  {measure.__name__.replace('_', ' ')}: {usual:,} and {10 * usual:,} {unit}")
        costs = [dict(measure(Trial(bench), size)) for size in (1, usual, 10 * usual)]
        for name in costs[0]:
            cpu, memory = zip(*(cost[name] for cost in costs), strict=True)
            _report(bench, f"  {name}, CPU", cpu, "{:.2f} to {:.2f} s")
            _report(bench, f"  {name}, memory", memory, "{:.0f} to {:.0f} MB")


def _report(bench, what, costs, note):
    fixed, usual, tenfold = costs
    # A difference that is small beside the fixed cost is mostly noise, and is not divided by.
    growth = max(0, tenfold - fixed) / max(usual - fixed, fixed / 2)
    bench.report(what, growth, most=MOST, note=note.format(usual, tenfold))
