"""`json.loads` and `json.dumps` for hooks, straight from the C module that those two wrap.

The `json` package loads `re`, and with it `enum` and `functools`. That is a third of a hook that has
nothing to say. All that is out of the ordinary, errors included, is left to the package.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WHITESPACE = " \t\r\n"


class _Options:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int, parse_float, parse_constant = int, float, float


def loads(data: str | bytes) -> Any:
    try:
        text = (data if isinstance(data, str) else data.decode()).strip(_WHITESPACE)
        value, end = _json.make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:  # without the package, the C module cannot even raise its own error
        pass
    import json

    return json.loads(data)


def dumps(value: object, *, separators: tuple[str, str] = (", ", ": "), ensure_ascii: bool = True) -> str:
    between_items, after_key = separators
    quote = _json.encode_basestring_ascii if ensure_ascii else _json.encode_basestring
    encode = _json.make_encoder({}, _refuse, quote, None, after_key, between_items, False, False, True)
    return "".join(encode(value, 0))


def _refuse(value: object) -> None:
    raise TypeError(f"a {type(value).__name__} cannot be written as JSON")
