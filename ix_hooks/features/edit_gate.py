"""The gate before an edit: it warns the model of a file with many dependents, or asks the user.

A host that gates whole edits, as OpenClaw does, has one more rule. It speaks if a file's risk is medium or
more, or if the edited files have five dependents between them. From 20 dependents, the request is marked
critical. A new, low-risk or unassessable file passes silently, and nothing is blocked outright.
"""

from ix_hooks import hosts
from ix_hooks.api.backends.protocol import Assessment
from ix_hooks.api.edit_risk import LEVELS, Decision, decide, is_at_least
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import count, operand, shell_line
from ix_hooks.events.event import Reply
from ix_hooks.events.request import Request
from ix_hooks.features.citing import harmless

FILES, MEMBERS = 3, 3


def gate(request: Request) -> Reply:
    event, host = request.event, hosts.load(request.event.host)
    asks = settings.PRE_EDIT_GATE.value() == "ask" and host.can_ask(event)
    decision = decide(request, event.paths, once=not asks)
    files = _risky_files(decision, host.gates_whole_edits)
    if asks:
        note = f"asked before an edit to {files[0].path} ({files[0].usage()})"
        return Reply(ask=harmless(_reason(decision, files)), note=note, is_critical=decision.is_critical)
    # A warning that is held for the result would be held twice if its call were replayed.
    call = event.call if host.gives_context_before_tools else None
    if not request.session.claim(f"risk {' '.join(file.path for file in files)}", call):
        raise Silence(f"{files[0].path} was already reported in this session", "--force reports it again")
    details = shell_line("ix-hooks", "impact", *operand(files[0].path))
    note = f"warned that {files[0].path} has {files[0].usage()}"
    return Reply(context=f"{harmless(_reason(decision, files))} Details: {details}", note=note)


def _risky_files(decision: Decision, as_a_whole: bool) -> list[Assessment]:
    """List the files to speak of, the riskiest first. Raises Silence if the edit may pass."""
    risky = [file for file in decision.files if is_at_least(file.level, "medium")]
    if not as_a_whole:
        files = [file for file in risky if file.is_much_used]  # Ix may call a file risky for its name alone
    elif decision.needs_review:
        files = [file for file in decision.files if file.dependents or file in risky]
    else:
        files = []
    if not files:
        first = decision.files[0]
        raise Silence(f"{first.path} is {first.remark or f'{first.level} risk, with {first.usage()}'}")
    return sorted(files, key=lambda file: (-LEVELS.index(file.level), -file.dependents))


def _reason(decision: Decision, files: list[Assessment]) -> str:
    sentences = [f"{file.path} has {file.usage()}: {_risk(file.level)}." for file in files[:FILES]]
    if len(files) > 1:
        sentences.append(f"In all: {decision.total()}, for {count(len(files), 'file')}.")
    elif members := [f"{name} ({users})" for name, users in files[0].busiest[:MEMBERS]]:
        sentences.append(f"Most used: {', '.join(members)}.")
    return f"[ix] {' '.join(sentences)}"


def _risk(level: str) -> str:
    return "high risk (critical)" if level == "critical" else f"{level} risk"
