"""`ix-hooks remember`, and the commands of `ix-hooks memory` that store or change a memory."""

from typing import Any

import click

from ix_hooks import hosts
from ix_hooks.api.answers import Answer, Row
from ix_hooks.api.memory import rules, storing
from ix_hooks.cli.inputs import choice, given_text, here
from ix_hooks.cli.render import summarised
from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.project import Project, find_project
from ix_hooks.memory import memories
from ix_hooks.memory.item import CATEGORIES, CLOSED, OPEN, Item
from ix_hooks.memory.rules.globs import stored_globs

Words = tuple[str, ...]


class _Importance(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if not 0 <= number <= 1:  # NaN passes click's own check
            self.fail(f"{value} is not from 0 to 1", param, ctx)
        return number


category_option = choice("--category", of=CATEGORIES)
importance_option = click.option("--importance", type=_Importance(0, 1), help="From 0 to 1; 0.7 is usual.")
scope_option = click.option("--scope", metavar="SCOPE", help="global, project, agent:NAME or your own.")
agent_option = click.option("--agent", default="", metavar="NAME", help="Act with this agent's access.")
paths_option = click.option(
    "--paths", multiple=True, metavar="GLOB", help="Give it when such a file is opened or edited. Repeatable."
)


def _globs(paths: Words) -> list[str]:
    directory = here().directory
    return stored_globs(list(paths), find_project(directory) or Project(real_path(directory)), directory)


def _given(fields: Row) -> Row:
    return {name: value for name, value in fields.items() if value is not None}


# The one writing command that is safe to approve for a model.
@click.command("remember")
@click.argument("text", nargs=-1, required=True)
@category_option
@importance_option
@paths_option
@click.option("--supersedes", metavar="ID", default="", help="A memory of this project that it replaces.")
@summarised("stored")
def remember_command(text: Words, paths: Words, supersedes: str, **fields: Any) -> Answer:
    """Store a lasting fact for this project, and who wrote it.

    It writes only to the project's scope, and takes at most 2,000 characters. Otherwise it works as `ix-hooks
    memory store` does, whose help explains --paths.

    JSON keys: id, scope, merged, conflicts.
    """
    session = hosts.agents_session()
    item = Item(text=given_text(text), session=session, details={"paths": _globs(paths)}, **_given(fields))
    return storing.remember(here(), item, supersedes)


@click.command("store")
@click.argument("text", nargs=-1, required=True)
@category_option
@scope_option
@importance_option
@paths_option
@click.option("--supersedes", metavar="ID", default="", help="A memory that this one replaces.")
@agent_option
@summarised("stored")
def store(text: Words, paths: Words, scope: str | None, supersedes: str, agent: str, **fields: Any) -> Answer:
    """Store a memory.

    TEXT may be `-` for stdin. Texts in one scope that differ only in case, spacing or a final full stop
    merge. The answer names older memories that seem to say something else of the same subject. None is closed
    for you: use `update ID --close`, or --supersedes, after which the old one is no longer found.

    --paths may be repeated, or hold a list with commas. A glob with no slash before its end, such as `*.sql`
    or `migrations/`, matches at any depth. Any other, such as `src/*.py` or `./setup.py`, is counted from the
    project's root. An absolute path, or one from the subfolder where you type it, is converted. A memory with
    paths and no category is stored as a preference if it reads as a rule.

    JSON keys: id, scope, merged, conflicts.
    """
    access = here().access(agent)
    item = Item(text=given_text(text), details={"paths": _globs(paths)}, **_given(fields))
    return storing.store(access, item, scope, supersedes)


@click.command("update")
@click.argument("identity", metavar="ID")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option("--text", help="The new text, if it is not given as an argument.")
@category_option
@importance_option
@paths_option
@choice("--status", of=(OPEN, CLOSED))
@click.option(
    "--close", is_flag=True, help="For a goal that is reached or a bug that is fixed: --status closed."
)
@click.option("--move-to", metavar="SCOPE", help="Put it in another scope.")
@scope_option
@agent_option
@summarised("updated")
def update(
    identity: str,
    words: Words,
    paths: Words,
    close: bool,
    move_to: str | None,
    scope: str | None,
    agent: str,
    **fields: Any,
) -> Answer:
    """Change a memory, or close it so that it is not injected.

    --paths replaces its paths, and --paths '' unties it.

    JSON keys: id, scope, status.
    """
    access = here().access(agent)
    changes = _given(fields)
    if words:
        changes["text"] = given_text(words)
    if paths:
        changes["paths"] = _globs(paths)
    if close:
        changes["status"] = CLOSED
    if move_to:
        changes["scope"] = access.writable(move_to)
    if not changes:
        raise click.UsageError("Give the new TEXT, or an option to change")
    item = memories.update(access.readable(scope), identity, storing.author_of(access), **changes)
    return Answer({"id": item.id, "scope": item.scope, "status": item.status}, sentence=f"Updated {item.id}")


@click.command("confirm")
@click.argument("identity", metavar="ID")
@paths_option
@scope_option
@agent_option
@summarised("confirmed")
def confirm(identity: str, paths: Words, scope: str | None, agent: str) -> Answer:
    """Make a proposed rule, or a memory, your standing rule.

    A standing rule is given to the model as an instruction. In an agent's shell, this takes only a proposal
    that you have been shown, unchanged, and a host that can ask you does so first.

    Until it is confirmed, a proposal is given only for the files that it names, as what you said on that
    date. It is not searched or exported, and it expires with its exchange. `list --status proposed` lists
    them.

    JSON keys: id, scope, status.
    """
    return rules.confirm(here().access(agent), scope, identity, _globs(paths))


@click.command("drop")
@click.argument("identity", metavar="ID")
@scope_option
@agent_option
@summarised("dropped")
def drop(identity: str, scope: str | None, agent: str) -> Answer:
    """Erase a proposed rule.

    It is not proposed again from that turn.

    JSON keys: forgotten, lessons, dryRun.
    """
    return rules.drop(here().access(agent), scope, identity)
