"""Finds the credential before an `@`: a key as a URL's user, or the password of a DSN without a scheme.

E-mail addresses, `owner/repo@branch` and `image:tag@digest` have the same outline. So the more the text
after the `@` looks like a server, the less the text before it needs to look like a secret.

A plain word is masked only if a port, a database or `sqlplus` shows a DSN, so `scott/tiger@sales` and
`https://swordfish@host` stay. A user's name that looks like a key, as in `https://dev2ops99@host`, is masked,
except in `ssh://` and the like.
"""

import re

from ix_hooks.core.redact.values import is_mixed, is_placeholder

# How far back a login is looked for, so that each `@` costs a bounded time.
_REACH = 300

# What may follow the `@`.
_GO_ADDRESS = (
    r"(?:tcp[46]?|unix)[(/]"
    r"|[\w-]{0,30}\([\w.-]{1,99}:[\w.:-]{1,99}\)/"  # any other protocol
    r"""|/(?:[\w-]{1,64}+(?!/|\.\w)|[$%{?"'`\s]|$)"""  # none
)
_HOST = r"(?!sha\d+:)(?:[A-Za-z][\w.-]{0,99}+|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]{2,40}\])"
_WITH_PORT = rf"{_HOST}:\d{{2,5}}\b"
_ORACLE_NAME = r"(?:orcl\w{0,20}|xe|\w{0,20}pdb\d{0,3})\b"
_ORACLE_ADDRESS = rf"(?i)//\w|tcps?://|\(description|{_WITH_PORT}|(?:{_HOST}/)?{_ORACLE_NAME}"
_DATABASE = rf"(?i)(?=[^/]{{1,99}}\.){_HOST}/\w|\w{{0,20}}(?:db|ora|prod)\w{{0,20}}+(?![.-]\w)"
_REVISION = r"(?:v\d|(?:main|master|latest|HEAD|[\da-f]{7,40})\b)"
_SENTRY = r"[\w.:-]{1,99}/\d{1,20}(?![\w/.-]*\w)|[\w.-]{0,60}sentry"

# What may stand before the login.
_NAMED_DSN = r"(?i)(?:dsn|proxy|(?:database|db)_?ur[il])\W{1,5}$"
_NAMED_ORACLE = r"(?i)(?:dsn|oracle[\w:.]{0,30}|\bconn(?:ect)?|userid|target|catalog|auxiliary)\W{1,5}$"

# Before a colon, these introduce an address or a package, and are nobody's name.
_SCHEMES = " mailto sip sips xmpp acct jdbc npm jsr pkg github gitlab workspace patch docker ssh scp "
_LABELS = " to from cc bcc email e-mail mail smtp user member group serviceaccount author owner contact id "
_LOGIN_SCHEMES = ("ssh", "ftp", "ftps", "scp", "rsync", "git", "sip")


def login_secret(text: str, at: int) -> tuple[int, int] | None:
    """Locate the secret, if the `@` at `at` ends a login."""
    before, after = text[max(0, at - _REACH) : at], text[at + 1 : at + _REACH]
    # Oracle's quoted password, which may hold anything.
    quoted = before.endswith('"') and re.search(r'\w/"([^"\n]++)"$', before)
    if quoted and re.match(_ORACLE_ADDRESS, after) and not is_placeholder(quoted[1]):
        return at - 1 - len(quoted[1]), at - 1
    word = before.rsplit(None, 1)[-1]
    if ":" not in word and "/" not in word:
        return None
    word = re.split(r"""["'`]|\\n""", word)[-1]
    lead = before[: len(before) - len(word)][-50:]
    if "://" in word:
        found = _url_key(word, after)
    else:
        found = _password(word, lead, after) or _oracle_password(word, lead, after)
    if not found or is_placeholder(found["secret"]):
        return None
    start, end = found.span("secret")
    return at - len(word) + start, at - len(word) + end


def _url_key(word: str, after: str) -> re.Match[str] | None:
    """Match `https://KEY@host`, also with the dummy password that some services ask for."""
    found = re.search(r"://(?P<secret>[\w.~%+=-]++)(?::[xX]?|:x-oauth-basic|:api_token)?$", word)
    if not found or not re.match(_HOST, after):
        return None
    scheme = word[: found.start()].lower()
    if scheme.endswith(_LOGIN_SCHEMES):
        return None
    is_sentry = scheme.endswith(("http", "https")) and re.match(_SENTRY, after)
    if is_sentry or _is_key(found["secret"]):
        return found
    return None


def _password(word: str, lead: str, after: str) -> re.Match[str] | None:
    """Match `user:password@tcp(host)/db` and `user:password@host`."""
    if re.match(_GO_ADDRESS, after):
        # The user may be a variable with a default, and the password may hold anything.
        return re.match(r"(?:\{[^{}]*\}|[^:])*+:(?P<secret>.+)", word)
    found = re.match(r"(?:[^:]*[=(,])?(?P<user>[A-Za-z_][\w.-]*+):(?P<secret>[^/].*)", word)
    if not found or not re.match(_HOST, after):
        return None
    user, secret = f" {found['user'].lower()} ", found["secret"]
    if user in _SCHEMES or re.match(r"\d+:", secret):  # the second is a line of `grep -n`
        return None
    if re.match(_WITH_PORT, after) or re.search(_NAMED_DSN, lead + word[: found.start("user")]):
        return found
    if ":" in secret or "/" in secret or re.match(_REVISION, after):
        return None
    if re.match(rf"{_HOST}/\w", after) or _is_strong(secret):
        return found
    is_domain = re.match(r"[\w-]+\.[A-Za-z]", after)
    if is_domain and (user in _LABELS or user.endswith("-by ") or "." in secret):
        return None  # an e-mail address
    if is_mixed(secret) and "@" not in secret:
        return found
    return None


def _oracle_password(word: str, lead: str, after: str) -> re.Match[str] | None:
    """Match `user/password@host`."""
    found = re.fullmatch(r"(?:[^/]*[=(,:])?(?P<user>[A-Za-z][\w$#]*+)/(?P<secret>[^/]+)", word)
    if not found or re.match(_REVISION, after):
        return None
    if re.match(_ORACLE_ADDRESS, after):
        return found
    if not re.match(_HOST, after):
        return None
    if re.search(_NAMED_ORACLE, lead + word[: found.start("user")]) or _is_strong(found["secret"]):
        return found
    if re.match(_DATABASE, after) and is_mixed(found["secret"]):
        return found
    return None


def _is_strong(password: str) -> bool:
    """Say whether this is too scrambled for a mailbox or a repository, wherever it stands."""
    return _is_key(password) and not password.islower() and not password.isdigit()


def _is_key(user: str) -> bool:
    """Say whether this is a key, and no name such as `ec2-user`, `jsmith42` or `JaneDoe`."""
    if re.fullmatch(r"(?=.*\d)(?=.*[a-f])[\da-f]{6,}|\d{10,}", user.lower()):
        return True
    for part in re.split(r"%\w\w|[._+-]", user):
        if len(part) >= 6 and len(re.findall(r"\d+", part)) > 2:
            return True
        is_name = len(part) < 12 and re.fullmatch(r"[A-Za-z][a-z]*\d*|[A-Z]+\d*|(?:[A-Z][a-z]{2,})+\d*", part)
        if len(part) >= 8 and not is_name and is_mixed(part):
            return True
    return False
