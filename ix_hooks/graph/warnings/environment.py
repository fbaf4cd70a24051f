"""Finds the environment variables that were renamed or dropped on one side: where read, or where set.

It reports each file that has only a renamed variable's old name; the Compose files, Dockerfiles, CI and
`.env.example` that set one which no code reads any more; and code that reads, without a default, one which
nothing sets any more.

A real `.env` is never searched, and a line of configuration or of a shell script is never quoted. The hook
keeps no copy of `.env.example`, so only the command notices a variable that is gone from it.
"""

import re
from collections.abc import Iterator

from ix_hooks.graph import languages
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.verify.base import is_watched
from ix_hooks.graph.verify.findings import LEFTOVER
from ix_hooks.graph.warnings.choice import NAMED, Suspicion
from ix_hooks.graph.warnings.survey import Hit, Survey, is_code, is_env_example

MAX_VARIABLES = 40
_NAME = r"[A-Z][A-Z0-9_]{2,}+\b"
# `os.environ["X"]`, `os.Getenv("X")`, `ENV.fetch("X")`, `env::var("X")`, `env.bool("X")` and `process.env.X`.
_READ = re.compile(rf"""(?i:env)\w*(?:(?:\.|::)\w+)?!?[(\[:]\s*["']({_NAME})["']|\benv\.({_NAME})""")
# `X=1`, `X: 1`, `- X`, `name: X`, `ENV X 1` and `-e X=1`.
_START = r"^[ \t]*(?:- +|export +|Environment=)?(?:name: +)?"
_SET = re.compile(rf"""(?m){_START}["']?({_NAME})["']?[ \t]*(?:[=:]|$)|(?:^ENV|^ARG| -e) +({_NAME})""")
_QUOTED = re.compile(r"""["']([A-Z][A-Z0-9]*+_[A-Z0-9_]++)["']""")
_EXPANDED = re.compile(rf"\$\{{?({_NAME})")
_SCRIPTS = ("bash", "make")
# Those that the system or a common tool reads too.
_COMMON = (
    r"PATH|HOME|USER|LANG|TERM|SHELL|TMPDIR|CI|NODE_ENV|(?:LC|XDG|GITHUB|POSTGRES|MYSQL|AWS)_\w+|\w+_PROXY"
)


def old_variables(survey: Survey) -> Iterator[Suspicion]:
    dropped: dict[str, str] = {}
    for path in survey.changes:
        if (is_watched(path) or is_env_example(path)) and not is_test(path):
            for name in sorted(_spelt(path, survey.before(path)) - _spelt(path, survey.text(path))):
                if not re.fullmatch(_COMMON, name) and survey.is_kept_by_hand(path):
                    dropped.setdefault(name, path)
    names = list(dropped)[:MAX_VARIABLES]
    hits = [*survey.search(names), *survey.search_env_examples(names)]
    for name in names:
        yield from _judged(survey, name, dropped[name], [hit for hit in hits if _has(hit.text, name)])


def _judged(survey: Survey, name: str, home: str, hits: list[Hit]) -> Iterator[Suspicion]:
    setters = [hit for hit in hits if not is_code(hit.path) and name in _variables(hit.path, hit.text)]
    readers = [hit for hit in hits if is_code(hit.path) and name in _variables(hit.path, hit.text)]
    if not setters and name not in _variables(home, survey.before(home)):
        return  # nothing says that this string was a variable
    if not is_code(home) and _has(survey.text(home), name):
        return
    if languages.source_language(home) in _SCRIPTS and not readers:
        return  # a script's own variables are in capitals too
    successor = _successor(survey, name, home)
    if successor:
        expanding = [hit for hit in hits if not is_code(hit.path) and name in _EXPANDED.findall(hit.text)]
        uses = setters + readers + expanding
        # What has both names falls back on the old one.
        wanting = [hit for hit in uses if not _has(survey.text(hit.path), successor)]
    elif is_code(home):
        is_still_used = any(not is_test(hit.path) for hit in hits if hit not in setters)
        wanting = [] if is_still_used else setters + readers
    else:
        wanting = [] if setters else [hit for hit in readers if _is_required(hit, name)]
    verb = "reads" if is_code(home) else "has"
    problem = f"the environment variable {name} is probably out of date here: {home} no longer {verb} it"
    advice = f"renamed to {successor}" if successor else ""
    for hit in wanting:
        yield Suspicion(NAMED, survey.finding(hit.path, hit.line, problem, LEFTOVER, advice))


def _variables(path: str, text: str) -> set[str]:
    pattern = _READ if is_code(path) else _SET
    return {first or second for first, second in pattern.findall(text)}


def _spelt(path: str, text: str) -> set[str]:
    """Add the strings in capitals, as code may keep a table of its variables, and what others expand."""
    pattern = _QUOTED if is_code(path) else _EXPANDED
    return _variables(path, text) | set(pattern.findall(text))


def _has(text: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}\b", text))


def _successor(survey: Survey, name: str, path: str) -> str:
    """Find the new variable on a line that is otherwise the old one's."""
    before, now = survey.before(path), survey.text(path)
    old_lines = {line.strip() for line in before.split("\n") if name in line}
    added = _spelt(path, now) - _spelt(path, before)
    dropped = _spelt(path, before) - _spelt(path, now)
    lines = [line.strip() for line in now.split("\n")]
    found = {new for new in added for line in lines if new in line and line.replace(new, name) in old_lines}
    if not found and len(added) == len(dropped) == 1:  # renamed, if the two have a part in common
        found = {new for new in added if not set(new.split("_")).isdisjoint(name.split("_")[1:])}
    return found.pop() if len(found) == 1 else ""


def _is_required(hit: Hit, name: str) -> bool:
    """Tell whether a read has no default to fall back on."""
    has_default = re.search(rf"""{name}["']?(?:\s*,|[)\]]*\s*(?:\|\||\?\?|or\b))""", hit.text)
    return not has_default and not is_test(hit.path)
