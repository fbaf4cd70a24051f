"""What one line of a diff looks like, in whatever language. A removed line has no tree to ask."""

import re

_COMMENTS = ("# ", "//", "-- ")
_DECORATORS = ("@", "#[")
_KEYWORD = re.compile(r"\s*(async def|def|defp|class) ")


def is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(_COMMENTS)


def is_decorator(line: str) -> bool:
    return line.lstrip().startswith(_DECORATORS)


def opens_definition(line: str) -> bool:
    return bool(_KEYWORD.match(line))


def may_open_definition(line: str) -> bool:
    return opens_definition(line) or line.rstrip().endswith("{")
