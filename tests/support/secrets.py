"""Made-up credentials, put together at run time so that no scanner finds one in the repository."""

import random
import string

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + string.digits
URLSAFE = ALNUM + "-_"

# A string stands for itself, and a pair for that many characters of an alphabet.
_SHAPES = {
    "age": ("AGE-SECRET-", "KEY-1", (58, UPPER)),
    "anthropic": ("sk-", "ant-api03-", (93, URLSAFE), "AA"),
    "atlassian": ("ATATT3", (180, URLSAFE)),
    "aws": ("AKIA", (16, UPPER)),
    "aws-session": ("ASIA", (16, UPPER)),
    "azure": ((3, ALNUM), "8Q~", (34, ALNUM)),
    "databricks": ("dapi", (32, HEX)),
    "digitalocean": ("dop_v1_", (64, HEX)),
    "docker": ("dckr_pat_", (27, URLSAFE)),
    "doppler": ("dp.pt.", (43, ALNUM)),
    "github": ("ghp_", (36, ALNUM)),
    "github-fine-grained": ("github_pat_", (22, ALNUM), "_", (59, ALNUM)),
    "gitlab": ("glpat-", (20, URLSAFE)),
    "google": ("AIza", (35, URLSAFE)),
    "google-oauth": ("ya29.", (90, URLSAFE)),
    "grafana": ("glsa_", (32, ALNUM), "_", (8, HEX)),
    "hugging-face": ("hf_", (34, string.ascii_letters)),
    "jwt": ("eyJ", (30, URLSAFE), ".eyJ", (60, URLSAFE), ".", (43, URLSAFE)),
    "linear": ("lin_api_", (40, ALNUM)),
    "mailchimp": ((32, HEX), "-us12"),
    "mailgun": ("key-", (32, HEX)),
    "npm": ("npm_", (36, ALNUM)),
    "openai": ("sk-", (48, ALNUM)),
    "openai-project": ("sk-", "proj-", (120, URLSAFE)),
    "pypi": ("pypi-", "Ag", (120, URLSAFE)),
    "rubygems": ("rubygems_", (48, HEX)),
    "sendgrid": ("SG.", (22, URLSAFE), ".", (43, URLSAFE)),
    "shopify": ("shpat_", (32, HEX)),
    "slack": ("xoxb-", (12, string.digits), "-", (13, string.digits), "-", (24, ALNUM)),
    "stripe": ("sk_", "live_", (24, ALNUM)),
    "supabase": ("sbp_", (40, HEX)),
    "telegram": ((10, string.digits), ":AA", (33, URLSAFE)),
    "twilio": ("SK", (32, HEX)),
    "vault": ("hvs.", (90, URLSAFE)),
}
KINDS = tuple(_SHAPES)


def noise(length: int, alphabet: str = ALNUM, seed: object = 0) -> str:
    return "".join(random.Random(str(seed)).choices(alphabet, k=length))


def token(kind: str = "github", seed: object = 0) -> str:
    """A credential that is recognisable by its shape alone. The same arguments give the same one."""
    parts = enumerate(_SHAPES[kind])
    return "".join(p if isinstance(p, str) else noise(*p, seed=(kind, seed, i)) for i, p in parts)


def password(seed: object = 0) -> str:
    """A secret that only its surroundings give away."""
    return noise(6, string.ascii_lowercase, seed) + noise(2, string.digits, seed) + noise(4, ALNUM, (seed, 1))


def private_key(label: str = "RSA PRIVATE KEY") -> str:
    lines = [noise(width, ALNUM + "+/", (0, i)) for i, width in enumerate([64] * 6 + [22])]
    return "\n".join([f"-----BEGIN {label}-----", *lines[:-1], lines[-1] + "==", f"-----END {label}-----"])
