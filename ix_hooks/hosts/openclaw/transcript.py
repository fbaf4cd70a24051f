"""The messages that OpenClaw hands over at the end of a turn, as turns."""

from dataclasses import replace
from itertools import count

from ix_hooks.events.event import EDIT, READ, SHELL, Event
from ix_hooks.events.payload import Table, string_of, table_of, tables_of, text_in, texts_in
from ix_hooks.events.transcript import STARTED, Step, Turn, bounded, edited_symbols, secrets_in
from ix_hooks.hosts.openclaw.payloads import job_of, read_call
from ix_hooks.hosts.prompts import is_from_user, looks_like_command


def read_turns(messages: list[Table], session: str) -> list[Turn]:
    turns: list[Turn] = []
    calls: dict[str, Table] = {}
    inner, jobs = _inner_calls(messages), dict[str, Step]()
    numbers = count()
    for message in messages:
        role = message.get("role")
        if role == "user":
            if turns:
                turns[-1].is_over = True
            numbers = count()
            turns.append(Turn(_prompt(texts_in(message)), session=session, time=_time(message)))
        elif role == "assistant" and turns:
            made = [part for part in tables_of(message, "content") if part.get("type") == "toolCall"]
            calls |= {str(call.get("id")): call for call in made}
            turns[-1].reply = ""
            if made:
                turns[-1].remarks += filter(None, [text_in(message)])
            elif message.get("stopReason") != "error":
                turns[-1].reply = text_in(message)
        elif role == "toolResult" and turns and (call := calls.pop(str(message.get("toolCallId")), None)):
            own = [(str(call.get("name")), table_of(call, "arguments"), message)]
            for tool, parameters, result in inner.get(_bare(call.get("id")), own):
                identity = f"{turns[-1].time} {next(numbers)}"  # the model's own ids may repeat
                running = set(jobs)
                turns[-1].steps += _steps(identity, tool, parameters, result, jobs)
                for job in jobs.keys() - running:
                    turns[-1].add_aside(replace(jobs[job], action=STARTED))
                turns[-1].tools.add(tool)
                _add_plan(turns[-1], tool, parameters, result)
        if turns:
            turns[-1].ended = max(turns[-1].ended, _time(message))
    secrets: list[str] = []
    for turn in turns:
        secrets += secrets_in(turn.prompt)
        turn.mask(secrets)
    return turns


def _add_plan(turn: Turn, tool: str, parameters: Table, result: Table) -> None:
    """Follow the to-do list, which the plan tool gives whole, under its name or its former one."""
    if tool in ("progress_card", "update_plan") and not result.get("isError"):
        steps = tables_of(parameters, "plan")
        turn.replace_todos([(string_of(step, "step"), string_of(step, "status")) for step in steps])


def _time(message: Table) -> float:
    milliseconds = message.get("timestamp")
    return milliseconds / 1000 if isinstance(milliseconds, int) else 0.0


def _prompt(texts: list[str]) -> str:
    """Drop chat commands. One gets no reply, so the host joins it to the next prompt."""
    unanswered = [text for text in texts[:-1] if not looks_like_command(text)]
    return "\n".join(filter(is_from_user, unanswered + texts[-1:]))


def _inner_calls(messages: list[Table]) -> dict[str, list[tuple[str, Table, Table]]]:
    """Group what Tool Search and Code Mode called by the wrapping call. It is listed after the turn."""
    inner: dict[str, list[tuple[str, Table, Table]]] = {}
    for message in messages:
        if message.get("customType") == "openclaw.nested-tool.v1":
            details = table_of(message, "details")
            result = {**table_of(details, "result"), "isError": details.get("isError")}
            call = str(details.get("toolName")), table_of(details, "input"), result
            inner.setdefault(_bare(details.get("parentToolCallId")), []).append(call)
    return inner


def _bare(call: object) -> str:
    """Strip the underscores from a call's id, as the host does in some places."""
    return str(call).replace("_", "")


def _steps(identity: str, tool: str, parameters: Table, result: Table, jobs: dict[str, Step]) -> list[Step]:
    """Make a call's steps. A command that was left running waits in `jobs` until its ending is seen."""
    call, details = read_call(Event(), tool, parameters, result), table_of(result, "details")
    if call.action == SHELL:
        begun = Step(SHELL, call.command, directory=str(details.get("cwd") or ""), call=identity)
        begun.is_powershell = call.is_powershell
        if call.was_interrupted:
            if call.command and (job := job_of(result)):
                jobs[job] = begun
            return []
        step: Step | None = begun
        if call.tool == "process":
            step = jobs.pop(str(parameters.get("sessionId")), None)
        if step is None:
            return []
        return [replace(step, output=bounded(call.output), failed=call.failed)]
    if call.action not in (EDIT, READ) or call.failed or result.get("isError"):
        return []
    # The patch has a few lines around each change, which may hold the name of its definition.
    lines = str(details.get("patch") or "").split("\n")[2:] if tool == "edit" else []
    symbols = edited_symbols("", "\n".join(line[1:] for line in lines), "")
    old, new = ("\n".join(line[1:] for line in lines if line[:1] in signs) for signs in (" -", " +"))
    created = table_of(details, "summary").get("added")
    if details.get("created"):
        created = list(call.paths)
    elif not isinstance(created, list):
        created = []
    return [
        Step(
            call.action,
            path=path,
            symbols=symbols,
            creates=path in created,
            replacement=(old, new),
            call=identity,
        )
        for path in call.paths
    ]
