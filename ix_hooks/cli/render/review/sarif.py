"""A review's breaks and warnings as SARIF 2.1.0, for code scanning.

Breaks are errors, and unchecked files are notifications.
"""

import json
from urllib.parse import quote

from ix_hooks import __version__
from ix_hooks.api.answers import Answer, Row
from ix_hooks.api.records.review import real_gaps
from ix_hooks.core.text import printable
from ix_hooks.graph.verify import findings

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_BREAKS = {
    findings.SYNTAX: "A file no longer parses",
    findings.CONFLICT: "A conflict marker is left",
    findings.REMOVED: "Code uses what the change removed",
    findings.SIGNATURE: "A use no longer fits its definition",
    findings.INTERFACE: "A type lacks what its interface or base requires",
    findings.UNDEFINED: "New code uses what is not there",
    findings.ARGUMENTS: "New code passes what the definition does not take",
}
_WARNING = "The change is probably unfinished"


def sarif(answer: Answer) -> str:
    results = [_result(row, "error") for row in answer["results"]]
    results += [_result(row, "warning") for row in answer["warnings"]]
    rules = [
        {"id": kind, "shortDescription": {"text": _BREAKS.get(kind, _WARNING)}}
        for kind in sorted({result["ruleId"] for result in results})
    ]
    gaps = [
        {"level": "warning", "message": _message(f"Not checked: {gap['reason']}"), "locations": [_place(gap)]}
        for gap in real_gaps(answer)
    ]
    run = {
        "tool": {"driver": {"name": "ix-hooks", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": gaps}],
        "results": results,
        "properties": {"base": answer["base"]},
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(row: Row, level: str) -> Row:
    location = _place(row)
    location["physicalLocation"]["region"] = {"startLine": max(1, row["line"])}
    if row["snippet"]:
        location["physicalLocation"]["region"]["snippet"] = {"text": row["snippet"]}
    return {
        "ruleId": row["kind"],
        "level": level,
        "message": _message(row["problem"]),
        "locations": [location],
    }


def _place(row: Row) -> Row:
    artifact = {"uri": quote(row["path"], errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact}}


def _message(text: str) -> Row:
    """Escape what SARIF reads in plain text: `[a](b)` is a link, and `{0}` an argument."""
    escapes = {"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": printable(text).translate(str.maketrans(escapes))}
