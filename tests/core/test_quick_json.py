"""The hooks' JSON is the standard library's, without its imports."""

import json
import subprocess
import sys

import pytest

from ix_hooks.core import quick_json

VALUE = {"é\ud800\n": [1, -2.5e30, None, True, ("\x00",), {}], 7: float("inf")}


@pytest.mark.parametrize("options", [{}, {"ensure_ascii": False}, {"separators": (",", ":")}])
def test_it_writes_what_json_does(options):
    assert quick_json.dumps(VALUE, **options) == json.dumps(VALUE, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_it_reads_what_json_does(encoding):
    data = f" {json.dumps(VALUE)}\r\n".encode(encoding)
    assert quick_json.loads(data) == json.loads(data)


@pytest.mark.parametrize("text", ["", "{", '{"a": 1} x', '"\t"', "[1,]", "\f1"])
def test_an_error_is_jsons_own_even_before_that_is_loaded(text):
    with pytest.raises(ValueError) as expected:
        json.loads(text)
    program = f"from ix_hooks.core import quick_json; quick_json.loads({text!r})"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr.endswith(f"JSONDecodeError: {expected.value}\n")
