"""What a tool is: its parameters, and the checking of its arguments."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import deadlines
from ix_hooks.events.request import Request

SECONDS = 60
MAX_ANSWER = 30_000  # characters
# A tool gives up this much before its host does, so that it can still say so.
_SPARE_SECONDS = 5
LATE = "Unavailable: no answer in time. This says nothing about what was asked."
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
}


class Answer(NamedTuple):
    text: str
    is_error: bool = False


@dataclass
class Parameter:
    kind: str  # as JSON Schema names it. An array holds strings
    description: str
    default: Any = None
    required: bool = False
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None

    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {"type": self.kind, "description": self.description}
        choices = {"enum": list(self.choices)} if self.choices else {}
        if self.kind == "array":
            schema["items"] = {"type": "string", **choices}
        else:
            schema |= choices
        if self.bounds:
            schema["minimum"], schema["maximum"] = self.bounds
        if self.default is not None:
            schema["default"] = self.default
        return schema

    def checked(self, name: str, value: Any) -> Any:
        if value in (None, []) or (isinstance(value, str) and not value.strip()):
            if self.required:
                raise IxError(f"`{name}` is required: {self.description}")
            return self.default
        if self.kind == "integer" and isinstance(value, float) and value.is_integer():
            value = int(value)
        items = value if isinstance(value, list) else [value]
        if self.kind == "array" and not (items is value and all(isinstance(item, str) for item in items)):
            raise IxError(f"`{name}` must be a list of strings")
        if type(value) not in _TYPES[self.kind]:
            raise IxError(f"`{name}` must be of type {self.kind}")
        if any(isinstance(item, str) and re.search(r"[\0\ud800-\udfff]", item) for item in items):
            raise IxError(f"`{name}` holds a NUL or half a surrogate pair", "Take that out")
        if self.choices and not set(items) <= set(self.choices):
            raise IxError(f"`{name}` must be one of: {', '.join(self.choices)}")
        if self.bounds and not self.bounds[0] <= value <= self.bounds[1]:
            raise IxError(f"`{name}` must be from {self.bounds[0]} to {self.bounds[1]}")
        return value


class Tool:
    """`run` takes the caller's request, and the checked arguments by name."""

    def __init__(
        self,
        run: Callable[..., Answer],
        description: str,
        *,
        writes: bool = False,
        erases: bool = False,
        seconds: int = SECONDS,
        **parameters: Parameter,
    ) -> None:
        self.run, self.description, self.parameters = run, description, parameters
        self.writes, self.erases, self.seconds = writes, erases, seconds

    def schema(self) -> dict[str, Any]:
        properties = {name: parameter.schema() for name, parameter in self.parameters.items()}
        required = [name for name, parameter in self.parameters.items() if parameter.required]
        return {
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": False,
        }

    def answer(self, request: Request, arguments: dict[str, Any]) -> Answer:
        """Check the arguments and run the tool. Its time limit is a signal, so it needs the main thread."""
        if unknown := sorted(arguments.keys() - self.parameters.keys()):
            raise IxError(
                f"`{unknown[0]}` is not an argument", f"There are: {', '.join(self.parameters) or 'none'}"
            )
        checked = {
            name: parameter.checked(name, arguments.get(name)) for name, parameter in self.parameters.items()
        }
        try:
            with deadlines.TimeLimit(self.seconds - _SPARE_SECONDS):
                return self.run(request, **checked)
        except deadlines.Interrupted:
            return Answer(LATE, True)
