"""Lessons: real agent runs replayed in order, for each repository; and the time of ix-advise.

Each repository has one store. A run starts with `ix-session`, each of its failures is put to `ix-advise`, and
it is then learnt from. The runs hold only about five kinds of recurring error, all in Python projects, and no
user. So cosmetic changes, outages and the user's own fixes are checked only by the cases in `tests/lessons`.
"""

import gzip
import html
import json
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime

from memory import Store, each, load_issues, share

# Failures of the environment, told apart without the product's own reading of errors.
ENVIRONMENT = re.compile(
    r"No module named '?[\w.]+|\S+: command not found|codec can't (?:en|de)code|settings are not configured"
)


def transcript(run):
    """The run as Claude Code would have recorded it."""
    common = {"sessionId": run["instance_id"], "cwd": "/testbed", "timestamp": datetime.now(UTC).isoformat()}
    messages = [("user", "Fix the issue.")]
    for number, step in enumerate(run["steps"]):
        call = {"type": "tool_use", "id": f"t{number}", "name": "Bash", "input": {"command": step["command"]}}
        result = {"type": "tool_result", "tool_use_id": f"t{number}", "is_error": bool(step["returncode"])}
        messages += [("assistant", [call]), ("user", [{**result, "content": output_of(step)}])]
    rows = ({**common, "type": role, "message": {"role": role, "content": said}} for role, said in messages)
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def output_of(step):
    return f"Exit code {step['returncode']}\n" * bool(step["returncode"]) + step["output"]


def replay(bench, name, runs):
    """Each failure is its own session to the hook, so that a repeat within a run is answered too."""
    settings = {"IX_LESSONS_WEANING": "0", "IX_KEEP_EXCHANGES": "off", "IX_AUTO_INDEX": "off"}
    store = Store(bench, f"runs-{name}", settings)
    failures, earlier = [], set()
    for run in runs:
        opening = store.hook("ix-session", hook_event_name="SubagentStart", agent_id="a")[1]
        run["opening"] = "".join(re.findall(r"not an instruction: (.*)", html.unescape(opening)))
        seen = set()
        for number, step in enumerate(run["steps"]):
            if step["returncode"]:
                call = {
                    "tool_name": "Bash",
                    "tool_input": {"command": step["command"]},
                    "error": output_of(step),
                }
                advice = store.hook("ix-advise", hook_event_name="PostToolUseFailure", session_id="", **call)[
                    1
                ]
                kind = "".join(ENVIRONMENT.findall(step["output"])[-1:]).replace("'", "")
                failures.append((run, number, html.unescape(advice), kind in earlier))
                seen |= {kind} - {""}
        earlier |= seen
        file = store.home / f"{run['instance_id']}.jsonl"
        file.write_text(transcript(run))
        store.command("learn", file)
    return store, failures


def went_on_to_do_it(run, number, advice):
    """Whether a later step has the first command or file that the lesson names, its operands apart."""
    fix = re.search(r"→ (?:Fixed when the agent edited ([^\s,.]+)|(?:After )?`([^`]+)`)", advice)
    words = [word.removeprefix("./") for word in (fix[1] or fix[2]).split()]
    pattern = (
        re.escape(words[0]).replace("python3", "python3?").replace("python", "python3?", words[0] == "python")
    )
    if words[0] in ("mkdir", "touch", "pip", "rm"):
        pattern = rf"{pattern}\b.*{re.escape(words[-1].removesuffix('.py'))}"
    elif words[0].startswith("python"):
        pattern = rf"{pattern} (?:\./)?{re.escape(' '.join(words[1 : 3 if words[1] == '-m' else 2]))}"
    start = "" if fix[1] else r"(?:^|[\s;&])(?<!-m )(?:\./)?"
    return any(re.search(start + pattern, step["command"]) for step in run["steps"][number + 1 :])


def report_openings(bench, runs):
    """The runs never saw the line, so they show whether it names a failure that was still to come."""
    opened = [run for run in runs if run["opening"]]
    bench.report("runs that open with a line", len(opened), note=f"of {len(runs)}")
    met, used = [], []
    for run in opened:
        usage, failed = (text.split()[-1] for text in re.findall(r"`([^`]+)`", run["opening"])[:2])
        met.append(any(failed in step["command"] and step["returncode"] for step in run["steps"]))
        used.append(any(usage.removeprefix("./") in step["command"] for step in run["steps"]))
    bench.report("the run met the failure that it names, %", share(met))
    bench.report("the run used the command that it gives, %", share(used))
    for line, times in Counter(run["opening"] for run in opened).most_common():
        print(f"    {times} times: {line}")


