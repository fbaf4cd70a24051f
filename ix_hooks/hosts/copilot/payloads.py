"""Copilot CLI's payloads and replies.

How an event's name is spelt in the registration decides the payload's format. We register camelCase, whose
context is delivered on more events, and read PascalCase too, for entries that were written by hand.
"""

from ix_hooks.core.errors import Silence
from ix_hooks.core.text import shorten
from ix_hooks.events import event as e
from ix_hooks.events.event import Event, Reply
from ix_hooks.events.payload import REMEDY, Table, string_of, table_of, text_of
from ix_hooks.hosts.bridged import made_up_call
from ix_hooks.hosts.copilot import places, tools

# The host cuts what is longer, without a sign.
MAX_CONTEXT = 10_000
NOTIFICATION = "<system_notification>"

# No event follows a compaction, so the one before it stands for the start of the compacted session.
KINDS = {
    "sessionStart": e.SESSION_START,
    "preCompact": e.SESSION_START,
    "subagentStart": e.AGENT_START,
    "userPromptSubmitted": e.PROMPT,
    "preToolUse": e.BEFORE_TOOL,
    "postToolUse": e.AFTER_TOOL,
    "postToolUseFailure": e.AFTER_TOOL,
    "agentStop": e.STOP,
    "sessionEnd": e.SESSION_END,
    "SessionStart": e.SESSION_START,
    "PreCompact": e.SESSION_START,
    "SubagentStart": e.AGENT_START,
    "UserPromptSubmit": e.PROMPT,
    "PreToolUse": e.BEFORE_TOOL,
    "PostToolUse": e.AFTER_TOOL,
    "PostToolUseFailure": e.AFTER_TOOL,
    "Stop": e.STOP,
    "SessionEnd": e.SESSION_END,
}
SPEAKING_EVENTS = (
    *("sessionStart", "subagentStart", "userPromptSubmitted", "preToolUse", "postToolUse"),
    *("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"),
    "postToolUseFailure",
)
# A payload in camelCase does not name its event. The first of these fields that it has tells which it is.
_TELLING_FIELDS = {
    "toolResult": "postToolUse",
    "errorContext": "errorOccurred",
    "error": "postToolUseFailure",
    "toolName": "preToolUse",
    "response": "subagentStop",
    "stopReason": "agentStop",
    "agentName": "subagentStart",
    "trigger": "preCompact",
    "prompt": "userPromptSubmitted",
    "source": "sessionStart",
    "reason": "sessionEnd",
}
_CAMEL_CASE = {
    "session_id": "sessionId",
    "transcript_path": "transcriptPath",
    "tool_name": "toolName",
    "tool_input": "toolArgs",
    "tool_result": "toolResult",
    "result_type": "resultType",
    "text_result_for_llm": "textResultForLlm",
    "agent_id": "agentId",
    "agent_type": "agentType",
    "parent_agent_id": "parentAgentId",
}


def read_event(payload: Table, usual_name: str) -> Event:
    payload = _in_camel_case(payload)
    told_names = (name for field, name in _TELLING_FIELDS.items() if field in payload)
    name = text_of(payload, "hook_event_name") or next(told_names, usual_name)
    # Inside a subagent, `sessionId` is the subagent's own id.
    session = text_of(payload, "parentAgentId") or text_of(payload, "sessionId")
    agent = text_of(payload, "agentId")
    was_compacted = name.lower() == "precompact"
    was_resumed = text_of(payload, "source") == "resume"
    event = Event(
        kind=KINDS.get(name, ""),
        host="copilot",
        native_name=name,
        session=session,
        agent="" if agent == session else agent,
        agent_type=text_of(payload, "agentType"),
        cwd=text_of(payload, "cwd"),
        # A resumed conversation lacks what hooks said at its start and before its tool calls.
        context_was_reset=was_compacted or was_resumed,
        was_compacted=was_compacted,
        was_resumed=was_resumed,
        transcript=text_of(payload, "transcriptPath") or places.transcript_of(session),
        prompt=text_of(payload, "prompt"),
        tool=text_of(payload, "toolName"),
    )
    if event.prompt:
        from ix_hooks.hosts.copilot.prompts import is_typed  # no tool call pays for it

        event.is_notification = event.prompt.lstrip().startswith(NOTIFICATION)
        event.is_from_user = not event.agent and is_typed(event.prompt, event.cwd)
    if event.tool:
        _read_call(event, payload)
    return event


def _in_camel_case(table: Table) -> Table:
    return {_CAMEL_CASE.get(key, key): value for key, value in table.items()}


def _read_call(event: Event, payload: Table) -> None:
    given = tools.arguments_in(payload.get("toolArgs"))
    if given is None and tools.action_of(event.tool) not in ("", e.OTHER_WRITER):
        raise Silence("the tool's arguments (`toolArgs` or `tool_input`) are not an object", REMEDY)
    tools.read_call(event, given or {})
    event.call = made_up_call(payload)
    if event.kind != e.AFTER_TOOL:
        return
    result = _in_camel_case(table_of(payload, "toolResult"))
    event.failed = "error" in payload or result.get("resultType", "success") != "success"
    if event.action == e.SHELL or event.tool in tools.SHELL_READERS:
        _read_shell_result(event, string_of(result, "textResultForLlm") or string_of(payload, "error"))


def _read_shell_result(event: Event, text: str) -> None:
    """Read how a command went. The host calls it a success whatever its exit code."""
    from ix_hooks.hosts.copilot.results import ShellResult

    result = ShellResult(text)
    if event.tool in tools.SHELL_READERS:
        if result.exit_code is None:
            return
        from ix_hooks.hosts.copilot.recent import command_in_shell

        event.action, event.is_powershell = e.SHELL, event.tool == "read_powershell"
        event.command = command_in_shell(event.transcript, result.shell)
    if result.is_running:
        event.in_background = True
        return
    event.in_background &= result.exit_code is None
    event.output = result.output()
    event.failed |= result.failed
    event.was_interrupted = result.was_killed


def write_reply(event: Event, reply: Reply) -> Table:
    """Write a reply. It never says `allow`, which would skip the user's permission prompt.

    A line for the user is a document of its own, so it is written only when the model is told nothing.
    """
    output: Table = {}
    if reply.context and event.native_name in SPEAKING_EVENTS:
        output["additionalContext"] = shorten(reply.context, MAX_CONTEXT)
        if event.native_name == "PreToolUse":
            output = {"hookSpecificOutput": {"hookEventName": event.native_name, **output}}
    if event.kind == e.BEFORE_TOOL and (reason := reply.deny or reply.ask):
        output["permissionDecision"] = "deny" if reply.deny else "ask"
        output["permissionDecisionReason"] = reason
    if reply.message and not output:
        return {"type": "progress", "message": reply.message}
    return output


def told_by(output: Table) -> str:
    context = string_of(table_of(output, "hookSpecificOutput") or output, "additionalContext")
    return "\n".join(filter(None, (context, string_of(output, "permissionDecisionReason"))))
