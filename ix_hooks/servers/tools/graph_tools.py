"""The graph tools. Each asks some of the commands' questions, and gives their `llm` records as Markdown."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

from ix_hooks import __version__
from ix_hooks.api import edit_risk
from ix_hooks.api.answers import Miss, Output, Query
from ix_hooks.api.backends.commands import ask_ix, uses_ix
from ix_hooks.api.generated import is_generated
from ix_hooks.api.queries import impact as changes
from ix_hooks.api.queries import index, listings, navigation, regions, source, structure
from ix_hooks.api.records import error_records
from ix_hooks.api.records import navigation as target_records
from ix_hooks.api.records import project as project_records
from ix_hooks.api.records import regions as region_records
from ix_hooks.api.records import review as review_records
from ix_hooks.api.workspace import Workspace
from ix_hooks.core import causes, context
from ix_hooks.core.errors import IxError, Silence
from ix_hooks.core.ix.replies import rows, usage_in
from ix_hooks.core.platform.deadlines import Interrupted
from ix_hooks.core.platform.paths import forward_slashes, path_below
from ix_hooks.core.text import count, printable
from ix_hooks.events.request import Request
from ix_hooks.features.generated_edits import advice
from ix_hooks.servers.tools.tool import LATE, MAX_ANSWER, Answer

MAP_SECONDS = 600


def _review(workspace: Workspace, base: str | None = None) -> Any:
    from ix_hooks.api.review.report import review  # which every other tool would wait for

    return review(workspace, base)


# By command: the question, and the lines of its answer.
_QUESTIONS: dict[str, tuple[Callable[..., Any], Callable[[Any], Iterable[str]]]] = {
    "callees": (listings.callees, target_records.callees),
    "callers": (listings.callers, target_records.callers),
    "depends": (navigation.depends, target_records.depends),
    "explain": (navigation.explain, target_records.explain),
    "impact": (changes.impact, target_records.impact),
    "imported-by": (listings.imported_by, target_records.imported_by),
    "inventory": (structure.inventory, project_records.inventory),
    "locate": (navigation.locate, target_records.locate),
    "map": (index.map_project, project_records.map_report),
    "overview": (navigation.overview, target_records.overview),
    "rank": (structure.rank, project_records.rank),
    "review": (_review, review_records.review),
    "smells": (structure.smells, project_records.smells),
    "stats": (structure.stats, project_records.stats),
    "status": (index.status, project_records.status),
    "subsystems": (regions.subsystems, region_records.subsystems),
    "text": (source.text, project_records.text),
    "trace": (navigation.trace, target_records.trace),
}


class _Question:
    """A command's question, which is asked when first needed. An option without a value is left out."""

    def __init__(self, workspace: Workspace, name: str, target: str | None = None, **options: object) -> None:
        self.workspace, self.name, self.target = workspace, name, target
        self.options = {key: value for key, value in options.items() if value}
        self.error: IxError | None = None
        self._notices: list[str] = []

    def text(self, style: str = "llm") -> str:
        """Return the lines of the answer or of the error, and then the notices."""
        lines = self._attempt(style).lines
        if isinstance(self.error, Miss):
            self.error.remedy = self.error.in_arguments
        if self.error and self.error.code and style == "llm":
            lines = error_records(self.error)
        elif self.error:
            self._notices.append(str(self.error))
        notices = [f"ix-hooks: {printable(notice)}" for notice in dict.fromkeys(self._notices)]
        return "\n".join([*lines, *notices]).strip()

    def data(self) -> dict[str, Any]:
        """Return the answer as JSON has it, or nothing after an error."""
        data = self._attempt("json").data
        if isinstance(data, regions.Regions):
            return data.as_json()
        return data if isinstance(data, dict) else {}

    def code(self) -> str:
        return self.error.code if self.error else ""

    def _attempt(self, style: str, may_retry: bool = True) -> Output:
        self.error = None
        flags = {f"--{key.replace('_', '-')}": value for key, value in self.options.items()}
        try:
            return ask_ix(self.workspace, Query(self.name, self.target, flags, style)) or self._embedded
        except Exception as error:
            if may_retry and self.workspace.discard_if_corrupt(error):
                return self._attempt(style, may_retry=False)
            self.error = causes.explain(error)
            return Output(None, [])
        finally:
            self._notices += context.current().take_notices()

    @cached_property
    def _embedded(self) -> Output:
        ask, records = _QUESTIONS[self.name]
        operands = [self.target] if self.target else []
        answer = ask(self.workspace, *operands, **self.options)
        return Output(answer, list(records(answer)))


