"""Every tool, with the names and parameters that users of the plugins we replace already have."""

from ix_hooks.memory.item import CATEGORIES, IMPORTANCE
from ix_hooks.servers.tools import graph_tools as graph
from ix_hooks.servers.tools import memory_tools as memory
from ix_hooks.servers.tools.tool import Parameter, Tool


def _text(description: str, required: bool = False) -> Parameter:
    return Parameter("string", description, required=required)


def _choice(description: str, choices: str, default: str | None = None) -> Parameter:
    return Parameter("string", description, default, choices=tuple(choices.split()))


def _count(default: int, most: int, description: str = "The most results") -> Parameter:
    return Parameter("integer", description, default, bounds=(1, most))


_SYMBOL = _text("A name, Class.method, path, or route such as GET /a", required=True)
_PATH = _text("Only in paths that contain this")
_PICK = Parameter("integer", "Which candidate, after an answer that listed several", bounds=(1, 10**6))
_QUERY = _text("What to look for, in words", required=True)
_SCOPE = _text("global, project, agent:NAME or another scope that you may use")
_CATEGORY = _choice("Only this kind of memory", " ".join(CATEGORIES))

TOOLS = {
    "ix-explore": Tool(
        graph.explore,
        "Start here, before searching or reading: the numbered source of the definitions that matter, "
        "with the call path between them and their callers, callees and tests.",
        query=_text("Names or files, a route such as GET /a, a stack trace, or a question", required=True),
        budget=_count(2000, 10**6, "The most tokens to return"),
    ),
    "ix-query": Tool(
        graph.query,
        "Where a symbol is defined, and what its role is.",
        symbol=_SYMBOL,
        kind=_choice("Its kind", "function class file module field"),
        path=_PATH,
        pick=_PICK,
    ),
    "ix-neighbors": Tool(
        graph.neighbors,
        "What calls, is called by, depends on or imports a symbol.",
        symbol=_SYMBOL,
        direction=_choice("`all` is callers and callees", "callers callees depends imported-by all", "all"),
        limit=_count(15, 200),
        depth=_count(2, 3, "The steps to follow, for `depends`"),
        pick=_PICK,
    ),
    "ix-impact": Tool(
        graph.impact, "The risk and reach of changing a symbol, file or folder.", target=_SYMBOL, pick=_PICK
    ),
    "ix-review": Tool(
        graph.review,
        "What a branch with its uncommitted work changes, breaks and leaves untested, and the tests to run.",
        base=_text("The branch or commit to compare with; by default the main branch"),
        seconds=graph.MAP_SECONDS,
    ),
    "ix-decide": Tool(
        graph.decide,
        "Whether a change to some files can go ahead (ALLOW) or needs care (REVIEW).",
        touched_paths=Parameter("array", "The files to be changed", required=True),
        intent=_choice("The kind of change", "edit refactor delete add", "edit"),
        risk_tolerance=_choice("How much risk to accept", "low medium high", "medium"),
    ),
    "ix-locate": Tool(
        graph.locate,
        "Lines that match a pattern, in any of the project's files.",
        pattern=_text("A regular expression, or plain text", required=True),
        limit=_count(20, 100),
        path=_text("Only in this folder"),
        language=_text("Only in this language"),
    ),
    "ix-map": Tool(
        graph.map_,
        "The project's subsystems, with their cohesion and coupling.",
        scope=_text("A region or folder"),
        include_stats=Parameter("boolean", "Add the counts", True),
        pick=_PICK,
    ),
    "ix-ingest": Tool(
        graph.ingest,
        "How current the code graph is; or bring it up to date.",
        refresh=Parameter("boolean", "Map the project first", False),
        silent=Parameter("boolean", "Give the status, and not the map's own report", True),
        writes=True,
        seconds=graph.MAP_SECONDS,
    ),
    "ix-history": Tool(
        memory.history,
        "The project's goals, decisions, known bugs and recent commits.",
        topic=_text("Only what is about this"),
        include=Parameter(
            "array", "The sections", ["briefing"], choices=("decisions", "bugs", "changes", "briefing")
        ),
    ),
    "ix-docs-tool": Tool(
        graph.docs,
        "The facts from which to document a symbol or file.",
        target=_SYMBOL,
        depth=_choice("How much", "brief standard full", "standard"),
        pick=_PICK,
    ),
    "ix-explain": Tool(graph.explain, "A symbol's role, weight and main users.", symbol=_SYMBOL, pick=_PICK),
    "ix-trace": Tool(
        graph.trace,
        "What leads to a symbol and from it, or the path from it to another.",
        symbol=_SYMBOL,
        to=_text("The other symbol"),
        pick=_PICK,
        to_pick=_PICK,
    ),
    "ix-rank": Tool(
        graph.rank,
        "The most used or largest definitions.",
        by=_choice("The measure", "dependents callers importers members", "dependents"),
        kind=_choice(
            "What to rank", "class function method file module interface enum type variable field", "class"
        ),
        top=_count(10, 50),
        path=_PATH,
    ),
    "ix-inventory": Tool(
        graph.inventory,
        "The files or definitions under a path.",
        path=_text("A folder, or a part of a path", required=True),
        kind=_choice("What to list", "file class function interface module field route", "file"),
        limit=_count(50, 500),
    ),
    "ix-smells": Tool(graph.smells, "God modules, import cycles and orphans.", limit=_count(50, 200)),
    "ix-stats": Tool(graph.stats, "The counts of files, definitions and edges."),
    "ix-subsystems": Tool(graph.subsystems, "The project's regions."),
    "ix-health": Tool(graph.health, "The version of ix-hooks, and the state of the code graph."),
    "memory_recall": Tool(
        memory.recall,
        "Search stored memories, past conversations and documents.",
        query=_QUERY,
        limit=_count(5, 20),
        scope=_SCOPE,
        category=_CATEGORY,
        source=_choice("Where to look", "all conversation document", "all"),
    ),
    "memory_store": Tool(
        memory.store,
        "Store a lasting fact, preference or decision.",
        text=_text("One sentence that makes sense alone", required=True),
        importance=Parameter("number", "How much it matters", IMPORTANCE, bounds=(0, 1)),
        category=_choice("Its kind", " ".join(CATEGORIES), "other"),
        paths=Parameter("array", "Globs of the files that it is about, if any"),
        scope=_SCOPE,
        writes=True,
    ),
    "memory_forget": Tool(
        memory.forget,
        "Erase one memory for good.",
        memoryId=_text("Its id"),
        query=_text("Or words that only it contains"),
        scope=_SCOPE,
        writes=True,
        erases=True,
    ),
    "memory_list": Tool(
        memory.list_,
        "List memories, newest first.",
        scope=_SCOPE,
        category=_CATEGORY,
        limit=_count(10, 50),
        offset=Parameter("integer", "How many to pass over", 0, bounds=(0, 10**9)),
    ),
    "memory_stats": Tool(memory.stats, "Count what is stored.", scope=_SCOPE),
    "document_search": Tool(
        memory.search_documents, "Search the project's Markdown documents.", query=_QUERY, limit=_count(5, 20)
    ),
    "agentxp_search": Tool(
        memory.search_lessons,
        "Search the lessons learnt from past errors.",
        query=_text("An error's text, or words", required=True),
        limit=_count(5, 20),
    ),
    "agentxp_publish": Tool(
        memory.add_lesson,
        "Save a lesson: a problem, and what solved it.",
        what=_text("The problem, or the error's line", required=True),
        tried=_text("What you did", required=True),
        outcome=_text("succeeded, failed, partial or inconclusive", required=True),
        learned=_text("What to do next time", required=True),
        context=_text("Where it applies"),
        writes=True,
    ),
}