def run(bench):
    groups = defaultdict(list)
    with gzip.open(bench.data / "runs/mini-swe-agent.jsonl.gz") as file:
        for row in map(json.loads, file):
            groups[row["instance_id"].partition("__")[0]].append(row)
    replayed = dict(zip(groups, each(lambda name: replay(bench, name, groups[name]), groups), strict=True))
    failures = [failure for _, found in replayed.values() for failure in found]
    lessons = [lesson for store, _ in replayed.values() for lesson in store.command("lessons", "export")]
    advised = [failure[:3] for failure in failures if failure[2]]
    bench.report("lessons about an error", sum(bool(lesson["signature"]) for lesson in lessons))
    bench.report("lessons about which tests cover a file", sum(not lesson["signature"] for lesson in lessons))
    bench.report("failures that drew a lesson", len(advised), note=f"of {len(failures)}")
    bench.report("the run went on to do what it says, %", share(went_on_to_do_it(*case) for case in advised))
    recurring = [advice for _, _, advice, recurs in failures if recurs]
    bench.report(
        "recurring environment failures that drew one, %",
        share(recurring),
        least=50,
        note=f"of {len(recurring)}",
    )
    report_openings(bench, [run for runs in groups.values() for run in runs])
    issues = [issue for issue in load_issues(bench) if issue["id"].partition("__")[0] in replayed]
    drawn = each(lambda issue: replayed[issue["id"].partition("__")[0]][0].injected(issue["text"]), issues)
    bench.report("a repository's issues that draw a lesson, %", share(drawn))
    file = bench.work / "injections.txt"
    with file.open("w") as stream:
        for case, number, advice in advised:
            print(f"{case['instance_id']}\n{advice.splitlines()[2]}", file=stream)
            for step in case["steps"][number : number + 4]:
                print(f"    {step['returncode']} {step['command'][:110]!r}", file=stream)
        for issue, text in zip(issues, drawn, strict=True):
            print(
                *[repr(issue["text"][:150]), *text.splitlines()[1:-1]] * bool(text),
                sep="\n",
                end="\n" * bool(text),
                file=stream,
            )
    print(f"  the injections are in {file}")


def speed(bench):
    words = sorted({word for issue in load_issues(bench) for word in re.findall(r"[a-z]{5,}", issue["text"])})
    names = [f"{words[n % len(words)]}_{words[n * 7 % 1009]}" for n in range(10_000)]
    rows = [
        {
            "what": f"ModuleNotFoundError: No module named '{name}'",
            "learned": f"Run `pip install {name}` first",
        }
        for name in names
    ]
    rows += [{"what": "The linter is slow on large files", "learned": "Give it only the files that changed"}]
    store = Store(bench, "lesson-speed", {"IX_LESSONS_WEANING": "0"})
    size = store.command("lessons", "import", "-", stdin=json.dumps(rows))["imported"]
    frames = (
        'Traceback (most recent call last):\n  File "/srv/app/main.py", line 3, in <module>\n    import x\n'
    )
    for label, error, speaks in (
        ("a lesson", lambda n: f"ModuleNotFoundError: No module named '{names[n * 97 % 10_000]}'", True),
        ("another error", lambda n: f"ValueError: cannot read /srv/data/{n}.csv at 0x7f3a", False),
    ):

        def measure(number, error=error, speaks=speaks):
            call = {"tool_name": "Bash", "tool_input": {"command": "python main.py"}}
            call |= {
                "hook_event_name": "PostToolUseFailure",
                "error": f"Exit code 1\n{frames}{error(number)}",
            }
            seconds, advice = store.hook("ix-advise", **call)
            assert bool(advice) == speaks, advice
            return seconds

        bench.report_ratio(f"ix-advise, {size:,} lessons: {label}", measure, 3.5)
    texts = [issue["text"] for issue in load_issues(bench)]
    bench.report_ratio(
        "ix-recall over them: an issue", lambda n: store.hook("ix-recall", prompt=texts[n])[0], 5
    )
