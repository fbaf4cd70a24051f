"""Finds and loads this package's own modules in fewer steps than Python's importer takes.

`ix-verify` loads two hundred of them, and Python asks three finders and probes five endings for each.
All that is out of the ordinary, such as bytecode that is absent or old, is left to Python.
"""

from __future__ import annotations

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec  # `importlib.machinery` has the same, but is not loaded yet
from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, ModuleType

_BYTECODE_ENDING = f".{sys.implementation.cache_tag}.pyc"


def install() -> None:
    """Take over the package's imports, unless Python was told to keep its bytecode under other names."""
    if not sys.pycache_prefix and not sys.flags.optimize:
        sys.meta_path.insert(0, Finder())


class Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not path or not name.startswith("ix_hooks."):
            return None
        stem = name.rpartition(".")[2]
        return _spec(name, path[0], stem) or _spec(name, path[0] + os.sep + stem, "__init__")


def _spec(name: str, folder: str, stem: str) -> ModuleSpec | None:
    source = f"{folder}{os.sep}{stem}.py"
    try:
        state = os.stat(source)
    except OSError:
        return None
    bytecode = f"{folder}{os.sep}__pycache__{os.sep}{stem}{_BYTECODE_ENDING}"
    spec = ModuleSpec(name, _Loader(name, source, bytecode, _header(state)), origin=source)
    spec.has_location, spec.cached = True, bytecode
    if stem == "__init__":
        spec.submodule_search_locations = [folder]
    return spec


def _header(source: os.stat_result) -> bytes:
    """Give the start of bytecode that was compiled from a file as it now is. PEP 552 has the format."""
    changed_at = int(source.st_mtime) & 0xFFFFFFFF
    return MAGIC_NUMBER + bytes(4) + changed_at.to_bytes(4, "little") + source.st_size.to_bytes(4, "little")


class _Loader(SourceFileLoader):
    def __init__(self, name: str, source: str, bytecode: str, header: bytes) -> None:
        super().__init__(name, source)
        self._bytecode, self._header = bytecode, header

    def get_code(self, fullname: str) -> CodeType | None:
        try:
            with open(self._bytecode, "rb", buffering=0) as file:
                data = file.read()
        except OSError:
            data = b""
        if not data.startswith(self._header):
            return super().get_code(fullname)
        code: CodeType = marshal.loads(data[len(self._header) :])
        return code
