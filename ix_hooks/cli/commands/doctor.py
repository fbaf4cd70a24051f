"""`ix-hooks doctor`."""

import click
from rich.console import Console
from rich.text import Text

from ix_hooks.api.answers import Row
from ix_hooks.api.doctor import checkup
from ix_hooks.api.records import record
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import rendered
from ix_hooks.core.findings import FAIL, OK, WARN
from ix_hooks.core.project import find_project
from ix_hooks.core.text import printable

_COLOURS = {OK: "green", WARN: "yellow", FAIL: "red"}


def _print(report: Row) -> None:
    for row in report["results"]:
        line = Text.assemble((f"{row['status']:<5}", _COLOURS[row["status"]]), f"{row['check']:<12} ")
        line.append(printable(row["detail"]))
        if row["remedy"]:
            line.append(f"\n{'':<18}{printable(row['remedy'])}", "bold")
        Console(soft_wrap=True).print(line)


def _records(report: Row) -> list[str]:
    return [record("check", **row) for row in report["results"]]


@click.command("doctor")
@rendered(text=_print, llm=_records, fails=lambda report: not report["ok"])
def doctor_command() -> Row:
    """Check the install, the host, the backend and this project's data.

    It prints a remedy under each warning or failure, repairs nothing, and exits 1 if a check fails. A check
    with nothing to report prints no line.

    \b
      install      Every hook starts, git runs, SQLite is fit, and no other
                   ix-hooks comes first on PATH
      grammars     Each language's grammar loads
      directories  They can be written, and data and cache are on a local disk
      settings     config.toml parses, and every key and value is understood
      host         Each host that is set up has this version's hooks, enabled
                   and able to start, and Codex trusts them
      sandbox      Claude Code's sandbox lets commands write memory and
                   lessons, and not our keys, settings or plugin
      backend      Which graph answers here, and whether Ix does
      graph        It is there and undamaged, the last background map
                   succeeded, and git has not lately hung
      databases    They pass SQLite's integrity check, and none was set aside
      documents    The last background scan succeeded
      embeddings   The embedder and reranker answer one fixed sentence, and no
                   item waits for its vector
      relay        The extra, the URL and the keys are in order; it opens no
                   socket

    It also names what would make hooks run twice, with the command that removes it: the Ix plugin, Memex,
    AgentXP, ix-hooks from a second marketplace, or one of our hooks in a settings.json beside the plugin. To
    see that one of Codex's hooks has changed, it needs `codex` on PATH.

    JSON keys: ok, results (check, status, detail, remedy).
    """
    findings = checkup(find_project(here().directory))
    rows = [{"check": check, **finding._asdict()} for check, finding in findings]
    return {"ok": all(row["status"] != FAIL for row in rows), "results": rows}
