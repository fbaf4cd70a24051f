"""Conversations: real ones replayed in order into one store, and what their prompts draw from earlier ones.

Whether that is of use cannot be counted, so each prompt is written to a file with what it drew.

It asks each first prompt, and a third of the others. The useless injections that were seen share words or a
form of request with other work, or hand over the wrong session.
"""

import statistics
import time
from datetime import UTC, datetime
from itertools import count

from scripted_host import Home, joined
from specstory import read_conversations
from story_format import MAIN
from transcripts import Transcript

# Each conversation's first prompt is put to the hooks, and every so many of the others.
EVERY = 3
_DAY = 86400
_SHOWN_CHARS = 1500


def replay(home, folder, every=EVERY):
    """Yield a heading, the prompt and what it drew, which for a first prompt includes the session's start."""
    conversations = read_conversations(folder)
    last = max((step.time for steps in conversations for step in steps), default=0)
    offset = time.time() - _DAY - last
    # Histories are kept in the project's .specstory/history.
    project_name = folder.resolve().parent.parent.name
    home.create().commit()
    later_prompts = count()
    for number, steps in enumerate(conversations, 1):
        session = home.transcript_path()
        first, *others = [step for step in steps if step.action == "user"]
        at_start = home.event("SessionStart", session, source="startup")
        for step in [first, *(step for step in others if next(later_prompts) % every == 0)]:
            given = home.event("UserPromptSubmit", session, prompt=step.arguments[0])
            heading = f"conversation {number}, {datetime.fromtimestamp(step.time + offset, UTC):%F %R}"
            if step is first:
                yield f"{heading}, first prompt", step.arguments[0], joined([at_start, given])
            else:
                yield heading, step.arguments[0], given

        transcript = Transcript(session, home.project, MAIN, 0)
        for step in steps:
            transcript.time = step.time + offset
            _record(transcript, step, project_name)
        home.learn(transcript)


def _record(transcript, step, project_name):
    if step.action == "command":
        transcript.user("<command-name>/command</command-name>")
    elif step.action == "edit":
        # A file outside the project keeps its absolute path.
        transcript.edit(step.arguments[0].rpartition(f"/{project_name}/")[2])
    else:
        getattr(transcript, step.action)(*step.arguments)


def run(bench):
    if not bench.conversations:
        print("  skipped: it needs --conversations FOLDER")
        return
    results = list(replay(Home(bench.bin, bench.work / "stores/conversations"), bench.conversations))
    listing = bench.work / "conversations.txt"
    with listing.open("w") as file:
        for heading, prompt, given in results:
            file.write(f"=== {heading}\n{prompt[:_SHOWN_CHARS]}\n--- given\n{given or '(nothing)'}\n\n")
    tokens = [len(given) / 4 for _, _, given in results if given]
    bench.report("prompts", len(results), note=f"each first one, and 1 in {EVERY} of the others")
    bench.report("injections", len(tokens), note=f"read {listing}")
    if tokens:
        bench.report("prompts that draw anything, %", 100 * len(tokens) / len(results))
        bench.report("median tokens of an injection", statistics.median(tokens))
