"""Removes credentials from text before it is logged or shown to a model."""

import re

MASK = "[redacted]"

# Each pattern is compiled only when one of its cues is in the text: compiling them all costs a hook 3 ms.
_PATTERNS = (
    (("sk-", "sk_", "rk_"), r"\b(?:sk-|[sr]k_(?:live|test)_)[\w-]{16,}"),
    (("ghp_", "ghs_", "gho_", "ghu_", "ghr_", "github_pat_"), r"\b(?:gh[psour]|github_pat)_\w{16,}"),
    (("glpat-", "xox", "npm_", "pypi-"), r"\b(?:glpat-|xox[a-z]-|npm_(?=\w*\d)|pypi-Ag)[\w-]{16,}"),
    (("akia", "asia", "aiza"), r"\b(?:A[KS]IA[0-9A-Z]{16}|AIza[\w-]{30,})"),
    (("eyj",), r"\beyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?"),
    (("bearer ",), r"(?i)(?<=bearer )[\w.~+/=-]{16,}"),
    (("://",), r"(?<=://)[^\s/:@]+:[^\s/@]+(?=@)"),
    (("private key",), r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|\Z)"),
)
_ASSIGNED_CUES = ("passw", "secret", "token", "key")
_ASSIGNED = (
    r"""(?i)((?:passw(?:or)?d|secret|token|(?:api|access|secret)[_-]?key)["']?\s*[:=]\s*["'])[^"'\s]{8,}"""
)


def redact(text: str) -> str:
    lower = text.lower()
    for cues, pattern in _PATTERNS:
        if any(cue in lower for cue in cues):
            text = re.sub(pattern, MASK, text)
    if any(cue in lower for cue in _ASSIGNED_CUES) and ('"' in text or "'" in text):
        text = re.sub(_ASSIGNED, rf"\1{MASK}", text)
    return text
