"""`ix-hooks status`."""

import click

from ix_hooks.api.answers import Row
from ix_hooks.api.queries import index
from ix_hooks.api.records import project as records
from ix_hooks.api.workspace import Workspace
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import rendered, say
from ix_hooks.core.ix import replies
from ix_hooks.core.text import count


def _print(report: Row) -> None:
    disabled = " (hooks disabled; `ix-hooks enable` undoes that)" if report["hooksDisabled"] else ""
    say(f"Project  {report['root']}{disabled}")
    say(f"Backend  {report['backendName']} ({report['backendNote']})")
    if report["backendName"] == "ix":
        if report["graphCompleted"]:
            behind = count(replies.number(report.get("staleFiles")), "file")
            say(f"Mapped   {report.get('lastIngestAt')}, {behind} changed since")
        return
    if report["lastBackgroundFailure"]:
        say(f"Failed   the last background map: {report['lastBackgroundFailure']}")
    if not report["graphCompleted"]:
        say("Graph    not built yet; `ix-hooks map` builds it")
        return
    languages = ", ".join(f"{name} {files}" for name, files in report["languages"].items()) or "none"
    size = f"{count(report['symbols'], 'symbol')}, {count(report['edges'], 'edge')}"
    say(f"Graph    embedded, {report['graphPath']}")
    say(f"Holds    {count(report['files'], 'file')} ({languages}), {size}")
    if report["generatedFiles"]:
        say(f"Marked   {count(report['generatedFiles'], 'file')} as generated")
    if report["unindexed"]:
        say(f"Not read {records.unread(report['unindexed'])}")
    behind = f"{count(report['staleFiles'], 'file')} changed since" if report["staleFiles"] else "current"
    say(f"Mapped   {report['lastIngestAt']}, {behind}")
    for path in report["sampleChangedFiles"]:
        say(f"Changed  {path}")
    for label, key in (("Skipped", "skipped"), ("Partial", "problems")):
        for row in report[key]:
            say(f"{label}  {row['path']}: {row['reason']}")


@click.command("status")
@click.option("--root", type=click.Path(exists=True, file_okay=False), metavar="DIR", help="Another project.")
@rendered(text=_print, llm=records.status, fails=index.is_unavailable)
def status_command(root: str | None) -> Row:
    """Say which graph answers, what it holds and left out, and what has changed since. It maps nothing.

    It lists each skipped file with its reason: one that is too large, binary or minified, a symbolic link, a
    name that is not UTF-8, node_modules, site-packages, or a nested repository that is no submodule. It also
    names the files that were read only in part, and the kinds of source that no language reads.

    It exits 1 if Ix is the backend and cannot answer. With IX_BACKEND=auto, commands go to Ix only if
    IX_AUTO_INDEX is off. Hooks use Ix in git repositories, and in plain folders that also have an embedded
    graph.

    Where Ix answers, the output is its own. It lacks the embedded graph's further keys, and Ix 0.9 gives
    callers without lines. PATH:LINE, PATH:NAME and module.name are not accepted as targets. A command or flag
    that Ix lacks, such as explore, tests or verify, builds and uses the embedded graph. Hooks then build no
    graph, so ix-verify skips the checks that need one. `ix-hooks map` is a plain `ix map`, which may register
    the project and start Ix's server.

    When Ix cannot answer, a command's error is ix_not_found, backend_unreachable, ix_timeout, ix_failed,
    unsupported_by_ix or workspace_not_mapped. None of those says anything about the target.

    JSON keys: root, graphCompleted, currentRev, lastIngestAt, staleFiles, sampleChangedFiles, files,
    languages, symbols, edges, skipped and problems (each of path, reason), unindexed (ending, files),
    generatedFiles, lastBackgroundFailure, hooksDisabled, graphPath, backendName, backendSetting, backendNote.
    """
    return index.status(Workspace(root) if root else here())
