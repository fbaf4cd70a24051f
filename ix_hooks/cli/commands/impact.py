"""`ix-hooks impact`."""

from collections.abc import Iterator
from typing import Any

import click

from ix_hooks.api.answers import Answer, BadArgument, Row
from ix_hooks.api.queries import impact
from ix_hooks.api.records import navigation as records
from ix_hooks.cli.inputs import choice_options, complete_target, here, integer, limit_option
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.cli.render.mermaid import Diagram
from ix_hooks.cli.render.rows import SITE_HEADINGS, print_tests, print_unseen, site_cells, title
from ix_hooks.cli.render.trees import draw_node
from ix_hooks.core.text import count


def _print(answer: Answer) -> None:
    if "changed" in answer:
        _print_changed(answer)
    else:
        say(title(answer))
    say(answer["riskSummary"])
    if members := answer.get("topImpactedMembers"):
        say("Most used:")
        used = [(member["qualifiedName"], count(member["callerCount"], "file")) for member in members]
        print_table(("Member", "Used by"), used)
    if answer.get("callerList"):
        say("Used at:")
        print_table(SITE_HEADINGS, site_cells(answer["callerList"]))
    else:
        _print_users("Dependents:", answer["dependentList"])
    _print_users("Through those:", answer["indirectList"])
    if answer["routes"]:
        say("Reached from the routes:")
        cells = [(row["method"], row["route"], row["handler"]) for row in answer["routes"]]
        print_table(("Method", "Route", "Handler"), cells)
    print_unseen(answer)
    if answer["tests"]:
        say("Nearest tests:")
        print_tests(answer["tests"])
    if answer["truncated"]:
        say("The lists are cut; raise --limit to see more")


def _print_changed(answer: Answer) -> None:
    from ix_hooks.cli.render.review.terminal import CHANGE_HEADINGS, change_cells

    say(f"{count(answer['summary']['changed'], 'change')} since {answer.aside['revision']}")
    print_table(CHANGE_HEADINGS, map(change_cells, answer["changed"]))


def _records(answer: Answer) -> Iterator[str]:
    if "changed" in answer:
        from ix_hooks.api.records.review import impact_since

        return impact_since(answer)
    return records.impact(answer)


def _print_users(heading: str, users: list[Row]) -> None:
    if users:
        say(heading)
        print_table(("File", "Name"), [(user["path"], records.place(user).get("name", "")) for user in users])


def _draw(answer: Answer) -> None:
    diagram = Diagram()
    subject = answer.get("resolvedTarget") or _as_one_node(answer)
    target = draw_node(diagram, subject, marked=True)
    for user in answer["dependentList"]:
        diagram.edge(draw_node(diagram, user), target)
    drawn = [*answer["dependentList"]]
    for user in answer["indirectList"]:
        if any(user["via"].items() <= row.items() for row in drawn):
            diagram.edge(draw_node(diagram, user), draw_node(diagram, user["via"]))
            drawn.append(user)
    hidden = answer["summary"]["dependents"] + answer["summary"]["indirectDependents"] - len(drawn)
    notes = [answer["riskSummary"]]
    if not answer["complete"]:
        notes.append(f"Incomplete: {answer['incompleteBecause']}")
    if hidden:
        notes.append(f"{hidden} not drawn; raise --limit")
    diagram.note(". ".join(notes))
    diagram.print()


def _as_one_node(answer: Answer) -> Row:
    label = f"The changes since {answer.aside['revision']}"
    return {"id": label, "kind": "file", "name": label, "qualifiedName": label, "path": label, "line": 1}


def _required_without_base(context: click.Context, parameter: click.Parameter, target: str | None) -> object:
    if target is None and context.params.get("base") is None and not context.resilient_parsing:
        raise click.MissingParameter(ctx=context, param=parameter, param_hint="'TARGET'")
    return target


@click.command("impact")
@click.argument("target", required=False, callback=_required_without_base, shell_complete=complete_target)
@choice_options
@click.option("--base", metavar="REV", is_eager=True, help="Take all changes since the merge base with REV.")
@integer("--depth", 1, 3, default=1, help="Steps to follow.")
@limit_option(impact.LIMIT, "rows in a list")
@rendered(text=_print, llm=_records, mermaid=_draw)
def impact_command(base: str | None, depth: int, limit: int, **target: Any) -> Answer:
    """Say what a change to TARGET, a definition, a file or a folder, would affect.

    Its dependents are found by certain and likely edges, and a call through a base or an interface counts for
    the overrides. For a folder, they are the files outside it. It also lists the routes from which TARGET is
    reached, and the five nearest tests. A method that only a framework calls, such as get_queryset, is
    reached from its view's routes. With --base and no TARGET, it says what the changes since then affect.

    The risk is low below 5 dependents, medium from 5, high from 20 and critical from 50. If others may be
    unseen, a low risk is given as unknown, and a higher one is a minimum.

    In mermaid, arrows run from the user to the used, and an edge that is not certain is dashed.

    JSON keys: resolvedTarget, truncated, riskLevel, riskSummary, atRiskBehavior, summary.dependents,
    dependentList, indirectList, routes, testFiles, tests, testCommand, and complete and mentions as for
    callers. A row that came by way of a base has through. A folder, file or class adds topImpactedMembers,
    and anything else callerList and calleeList. With --base, the keys base and changed, as in review, replace
    those three, resolvedTarget and atRiskBehavior.
    """
    if base is None:
        return impact.impact(here(), depth=depth, limit=limit, **target)
    if any(target.values()):
        raise BadArgument("--base stands for what has changed, so leave out TARGET")
    from ix_hooks.api.review.impact import impact_since  # which loads the parsers

    return impact_since(here(), base, depth, limit)