def _sections(first: _Question, *rest: _Question) -> Answer:
    """Give each answer under a heading. The first decides: after a miss, the others would only repeat it."""
    sections = [_section(first.name, first.text())]
    if first.error:
        return Answer(sections[0], True)
    for question in rest:
        try:
            sections.append(_section(question.name, question.text()))
        except Interrupted:
            sections.append(_section(question.name, LATE))
            break
    return Answer("\n".join(sections))


def _section(name: str, text: str) -> str:
    return f"## {name}\n```\n{text}\n```"  # no line of the `llm` format begins with a fence


def _ask(name: str, request: Request, symbol: str | None = None, **options: object) -> Answer:
    return _sections(_Question(Workspace(request.directory), name, symbol, **options))


explain, review = partial(_ask, "explain"), partial(_ask, "review")
stats, subsystems = partial(_ask, "stats"), partial(_ask, "subsystems")


def explore(request: Request, query: str, budget: int) -> Answer:
    """Give the answer's lines with nothing around them, so that the budget holds for the whole text."""
    from ix_hooks.api.queries import explore as exploring  # which every other tool would wait for

    space = Workspace(request.directory)
    budget = min(budget, MAX_ANSWER // exploring.CHARACTERS_PER_TOKEN)
    try:
        answer = exploring.explore(space, query, budget)
    except Exception as error:
        if not space.discard_if_corrupt(error):
            raise
        answer = exploring.explore(space, query, budget)
    return Answer("\n".join(answer.aside["lines"]))


def _kind(request: Request, kind: str | None) -> str | None:
    return "file" if kind == "module" and not uses_ix(Workspace(request.directory)) else kind


def query(request: Request, symbol: str, kind: str | None, **choice: Any) -> Answer:
    space = Workspace(request.directory)

    def as_a(kind: str | None) -> list[_Question]:
        return [_Question(space, name, symbol, kind=kind, **choice) for name in ("locate", "explain")]

    questions = as_a(_kind(request, kind))
    answer = _sections(*questions)
    # The kinds that a model may give have no word for a method.
    if kind == "function" and questions[0].code() == "unresolved_target":
        return _sections(*as_a("method"))
    return answer


def neighbors(
    request: Request, symbol: str, direction: str, limit: int, depth: int, pick: int | None
) -> Answer:
    space = Workspace(request.directory)
    if direction == "depends":
        return _sections(_Question(space, "depends", symbol, depth=depth, cap=limit, pick=pick))
    names = ("callers", "callees") if direction == "all" else (direction,)
    return _sections(*(_Question(space, name, symbol, limit=limit, pick=pick) for name in names))


def impact(request: Request, target: str, pick: int | None) -> Answer:
    space = Workspace(request.directory)
    question = _Question(space, "impact", target, pick=pick)
    found = question.data()
    if found.get("riskLevel") == "low" and not usage_in(found).is_worth_telling():
        return _sections(question)
    return _sections(question, _Question(space, "callers", target, limit=20, pick=pick))


def decide(request: Request, touched_paths: list[str], intent: str, risk_tolerance: str) -> Answer:
    space = Workspace(request.directory)
    if request.known_project and not uses_ix(space):
        # Any question brings the graph up to date, or rebuilds a corrupt one.
        _Question(space, "stats").data()
    try:
        verdict = edit_risk.decide(request, tuple(touched_paths), risk_tolerance)
    except Silence as reason:
        return Answer(f"## ALLOW, risk unknown\nNothing was measured, so this does not mean safe: {reason}")
    edit_risk.admit_unseen(request, verdict)
    word = "ALLOW, risk unknown" if any(file.unseen for file in verdict.files) else "ALLOW"
    if verdict.needs_review:
        word = "REVIEW (high risk)" if verdict.is_critical else "REVIEW"
    files = []
    for file in verdict.files:
        usage = file.remark or file.figures or count(file.dependents, "dependent")
        if file.unseen:
            usage += f". Incomplete: {file.unseen}"
        files.append(printable(f"- {file.path}: {file.level}, {usage}"))
        if request.project.relative(file.path) and is_generated(request.project, file.path):
            files.append(f"  {advice(request.project, file.path)}")
    about = f"Intent: {intent}. Worst risk: {verdict.level()}. Dependents in all: {verdict.total()}."
    return Answer("\n".join([f"## {word}", about, *files]))


def locate(request: Request, pattern: str, **options: Any) -> Answer:
    space = Workspace(request.directory)
    question = _Question(space, "text", pattern, **options)
    answer = _sections(question)
    if question.code() != "invalid_pattern":  # as `def total(` is
        return answer
    text, is_error = _sections(_Question(space, "text", pattern, fixed_strings=True, **options))
    return Answer(f"That is not a regular expression, so it is taken as it is.\n{text}", is_error)


def map_(request: Request, scope: str | None, include_stats: bool, pick: int | None) -> Answer:
    space = Workspace(request.directory)
    question = _Question(space, "subsystems", scope, pick=pick)
    counts = [_Question(space, "stats")] if include_stats else []
    answer = _sections(question, *counts)
    if answer.is_error:
        return answer
    weak = [
        printable(region["label"])
        for region in rows(question.data().get("regions"))
        if region.get("cohesion", 1) < 0.4 or region.get("coupling", 0) > 0.5
    ]
    flagged = f"\nCohesion below 0.4 or coupling above 0.5: {'; '.join(weak[:20])}" if weak else ""
    return Answer(answer.text + flagged)


def ingest(request: Request, refresh: bool, silent: bool) -> Answer:
    if refresh:
        question = _Question(Workspace(request.project.root), "map")
        report = question.text("text")
        if question.error or not silent:
            return Answer(report, question.error is not None)
    return _status(request)


def _status(request: Request) -> Answer:
    question = _Question(Workspace(request.directory), "status")
    text, is_error = _sections(question)
    return Answer(text, is_error or index.is_unavailable(question.data()))


def docs(request: Request, target: str, depth: str, pick: int | None) -> Answer:
    space = Workspace(request.directory)
    overview = _Question(space, "overview", target, pick=pick)
    questions = [_Question(space, "locate", target, pick=pick), overview]
    if depth != "brief":
        found = overview.data()
        members = rows(found.get("keyItems"))[: 8 if depth == "full" else 5]
        names = [str(member.get("qualifiedName") or member["name"]) for member in members]
        questions.append(_Question(space, "stats"))
        questions += [_Question(space, "explain", name, path=found.get("path")) for name in names]
        if not names:
            questions.append(_Question(space, "explain", target, pick=pick))
    if depth == "full":
        questions.append(_Question(space, "impact", target, pick=pick))
    return _sections(*questions)


def trace(request: Request, symbol: str, to: str | None, pick: int | None, to_pick: int | None) -> Answer:
    return _ask("trace", request, symbol, to=to, pick=pick, to_pick=to_pick if to else None)


def rank(request: Request, kind: str, **options: Any) -> Answer:
    return _ask("rank", request, kind=_kind(request, kind), **options)


def inventory(request: Request, path: str, kind: str, limit: int) -> Answer:
    part = path_below(request.directory, path)
    if part is None:
        part = forward_slashes(path)
    part = part.removeprefix("./")
    if part == ".":
        part = ""
    return _ask("inventory", request, kind=_kind(request, kind), path=part, limit=limit)


def smells(request: Request, limit: int) -> Answer:
    return _ask("smells", request, limit=None if uses_ix(Workspace(request.directory)) else limit)


def health(request: Request) -> Answer:
    text, is_error = _status(request)
    return Answer(f"ix-hooks {__version__}\n{text}", is_error)
