"""The messages that OpenClaw hands over at the end of a turn, as turns."""

from ix_hooks.events.claude_code import is_from_user
from ix_hooks.events.event import EDIT, READ, SHELL, Event
from ix_hooks.events.openclaw import Table, read_call, text_in, texts_in
from ix_hooks.events.payload import table_of, tables_of
from ix_hooks.events.transcript import Step, Turn, bounded, edited_symbols, secrets_in


def read_turns(messages: list[Table], session: str) -> list[Turn]:
    turns: list[Turn] = []
    calls: dict[str, Table] = {}
    inner = _inner_calls(messages)
    for message in messages:
        role = message.get("role")
        if role == "user":
            if turns:
                turns[-1].is_over = True
            # A chat command gets no reply, so the host joins it to the next prompt.
            prompt = "\n".join(filter(is_from_user, texts_in(message)))
            moment = message.get("timestamp")
            turns.append(
                Turn(prompt, session=session, time=moment / 1000 if isinstance(moment, int) else 0.0)
            )
        elif role == "assistant" and turns:
            made = [part for part in tables_of(message, "content") if part.get("type") == "toolCall"]
            calls |= {str(call.get("id")): call for call in made}
            turns[-1].reply = "" if made or message.get("stopReason") == "error" else text_in(message)
        elif role == "toolResult" and turns and (call := calls.pop(str(message.get("toolCallId")), None)):
            own = [(str(call.get("name")), table_of(call, "arguments"), message)]
            for tool, parameters, result in inner.get(_bare(call.get("id")), own):
                for step in _steps(tool, parameters, result):
                    step.call = f"{turns[-1].time} {len(turns[-1].steps)}"  # the model's own ids may repeat
                    turns[-1].steps.append(step)
    secrets: list[str] = []
    for turn in turns:
        secrets += secrets_in(turn.prompt)
        turn.mask(secrets)
    return turns


def _inner_calls(messages: list[Table]) -> dict[str, list[tuple[str, Table, Table]]]:
    """What Tool Search and Code Mode called, by the call that wrapped it. They are listed after the turn."""
    inner: dict[str, list[tuple[str, Table, Table]]] = {}
    for message in messages:
        if message.get("customType") == "openclaw.nested-tool.v1":
            details = table_of(message, "details")
            result = {**table_of(details, "result"), "isError": details.get("isError")}
            call = str(details.get("toolName")), table_of(details, "input"), result
            inner.setdefault(_bare(details.get("parentToolCallId")), []).append(call)
    return inner


def _bare(call: object) -> str:
    """The host strips the underscores from a call's id in some places."""
    return str(call).replace("_", "")


def _steps(tool: str, parameters: Table, result: Table) -> list[Step]:
    call = read_call(Event(), tool, parameters, result)
    if call.action == SHELL and not call.was_interrupted:
        directory = str(table_of(result, "details").get("cwd") or "")
        return [
            Step(SHELL, call.command, output=bounded(call.output), failed=call.failed, directory=directory)
        ]
    if call.action not in (EDIT, READ) or call.failed or result.get("isError"):
        return []
    details = table_of(result, "details")
    # The patch has a few lines around each change, which may hold the name of its definition.
    lines = str(details.get("patch") or "").split("\n")[2:] if tool == "edit" else []
    symbols = edited_symbols("", "\n".join(line[1:] for line in lines), "")
    added = table_of(details, "summary").get("added")
    created = call.paths if details.get("created") else added if isinstance(added, list) else ()
    return [Step(call.action, path=path, symbols=symbols, creates=path in created) for path in call.paths]
