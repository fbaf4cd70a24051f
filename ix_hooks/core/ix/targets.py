"""Finds the one definition or file that a name means to Ix, where its own first answer may be another.

Ix 0.9 ranks each `from x import f` above the function `f`, so it is asked again for the function, and only
`--kind module` finds the imports. For a file that it has not mapped, Ix answers for another of the same name.
That is taken for a miss, and checking it costs one more `locate` where the project has the name twice.
"""

import posixpath

from ix_hooks.core.ix.client import Ix
from ix_hooks.core.ix.replies import Record, miss, resolved, rows, table, word

# Each flag with its value, or with None if it takes none.
Flags = dict[str, str | None]


def words_of(command: str, flags: Flags) -> list[str]:
    return [command, *(part for pair in flags.items() for part in pair if part is not None)]


def without(flags: Flags, *names: str) -> Flags:
    return {flag: value for flag, value in flags.items() if flag not in names}


def locate(ix: Ix, target: str, choice: Flags, seconds: float) -> Record:
    """Ask `locate`, and look behind the imports of a name for its definition.

    Ix makes a `module` node of each `from x import f`, and ranks it above the function. So with one
    such import it answers for the import, and with more it calls the name ambiguous.
    """

    def ask(flags: Flags) -> Record:
        return ix.ask(*words_of("locate", flags), target=target, seconds=seconds)

    if "--kind" in choice:
        return ask(choice)
    reply = ask(without(choice, "--pick"))
    if kind := _kind_behind_imports(reply):
        narrowed = ask({**choice, "--kind": kind})
        if any(row.get("name") == target for row in (resolved(narrowed), *rows(narrowed.get("candidates")))):
            return narrowed
    if "--pick" in choice:
        return ask(choice)
    return reply


def is_import(located: Record) -> bool:
    """Say whether `locate` answered for an import. A module that is really defined has a body."""
    lines = table(located.get("lineRange"))
    return resolved(located).get("kind") == "module" and lines.get("start") == lines.get("end")


def _kind_behind_imports(located: Record) -> str:
    """Choose the kind to ask for again. It is empty if no import is in the way, or several kinds are."""
    kinds = {word(row.get("kind")) for row in rows(located.get("candidates"))}
    if "module" not in kinds and not is_import(located):
        return ""
    others = kinds - {"module"}
    if len(others) > 1:
        return ""
    # Ix lists eight candidates at most, so imports may have crowded the function out.
    return next(iter(others), "function")


def is_about(reply: Record, found: Record) -> bool:
    """Check that nothing in a reply names another definition than the one that was found."""
    answered = resolved(reply)
    given = [key for key in ("id", "name", "kind", "path") if answered.get(key) and found.get(key)]
    return all(answered[key] == found[key] for key in given)


def is_mistaken_for_another(ix: Ix, path: str, seconds: float) -> bool:
    """Say whether Ix would answer for another file of the same name, as it does if this one is not mapped.

    `impact` does not say which file it took, so `locate` is asked, but only if there is such a file.
    """
    from ix_hooks.core.listing import unignored

    name = posixpath.basename(path)
    if not any(other != path and posixpath.basename(other) == name for other in unignored(ix.project, {})):
        return False
    located = ix.ask("locate", target=path, seconds=seconds)
    return not miss(located, name) and resolved(located).get("path") != path
