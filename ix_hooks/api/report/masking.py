"""Keeps credentials out of a page that may be shared."""

from functools import cache

from ix_hooks.core.redact import redact
from ix_hooks.graph import languages
from ix_hooks.graph.query.secret_files import keeps_secrets


def may_quote(path: str) -> bool:
    """Allow code alone. Configuration may hold a credential that does not look like one."""
    return bool(languages.source_language(path)) and not keeps_secrets(path)


@cache
def masked_name(name: str) -> str:
    """Mask a name that is free text, as that of a route or a test may be."""
    if name.replace(".", "").isidentifier():
        return name
    return redact(name)
