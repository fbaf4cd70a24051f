"""Whether two commands attempt the same job."""

import posixpath
import re
from itertools import pairwise

from rapidfuzz.distance import DamerauLevenshtein

from ix_hooks.core.platform.paths import forward_slashes
from ix_hooks.lessons.commands import Run

# What gets past an error by doing less, or by force: with any tool, and with some.
_EVADES = re.compile(
    r"-[kh]$|--(?:no-verify|skip[\w-]*|force(?:-with-lease)?|deselect|ignore|help|version|collect-only|"
    r"dry-run|insecure|passWithNoTests|testNamePattern|testPathIgnorePatterns|exclude[\w-]*|grep|"
    r"lf|last-failed|filter|only[\w-]*|changed[\w-]*|testPathPatterns?|ignore-glob|exit-zero|no-run|co|list|"
    r"if-present|continue-on-collection-errors|tags?|example|shard|disable|no-tests?)(?:=|$)|"
    r"-D(?:\S*[sS]kip|test=)|SKIP\w*=|HUSKY=0|NODE_TLS_REJECT_UNAUTHORIZED=0|GIT_SSL_NO_VERIFY="
)
_EVADES_WITH = {
    "git": ("-f", "-n"),
    "go": ("-run", "-skip", "-short"),
    "gradle": ("-x", "--tests"),
    "gradlew": ("-x", "--tests"),
    "jest": ("-t",),
    "vitest": ("-t",),
    "make": ("-i", "-n"),
    "pytest": ("-m",),
    "cargo": ("-p", "--package", "--lib", "--bin", "--bins", "--test", "--doc"),
    "mvn": ("-pl", "--projects", "-fn", "--fail-never"),
    "mvnw": ("-pl", "--projects", "-fn", "--fail-never"),
    "mocha": ("-g", "-f"),
    "rspec": ("-e", "-t"),
    "ctest": ("-R", "-E"),
    "phpunit": ("--group", "--testsuite"),
}
# Real programs whose names are a slip of the fingers apart.
_SIMILAR_NAMES = frozenset(
    ("npm", "pnpm", "npx", "mvn", "mvnw", "gradle", "gradlew", "gcc", "cc", "make", "gmake")
)


def is_same_job(failed: Run, later: Run) -> bool:
    """Say whether it is the same tool on the same things, or on more, however it was started."""
    if failed.tool != later.tool or _evades(failed, later):
        return False
    if failed.is_runner():
        wide, narrow = later.subjects(), failed.subjects() or [""]
        return not wide or all(any(_covers(one, other) for one in wide) for other in narrow)
    # A further word makes `make` another job, and `cargo test` a smaller one.
    if (not failed.operands or failed.is_test()) and _ends_in_more(failed, later):
        return False
    return set(map(_plain_path, failed.operands)) <= set(map(_plain_path, later.operands))


def _evades(failed: Run, later: Run) -> bool:
    new = {*later.assignments, *later.core} - {*failed.assignments, *failed.core}
    own = _EVADES_WITH.get(later.tool, ())
    return any(_EVADES.match(word) or word.partition("=")[0] in own for word in new)


def _ends_in_more(failed: Run, later: Run) -> bool:
    """Say whether the later command ends in a new operand that is not an option's value."""
    if not later.operands or later.operands[-1] in (*failed.operands, "./..."):
        return False
    return ["", *later.arguments][later.arguments.index(later.operands[-1])] not in later.options - {"--"}


def _plain_path(word: str) -> str:
    return posixpath.normpath(forward_slashes(word))


def _covers(wide: str, narrow: str) -> bool:
    wide, narrow = _plain_path(wide), _plain_path(narrow)
    return wide == "." or bool(re.match(rf"{re.escape(wide)}(?![\w-])", narrow))


def differences(failed: Run, later: Run, error: str) -> set[str]:
    """Return the words by which it was run another way. A cosmetic one counts if the error names it."""
    changed = _settings(failed) ^ _settings(later)
    words = {*failed.assignments, *failed.core} ^ {*later.assignments, *later.core}
    named = set(re.findall(r"[\w-]+", error))
    options = {word for word in words if word.startswith("-") or "=" in word}
    return changed | {word for word in options if word.partition("=")[0] in named}


def _settings(run: Run) -> set[str]:
    """Return how it is run, in a form that the order and the spelling of its options do not change."""
    found = set(run.manner().split())
    for word, following in pairwise([*run.arguments, ""]):
        if re.fullmatch(r"-[a-zA-Z]{2,3}", word):
            found |= {f"-{letter}" for letter in word[1:]}
        elif word.startswith("-") and word != "--":
            found |= set(word.split("=", 1))
            if "=" not in word and run.is_value(following):
                found.add(following)
    return found


def leaves_out(failed: Run, later: Run, output: str) -> bool:
    """Say whether the later tests are only some of those that failed, and none that the output blames."""
    wanted, tested = failed.targets(), later.targets()
    if not later.is_test() or not tested or (wanted and not tested < wanted):
        return False
    blaming = "\n".join(re.findall(r'(?m)^.*(?:ERROR|FAIL|File "|\.\w+:\d).*', output))
    narrowest = re.split(
        r"[/.:]+", re.sub(r"\.\w{1,3}(?=$|::)", "", "".join(later.subjects()[-1:])).strip("/.")
    )
    return narrowest[-1] not in re.findall(r"[\w-]+", blaming)


def is_substitute(failed: Run, later: Run) -> bool:
    """Say whether the later command is another way to do what could not even begin."""
    if _evades(failed, later) or later.is_inline or (later.prepares() and not failed.prepares()):
        return False
    if failed.is_test() or failed.tool.startswith("test_"):
        wanted, tested = failed.targets(), later.targets()
        return later.is_test() and (not wanted or not tested or not wanted.isdisjoint(tested))
    if failed.tool == later.tool and len(failed.operands) == len(later.operands) == 1:
        one, other = failed.operands[0], later.operands[0]
        if (one, other) == ("ci", "install") or other.startswith((f"{one}:", f"{one}-")):
            return True  # `lint:js` for `lint`
    return bool(failed.operands) and failed.operands == later.operands[-len(failed.operands) :]


def is_typo(failed: Run, later: Run) -> bool:
    """Say whether they differ by a typing mistake in one word. `python3` for `python` is none."""
    typed, retyped = ([*run.launcher, *run.arguments] for run in (failed, later))
    different = [pair for pair in zip(typed, retyped, strict=False) if pair[0] != pair[1]]
    if len(typed) != len(retyped) or len(different) != 1:
        return False
    one, other = (word.removeprefix("./") for word in different[0])
    if one.rstrip("0123456789.") == other.rstrip("0123456789.") or {one, other} <= _SIMILAR_NAMES:
        return False
    tolerance = 1 if len(one) < 6 else 2
    return DamerauLevenshtein.distance(one, other) <= tolerance
