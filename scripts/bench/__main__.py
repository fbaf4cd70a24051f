"""Measures ix-hooks against its budgets. Every figure is a ratio within one run.

python3 scripts/bench [DATA] [--only PART...] [--work DIR] [--sources DIR] [--set FILE FOLDER]...
                      [--app FOLDER [ROUTES]]... [--repo OWNER/NAME GIT_DIR]...
                      [--stories FILE]... [--conversations FOLDER]

DATA is the folder of public benchmark data, for the parts that measure accuracy. The checkout is installed
by uv in an environment of its own, and sources and the peer are downloaded into the work directory.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import accuracy
import applications
import bodies
import broken_callers
import commit_starts
import commits
import completeness
import conversations
import edit_hooks
import embeddings
import explore
import growth
import hooks
import index
import lessons
import memory
import mistakes
import projects
import queries
import report
import starting_files
import stories
import task
import tests_to_run
import work_trees
from bench import Bench

PARTS = {
    "hooks": hooks.run,
    "queries": queries.run,
    "report": report.run,
    "index": index.run,
    "work-trees": work_trees.run,
    "peer": index.peer,
    "scale": index.scale,
    "projects": projects.run,
    "growth": growth.run,
    "accuracy": accuracy.run,
    "completeness": completeness.run,
    "applications": applications.run,
    "no-framework": applications.without_frameworks,
    "starts": starting_files.run,
    "commit-starts": commit_starts.run,
    "explore": explore.run,
    "explore-speed": explore.speed,
    "bodies": bodies.run,
    "verify": broken_callers.seeded,
    "verify-speed": broken_callers.cost,
    "releases": broken_callers.replay,
    "mistakes": mistakes.run,
    "commits": commits.run,
    "edit-hooks": edit_hooks.run,
    "tests": tests_to_run.run,
    "task": task.run,
    "memory": memory.run,
    "stories": stories.run,
    "conversations": conversations.run,
    "recall-speed": memory.speed,
    "embeddings": embeddings.run,
    "embedding-speed": embeddings.speed,
    "lessons": lessons.run,
    "lesson-speed": lessons.speed,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, metavar="DATA")
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART", help=", ".join(PARTS)
    )
    parser.add_argument(
        "--work", type=Path, default=Path(tempfile.gettempdir(), f"ix-hooks-bench-{os.getuid()}")
    )
    parser.add_argument("--sources", type=Path, help="unpacked sources (default: WORK/sources)")
    parser.add_argument("--rounds", type=int, default=41, help="runs behind each median of a short command")
    parser.add_argument(
        "--set",
        nargs=2,
        type=Path,
        action="append",
        default=[],
        metavar=("FILE", "FOLDER"),
        help="a set of calls and its source, for `accuracy` to measure after DATA's; repeatable",
    )
    parser.add_argument(
        "--app",
        nargs="+",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="an application's folder and, if known, a file of its true routes; repeatable",
    )
    parser.add_argument(
        "--repo",
        nargs=2,
        action="append",
        default=[],
        metavar=("OWNER/NAME", "GIT_DIR"),
        help="a repository whose history `commits`, `commit-starts` and `edit-hooks` replay; repeatable",
    )
    parser.add_argument(
        "--stories",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="stories for `stories` to play in place of its own; repeatable",
    )
    parser.add_argument(
        "--conversations",
        type=Path,
        metavar="FOLDER",
        help="SpecStory histories for `conversations` to replay",
    )
    options = parser.parse_args()
    for file in options.stories:
        if not file.is_file():
            parser.error(f"--stories needs a file, not {file}")
    if options.conversations and not options.conversations.is_dir():
        parser.error(f"--conversations needs a folder, not {options.conversations}")
    for folder, *truth in options.app:
        if not folder.is_dir() or len(truth) > 1 or not all(map(Path.is_file, truth)):
            parser.error(f"--app needs a folder and then at most one file, not {folder} ...")
    for answers, source in options.set:
        if not answers.is_file() or not source.is_dir():
            parser.error(f"--set needs a file and then a folder, not {answers} {source}")
    bench = Bench(
        options.work.resolve(), options.sources, options.data, options.rounds, options.set, options.app
    )
    bench.repositories = [(name, Path(git_dir).resolve()) for name, git_dir in options.repo]
    bench.stories, bench.conversations = options.stories, options.conversations
    for name in options.only:
        print(f"\n{name}", flush=True)
        PARTS[name](bench)
    sys.exit(1 if bench.misses else 0)


main()
