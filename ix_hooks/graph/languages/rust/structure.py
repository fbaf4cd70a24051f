"""How Rust files are loaded."""

import re

from ix_hooks.graph.languages.conventions import Import

IMPORTS_PACKAGES = False

_TARGET = re.compile(r"(?:^|/)(?:(?:lib|main|build)\.rs$|(?:bin|examples|benches|fuzz_targets)/)")
_RUNS_UNASKED = re.compile(r"\bfn main\(|#\[(?:unsafe\()?(?:no_mangle|export_name|proc_macro)")


def is_entry_point(path: str, text: str) -> bool:
    return bool(_TARGET.search(path) or _RUNS_UNASKED.search(text))


def cycle_unit(path: str) -> str:
    return path


def binding_imports(path: str, text: str, imports: list[Import]) -> list[Import]:
    """None: the modules of a crate use each other freely, and Cargo refuses a cycle of crates."""
    return []
