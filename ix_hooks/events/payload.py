"""A host's JSON payload, read strictly enough that a mistake in one typed by hand is named; and replies."""

from ix_hooks.core import quick_json
from ix_hooks.core.errors import Silence

Table = dict[str, object]
REMEDY = "Run the hook with --help for a sample payload"


def parse(data: bytes) -> Table:
    if not data.strip():
        raise Silence("stdin is empty", REMEDY)
    try:
        payload = quick_json.loads(data)
    except UnicodeError:
        raise Silence("the payload is not UTF-8", REMEDY) from None
    except (ValueError, RecursionError) as error:
        raise Silence(f"the payload is not valid JSON ({error})", REMEDY) from None
    if not isinstance(payload, dict):
        raise Silence("the payload is not a JSON object", REMEDY)
    return payload


def text_of(table: Table, key: str) -> str:
    value = table.get(key)
    if value is not None and not isinstance(value, str):
        raise Silence(f"`{key}` in the payload is not a string", REMEDY)
    return value or ""


def tool_input_of(call: Table) -> Table:
    given = call.get("tool_input")
    if not isinstance(given, dict):
        raise Silence("`tool_input` in the payload is not an object", REMEDY)
    return given


def string_of(table: Table, key: str) -> str:
    """Return a string, or an empty one for anything else. What a model wrote may be anything."""
    value = table.get(key)
    return value if isinstance(value, str) else ""


def table_of(table: Table, key: str) -> Table:
    """Return an object, or an empty one for anything else."""
    value = table.get(key)
    return value if isinstance(value, dict) else {}


def tables_of(table: Table, key: str) -> list[Table]:
    value = table.get(key)
    if not isinstance(value, list):
        return []
    return [row for row in value if isinstance(row, dict)]


def unpacked(value: object) -> Table | None:
    """Return an object that may be given as JSON in a string or in bytes, or None for anything else."""
    if isinstance(value, str | bytes):
        try:
            value = quick_json.loads(value)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, dict) else None


def blocks_of(message: Table, key: str = "content") -> list[Table]:
    """Return a message's content as blocks. A plain string stands for one block of text."""
    if isinstance(content := message.get(key), str):
        return [{"type": "text", "text": content}]
    return tables_of(message, key)


def texts_in(message: Table, key: str = "content") -> list[str]:
    return [string_of(block, "text") for block in blocks_of(message, key) if block.get("type") == "text"]


def text_in(message: Table, key: str = "content") -> str:
    return "\n".join(texts_in(message, key))


def hook_output(event_name: str, *, context: str, message: str, deny: str = "", ask: str = "") -> Table:
    """Write a reply in the format of Claude Code's hooks, which Codex has adopted."""
    output: Table = {}
    specific = {}
    if context:
        specific["additionalContext"] = context
    if deny:
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": deny}
    elif ask:
        specific |= {"permissionDecision": "ask", "permissionDecisionReason": ask}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": event_name, **specific}
    if message:
        output["systemMessage"] = message
    return output


def told_by_hook_output(output: Table) -> str:
    """Return the context and the reason that such a reply gives."""
    specific = table_of(output, "hookSpecificOutput")
    reason = string_of(output, "reason") or string_of(specific, "permissionDecisionReason")
    return "\n".join(filter(None, (string_of(specific, "additionalContext"), reason)))
