"""One answer with source, for names, a route, a stack trace or a question in words."""

from functools import partial

from ix_hooks.api.answers import Answer, BadArgument, Row
from ix_hooks.api.targets import matches
from ix_hooks.api.workspace import Workspace
from ix_hooks.core import context
from ix_hooks.core.redact import redact
from ix_hooks.graph.explore.layout import Layout, Section
from ix_hooks.graph.explore.paths import Call, connect
from ix_hooks.graph.explore.plan import Plan, title_of
from ix_hooks.graph.explore.query import plan_for
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.secret_files import keeps_secrets
from ix_hooks.graph.query.symbols import Symbol, grounds

BUDGET = 2000
CHARACTERS_PER_TOKEN = 4
MAX_LEFT_OUT = 20
NOTHING = "Nothing in the indexed source matches. `ix-hooks text PATTERN` searches every file."


def explore(workspace: Workspace, query: str, budget: int = BUDGET) -> Answer:
    """Answer within `budget` tokens. The `lines` aside are the answer as a person or a model reads it."""
    query = query.replace("\0", " ").encode(errors="replace").decode().strip()
    if not query:
        raise BadArgument("QUERY is empty", "Give names, a route, a stack trace or a question")
    graph = workspace.graph
    plan = plan_for(graph, query, partial(matches, workspace))
    paths = connect(graph, plan)
    _keep_readable(graph, plan)
    if not plan.foci and plan.kind != "path":
        plan.notes.append(NOTHING)
    # Notices would otherwise be printed after the answer, beyond its budget.
    plan.notes[:0] = context.current().take_notices()
    layout = Layout(graph, plan, paths, budget * CHARACTERS_PER_TOKEN)
    report = {
        "results": list(map(_result, layout.sections)),
        "truncated": layout.is_truncated,
        "queryKind": plan.kind,
        "match": _match(plan),
        "notes": list(map(redact, plan.notes)),
        "paths": [list(map(_call, path)) for path in paths],
        "leftOut": list(map(_place, layout.left_out[:MAX_LEFT_OUT])),
    }
    return Answer(report, lines=layout.lines)


def _keep_readable(graph: EmbeddedGraph, plan: Plan) -> None:
    """Drop the files that keep secrets, and those that changed while the graph could not be updated."""
    plan.foci = [focus for focus in plan.foci if not keeps_secrets(focus.symbol.path)]
    for path in dict.fromkeys(focus.symbol.path for focus in plan.foci):
        if not graph.is_current(path):
            plan.notes.append(f"{path} matches, but has changed since it was mapped, so read it directly.")
            plan.foci = [focus for focus in plan.foci if focus.symbol.path != path]


def _match(plan: Plan) -> str:
    if not plan.foci:
        return "none"
    return "weak" if plan.is_weak else "good"


def _result(section: Section) -> Row:
    symbol, relations = section.symbol, section.relations
    return {
        **_place(symbol),
        "lineStart": min([symbol.start, *section.shown]),
        "lineEnd": section.excerpt.last,
        "content": "\n".join(section.source()),
        "truncated": section.is_cut(),
        "reason": section.focus.reason,
        "marked": sorted(section.focus.marks.intersection(section.shown)),
        "callers": relations.callers,
        "callees": relations.callees,
        "tests": relations.tests,
        "callerCount": relations.caller_count,
        "calleeCount": relations.callee_count,
        "complete": not relations.unseen,
    }


def _place(symbol: Symbol) -> Row:
    names = {"name": symbol.name, "qualifiedName": symbol.qualified, "kind": symbol.kind}
    return {**names, "path": symbol.path, "line": symbol.line}


def _call(call: Call) -> Row:
    site = call.site
    ends = {"from": title_of(call.caller), "to": title_of(call.callee)}
    return {**ends, "path": site.path, "line": site.line, **grounds(site.certain, site.likely, site.via)}
