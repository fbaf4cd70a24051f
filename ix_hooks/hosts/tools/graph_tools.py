"""The graph tools. Each runs some commands, and gives their `llm` output as Markdown."""

import json
from concurrent.futures import ThreadPoolExecutor

from ix_hooks import __version__
from ix_hooks.core import settings
from ix_hooks.core.text import printable
from ix_hooks.events.event import Silence
from ix_hooks.events.request import Request
from ix_hooks.hosts.tools.tool import Answer, command_line

MAP_SECONDS = 600


def _query(name: str, target: str | None = None, style: str = "llm", **options: object) -> list[str]:
    """Values are joined to their options, and the target follows `--`: neither is read as an option."""
    given = [f"--{key}" if value is True else f"--{key}={value}" for key, value in options.items() if value]
    return [name, f"--format={style}", *given, *(["--", target] if target else [])]


def _sections(request: Request, *queries: list[str]) -> Answer:
    """The first query decides: after a miss, the others would only repeat it."""
    first = command_line(request.directory, *queries[0])
    with ThreadPoolExecutor(4) as pool:
        rest = (
            []
            if first.is_error
            else pool.map(lambda q: command_line(request.directory, *q, seconds=25), queries[1:])
        )
    # No line of the `llm` format begins with a fence.
    parts = [
        f"## {query[0]}\n```\n{answer.text}\n```"
        for query, answer in zip(queries, (first, *rest), strict=False)
    ]
    return Answer("\n".join(parts), first.is_error)


def _data(request: Request, name: str, target: str, **options: object) -> dict[str, object]:
    answer = command_line(request.directory, *_query(name, target, "json", **options))
    try:
        return {} if answer.is_error else dict(json.JSONDecoder().raw_decode(answer.text)[0])
    except ValueError:
        return {}


def _kind(kind: str | None) -> str | None:
    return "file" if kind == "module" and settings.BACKEND.value() != "ix" else kind


def query(request: Request, symbol: str, kind: str | None, path: str | None) -> Answer:
    return _sections(
        request, *(_query(name, symbol, kind=_kind(kind), path=path) for name in ("locate", "explain"))
    )


def neighbors(request: Request, symbol: str, direction: str, limit: int, depth: int) -> Answer:
    if direction == "depends":
        return _sections(request, _query("depends", symbol, depth=depth))
    names = ("callers", "callees") if direction == "all" else (direction,)
    return _sections(request, *(_query(name, symbol, limit=limit) for name in names))


def impact(request: Request, target: str) -> Answer:
    found = _data(request, "impact", target)
    summary = found.get("summary")
    is_small = (
        found.get("riskLevel") == "low" and isinstance(summary, dict) and summary.get("dependents", 0) < 3
    )
    return _sections(
        request, _query("impact", target), *([] if is_small else [_query("callers", target, limit=20)])
    )


def decide(request: Request, touched_paths: list[str], intent: str, risk_tolerance: str) -> Answer:
    from ix_hooks.hooks import decision

    try:
        if settings.BACKEND.value() != "ix" and request.project:
            command_line(request.directory, "stats")  # any query brings the graph up to date
        verdict = decision.decide(request, tuple(touched_paths), risk_tolerance)
    except Silence as reason:
        return Answer(f"## ALLOW, risk unknown\nNothing was measured, so this does not mean safe: {reason}")
    word = "ALLOW" if not verdict.needs_review else "REVIEW (high risk)" if verdict.is_critical else "REVIEW"
    rows = [
        f"- {printable(f.path)}: {f.level}, {f.remark or f'{f.dependents} dependents'}" for f in verdict.files
    ]
    about = f"Intent: {intent}. Worst risk: {verdict.level()}. Dependents in all: {verdict.dependents}."
    return Answer("\n".join([f"## {word}", about, *rows]))


def locate(request: Request, pattern: str, limit: int, path: str | None, language: str | None) -> Answer:
    return _sections(request, _query("text", pattern, limit=limit, path=path, language=language))


def map_(request: Request, scope: str | None, include_stats: bool) -> Answer:
    answer = _sections(request, _query("subsystems", scope), *[_query("stats")] * include_stats)
    regions = _data(request, "subsystems", scope or "").get("regions")
    weak = [
        printable(region["label"])
        for region in (regions if isinstance(regions, list) else ())
        if region.get("cohesion", 1) < 0.4 or region.get("coupling", 0) > 0.5
    ]
    flagged = f"\nCohesion below 0.4 or coupling above 0.5: {'; '.join(weak[:20])}" if weak else ""
    return Answer(answer.text + flagged, answer.is_error)


def ingest(request: Request, refresh: bool, silent: bool) -> Answer:
    if refresh:
        mapped = command_line(request.project.root, "map", *["--silent"] * silent, seconds=MAP_SECONDS - 10)
        if mapped.is_error or not silent:
            return mapped
    return _sections(request, _query("status"))


def docs(request: Request, target: str, depth: str) -> Answer:
    queries = [_query("locate", target), _query("overview", target)]
    if depth != "brief":
        overview = _data(request, "overview", target)
        members = items if isinstance(items := overview.get("keyItems"), list) else []
        queries.append(_query("stats"))
        for member in members[: 8 if depth == "full" else 5]:
            queries.append(
                _query("explain", member.get("qualifiedName") or member["name"], path=overview.get("path"))
            )
        queries += [] if members else [_query("explain", target)]
    return _sections(request, *queries, *[_query("impact", target)] * (depth == "full"))


def explain(request: Request, symbol: str) -> Answer:
    return _sections(request, _query("explain", symbol))


def trace(request: Request, symbol: str, to: str | None) -> Answer:
    return _sections(request, _query("trace", symbol, to=to))


def rank(request: Request, by: str, kind: str, top: int, path: str | None) -> Answer:
    return _sections(request, _query("rank", by=by, kind=_kind(kind), top=top, path=path))


def inventory(request: Request, path: str, kind: str) -> Answer:
    part = path.removeprefix(f"{request.directory}/").removeprefix("./")
    return _sections(
        request, _query("inventory", kind=_kind(kind), path="" if part in (".", request.directory) else part)
    )


def smells(request: Request, limit: int) -> Answer:
    return _sections(request, _query("smells", limit=None if settings.BACKEND.value() == "ix" else limit))


def stats(request: Request) -> Answer:
    return _sections(request, _query("stats"))


def subsystems(request: Request) -> Answer:
    return _sections(request, _query("subsystems"))


def health(request: Request) -> Answer:
    status = _sections(request, _query("status"))
    return Answer(f"ix-hooks {__version__}\n{status.text}", status.is_error)
